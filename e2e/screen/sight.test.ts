import { describe, expect } from 'vitest';
import { refOf } from '../support/mcp.ts';
import { checkRandomScreen } from './random-check.ts';
import { failure, sceneTest } from './scenes.ts';

const test = sceneTest({ phoneArgs: ['--screen', '600x1335@234'] });

const flow = (mcp, ...steps) =>
  mcp.call('run_flow', {
    yaml: `appId: dev.appglass.shop\n---\n${steps.map((step) => `- ${JSON.stringify(step)}`).join('\n')}`,
  });
const passes = (result) =>
  result.then(
    () => true,
    (error) => (expect(error.message).toMatch(/^(timeout|not_found|still_visible): /m), false),
  );

/** Expects the same answer from a wait and from a flow, for being there and for being gone. */
async function expectSeen(mcp, text, isSeen) {
  const wait = (condition) => passes(mcp.call('wait_for', { [condition]: text, timeoutMs: 0 }));
  const assert = (condition) => passes(flow(mcp, { extendedWaitUntil: { [condition]: text, timeout: 0 } }));
  const answers = [await wait('text'), await assert('visible'), !(await wait('gone')), !(await assert('notVisible'))];
  expect(answers, text).toEqual(Array(4).fill(isSeen));
}

describe('seen and touchable', () => {
  test.for([true, false])(
    'a text is seen once it has faded in, native driver %s',
    async (useNativeDriver, { mcp, show }) => {
      expect(await show('Fading', { useNativeDriver })).not.toContain('Draft saved');
      await expectSeen(mcp, 'Draft saved', false);
      expect(await mcp.call('tap', { text: 'Show' })).toMatch(/\+ e\d+ text "Draft saved"/);
      await expectSeen(mcp, 'Draft saved', true);
      expect(await mcp.call('tap', { text: 'Hide' })).toMatch(/- e\d+ text "Draft saved"/);
    },
  );

  test('paint decides what is seen, and pointerEvents what takes a touch', async ({ mcp, show, pressed }) => {
    expect(await show('Covers')).not.toContain('Under the splash');
    expect(await mcp.call('tap', { text: 'Send' })).toMatch(/~ e\d+ button "Sending" blocked by pointerEvents/);
    for (const text of ['Sending', 'Under the tint', 'Under the ghost', "don't go (yet)"])
      await expectSeen(mcp, text, true);
    for (const text of ['Under the splash', 'Short']) await expectSeen(mcp, text, false);
    await mcp.call('tap', { text: 'Under a wrapper' });
    expect(await pressed()).toEqual(['Send', 'Under a wrapper']);
  });

  test("text and state agree with the device's tree, however the app changes them", async ({ mcp, show }) => {
    await show('States');
    const statesIn = (screen) =>
      Object.fromEntries(
        [...screen.matchAll(/^e\d+ \w+ (".*?" )?#(draft|code|locked|title|box|all|switch)\b([^(\n]*)/gm)].map(
          ([, label = '', id, state]) => [id, (label + state).trim()],
        ),
      );
    const changes = [
      ['Write', { draft: '= "written"' }],
      ['Clear', { draft: 'empty', code: 'empty', title: '"SALE Ends Today"', all: 'off' }],
      ['Rename', { box: '"Renamed"' }],
      ['Flip', { draft: '= "second"', locked: '= "kept" disabled', switch: 'on disabled', all: 'on' }],
    ];
    for (const [text, expected] of changes) {
      await mcp.call('tap', { text });
      const ours = statesIn(await mcp.call('get_screen_state'));
      expect(ours).toMatchObject(expected);
      expect(ours).toEqual(statesIn(await mcp.call('get_screen_state', { native: true })));
    }
    expect(await mcp.call('tap', { text: 'Fade' })).toMatch(/- e\d+ text "SALE Ends Today"/);
  });
});

describe('the element meant', () => {
  test('a secret is masked in whatever case it is drawn', async ({ mcp, show }) => {
    await show('Shouting');
    await mcp.call('input_text', { testID: 'password', text: 'k7vq-plum-93xw' });
    expect(await mcp.call('get_screen_state')).toMatch(/text "You typed \[secret:/);
  });

  test('a link gets its own tap and the row around it keeps its own', async ({ mcp, show, pressed }) => {
    const screen = await show('Links');
    const targets = [
      [{ text: 'Mailing terms' }, 'terms'],
      [{ text: 'mailing' }, 'terms'],
      [{ testID: 'terms' }, 'terms'],
      [{ testID: 'row' }, 'row'],
      [{ ref: refOf(screen, 'link "利用規約"') }, '規約'],
      [{ text: 'الشروط' }, 'شروط'],
      [{ text: 'undo' }, 'undo'],
      [{ text: 'Inline' }, 'Inline'],
    ];
    for (const [target] of targets) expect(await mcp.call('tap', target)).toContain(': onPress ran');
    await flow(mcp, { tapOn: 'Mailing terms' }, { tapOn: { id: 'row' } });
    await mcp.call('tap', { text: 'every touch' });
    expect(await pressed()).toEqual([...targets.map(([, name]) => name), 'terms', 'row', 'every touch', 'heard']);
  });

  test('a picker is tapped by what its field shows', async ({ mcp, show, pressed }) => {
    expect(await show('Pickers')).toMatch(/input "City" #city = "Lyon" taps go to e\d+/);
    for (const text of ['Country', 'Lyon', 'City', '1 May', 'Date']) await mcp.call('tap', { text });
    await mcp.call('tap', { testID: 'city' });
    await flow(mcp, { tapOn: 'Country' }, { tapOn: { id: 'city' } });
    expect(await pressed()).toEqual(['country', 'city', 'city', 'date', 'date', 'city', 'country', 'city']);
  });

  test.for([false, true])(
    'a ref stays with its item when rows shift, FlatList %s',
    async (flat, { mcp, show, pressed }) => {
      const screen = await show('Shifting', { flat });
      const [milk, more] = [refOf(screen, '"Milk"'), refOf(screen, '"More"')];
      // The row's count changes, and it is still the same row.
      for (const ref of [more, more, milk]) await mcp.call('tap', { ref });
      await mcp.call('execute_in_app', { expression: 'arrive()' });
      await mcp.call('wait_for', { text: 'Bread' });
      await expect(mcp.call('tap', { ref: milk })).rejects.toMatchObject(
        failure('stale_ref', 'In its place is .*"Bread"'),
      );
      await expect(mcp.call('tap', { ref: more })).rejects.toMatchObject(failure('stale_ref'));
      expect(await pressed()).toEqual(['more Milk', 'more Milk', 'Milk']);
    },
  );

  test('waits and flows find what only the system sees in a web view, and an exact caption wins', async ({
    mcp,
    show,
    pressed,
  }) => {
    await show('Embedded');
    const [, label] = /"(.*placeholder.*)"/.exec(await mcp.call('get_screen_state', { native: true }));
    await expectSeen(mcp, label, true);
    await mcp.call('tap', { testID: 'caption' });
    expect(await pressed()).toEqual(['card']);
    expect(await mcp.call('input_text', { textMatch: 'Name', text: 'a' })).toMatch(/^typed into e\d+ input #name:/);
  });

  test('an exact label in a row that is not mounted beats a partial one on screen', async ({ mcp, show, pressed }) => {
    await show('Teas');
    await mcp.call('tap', { text: 'green' });
    await mcp.call('tap', { text: 'Tea' });
    expect(await pressed()).toEqual(['Green tea', 'Tea']);
  });

  test.for(['map', 'list'])('a swipe on a page keeps clear of the %s in it', async (middle, { mcp, show, pressed }) => {
    const ref = refOf(await show('Page', { middle }), '#page');
    expect(await mcp.call('swipe', { ref })).toContain(`${ref} scroll #page scrolled`);
    expect(await mcp.call('get_screen_state')).not.toMatch(/#inner (?!at top)/);
    expect(await pressed()).toEqual([]);
  });

  test('a receipt leaves out what is behind a sheet, and waits until the sheet has closed', async ({ mcp, show }) => {
    expect(await show('Sheet')).toMatch(/^blocked by view "Sheet backdrop": e\d+ button "First task"/m);
    expect(await mcp.call('input_text', { textMatch: 'Title', text: 'a' })).not.toContain('task');
    const receipt = await mcp.call('tap', { text: 'Save' });
    expect(receipt).toMatch(/Settled[^]*button "First task" .*\(\d+,\d+\)/);
    expect(receipt).not.toContain('blocked');
  });
});

test('on random screens, a tap runs its own handler or none, and what is listed is drawn', async ({ app }) => {
  const totals = {};
  // The last two have a button that a link's text fills, or all but fills.
  for (const seed of [...Array.from({ length: 18 }, (_, at) => at + 1), 711, 4972])
    await checkRandomScreen(app, seed, totals);
  expect(Object.keys(totals).sort()).toEqual(['drawn', 'points', 'refused', 'screens', 'scrolled', 'tapped']);
  expect(totals.points).toBeGreaterThan(40);
});
