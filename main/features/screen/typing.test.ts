import { expect, test } from 'vitest';
import { typeInto } from './typing.ts';

/** An action whose field holds the next of `values` each time that the app settles. */
function typeSeeing(text, values) {
  const screenWith = (value) => ({ source: 'runtime', elements: [{ key: 'a', kind: 'input', focused: true, value }] });
  const writes = [];
  const action = {
    app: { device: { keyboard: { canType: () => true, type() {} } } },
    needSameRun() {},
    perform: (_method, _key, value) => void writes.push(value),
    settle: () => ({ after: screenWith(values.shift()) }),
  };
  const screen = screenWith('');
  return { writes, typed: typeInto(action, { before: { screen }, element: screen.elements[0] }, { text }) };
}

test('keys that reach a busy app late are waited for, and the text is not written again', async () => {
  const { typed, writes } = typeSeeing('kettle', ['kett', 'kettl', 'kettle']);
  expect((await typed).verdict).toEqual({ evidence: 'read back exactly' });
  expect(writes).toEqual([]);
});

test('keys that never come are made up for by writing the text', async () => {
  const { typed, writes } = typeSeeing('kettle', ['kettl', 'kettl', 'kettle']);
  expect((await typed).firstVerdict.errorCode).toBe('text_differs');
  expect(writes).toEqual(['kettle']);
});
