import { expect, test } from 'vitest';
import { Call } from '../../base/call.ts';
import { typeInto } from './typing.ts';

/** Types into a field whose device turns each key into `deliver(key)`, and whose app turns each text into `rewrite(text)`. */
async function type(text, { deliver = (key) => key, rewrite = (value) => value, keepsFocus = () => true } = {}) {
  const [parts, writes] = [[], []];
  let [value, edits] = ['', []];
  const read = () => ({
    source: 'runtime',
    elements: [{ key: 'a', kind: 'input', focused: keepsFocus(value), value, frame: { y: 0, width: 300 } }],
  });
  const keyboard = {
    canType: () => true,
    type(part) {
      parts.push(part);
      edits = [];
      for (const key of Array.from(part).map(deliver).filter(Boolean)) {
        edits.push({ key: 'a', text: value + key });
        value = rewrite(value + key);
      }
    },
  };
  using call = new Call(60_000);
  const action = {
    call,
    app: { device: { keyboard } },
    run: { ask: () => edits },
    needSameRun() {},
    untilSentOrPaused: (send) => send(),
    perform: (_method, _key, whole) => void writes.push((value = whole)),
    afterStep: () => ({ screen: read() }),
    settle: () => ({ after: read() }),
  };
  const screen = read();
  return { parts, writes, ...(await typeInto(action, { before: { screen }, element: screen.elements[0] }, { text })) };
}

test('typing stops once at a separator that the app lets stand, and at each one that it acts on', async () => {
  expect((await type('a b c d')).parts).toEqual(['a ', 'b c d']);
  expect((await type('a,b,c', { rewrite: (value) => value.replace(/.*,/, '') })).parts).toEqual(['a,', 'b,', 'c']);
});

test.for([(key) => (key === 'l' ? '' : key), () => 'ж'])(
  'keys that the device lost or changed are made up for by one write',
  async (deliver) => {
    const { verdict, firstVerdict, writes } = await type('kettle', { deliver });
    expect([verdict, firstVerdict.errorCode, writes]).toEqual([
      { evidence: 'read back exactly' },
      'text_differs',
      ['kettle'],
    ]);
  },
);

test.for([/l/, /e$(?<=le)/, /^k/])('nothing is written over a field from which the app took %s', async (taken) => {
  const { verdict, writes } = await type('kettle', { rewrite: (value) => value.replace(taken, '') });
  expect([verdict.errorCode, writes]).toEqual(['text_differs', []]);
});

test('the rest is not sent once the field has lost the focus', async () => {
  const { parts, verdict } = await type('ab cd', { keepsFocus: (value) => !value.includes(' ') });
  expect([parts, verdict.evidence]).toEqual([['ab '], 'it lost the focus, so the last 2 characters did not go in']);
});
