import { expect, test } from 'vitest';
import { escapeForHermes } from './js-thread.ts';
import { parseStack } from './stacks.ts';

const HOT = 'http://127.0.0.1:8081/app/(tabs)/my cart (2)/[id].bundle//&platform=ios';

test.for([
  [`at onPress (${HOT}:12:5)`, 'onPress'],
  [`at ${HOT}:12:5`, 'anonymous'],
  [`at Object.pay [as run] (address at ${HOT}:12:5)`, 'Object.pay [as run]'],
])('a frame keeps its file whatever brackets it holds: %s', ([line, name]) => {
  expect(parseStack(`Error: no\n    ${line}\n    at apply (native)`).frames).toEqual([
    { name, file: HOT, line: 12, column: 4 },
  ]);
});

test.for([
  `"a🧭\0b"`,
  String.raw`"\🧭"`,
  String.raw`"\\🧭"`,
  `/🧭/.test("🧭")`,
  `"\u2028" // 🧭`,
  JSON.stringify('\ud83e'),
])('escaping for Hermes keeps the meaning of %s', (code) => {
  const escaped = escapeForHermes(code);
  expect(escaped).toMatch(/^[ -~]*$/);
  // oxlint-disable-next-line no-eval
  expect(eval(escaped)).toEqual(eval(code));
});
