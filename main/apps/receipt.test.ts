import { expect, test } from 'vitest';
import { Vault } from '../vault/vault.ts';
import { presentReceipt } from './receipt.ts';
import { Space } from './screen/space.ts';

const screenOf = (route, ...given) => ({
  app: { notices: [], deviceName: 'Phone' },
  source: 'runtime',
  space: new Space({ width: 400, height: 800 }, 1),
  route: { path: [route] },
  notes: [],
  elements: given.map(([ref, label, more]) => ({
    key: ref,
    ref,
    kind: 'text',
    label,
    frame: { x: 0, y: 0, width: 9, height: 9 },
    seen: true,
    touchAt: { x: 4, y: 4 },
    ...more,
  })),
});

function present(known, outcome, vault = new Vault(true)) {
  const before = { screen: known, known, looping: new Set() };
  return presentReceipt('done', { before, elapsedMs: 40, activity: [], ...outcome }, { vault });
}

test('the facts hold the plain texts that came or changed, and no others', () => {
  const before = screenOf('Cart', ['e1', 'Title'], ['e2', '1 item'], ['e3', 'Gone']);
  const added = [
    ['e4', 'Saved'],
    ['e5', 'Undo', { kind: 'button' }],
    ['e6', 'Hidden', { seen: undefined, touchAt: undefined }],
  ];
  expect(present(before, { after: screenOf('Cart', ['e1', 'Title'], ['e2', '2 items'], ...added) })).toEqual({
    text: 'done. Settled in 40 ms.\n- e3 text "Gone"\n~ e2 text "2 items"\n+ e4 text "Saved"\n+ e5 button "Undo" (4,4)',
    facts: { changedRoute: false, shownTexts: ['2 items', 'Saved'] },
  });
});

test('a new screen gives its route and its texts, with secrets masked', () => {
  const vault = new Vault(true);
  vault.protect('code', 'correct-horse');
  const before = screenOf('Cart', ['e1', 'a'], ['e2', 'b'], ['e3', 'c'], ['e4', 'd']);
  const { text, facts } = present(
    before,
    { after: screenOf('Done', ['e5', 'Thanks'], ['e6', 'correct-horse']) },
    vault,
  );
  expect(text).toContain('route Cart -> Done\nscreen now:\ne5 text "Thanks"');
  expect(facts).toEqual({ changedRoute: true, shownTexts: ['Thanks', expect.stringMatching(/^\[secret:code/)] });
});

test('a restart shows the first screen of the next run, or why it cannot', () => {
  const restart = (newScreen) => present(screenOf('Cart'), { ended: 'restarted', newScreen });
  expect(restart(screenOf('Home', ['e9', 'Welcome']))).toEqual({
    text: 'done. The app restarted.\nscreen now:\nHome  Phone  400x800\ne9 text "Welcome"',
    facts: { changedRoute: false, shownTexts: ['Welcome'] },
  });
  expect(restart({ failure: 'It is starting.' }).text).toContain('could not be read yet: It is starting.');
});
