import { expect, test } from 'vitest';
import { followLine } from './follow-line.ts';

const follow = (before: string, after: string, line: number) =>
  followLine(before.replaceAll(' ', '\n'), after.replaceAll(' ', '\n'), line);

test.each([
  ['lines added below', 'a b c', 'a b c d', 2, 2],
  ['lines added above', 'a b c', 'x y a b c', 2, 4],
  ['edits on both sides', 'a b c d', 'x y b c z', 3, 4],
  ['the line itself edited', 'a b c', 'x a B c y', 2, 3],
  ['a twin told by its neighbours', 'a r b c r d', 'x a r b y c r d z', 5, 7],
  ['the line removed', 'a b c', 'a c', 2, undefined],
  ['two places that fit equally', 'a r b', 'x r y r z', 2, undefined],
])('%s', (_name, before, after, line, expected) => {
  expect(follow(before, after, line)).toBe(expected);
});

test('indentation and line endings do not count', () => {
  expect(followLine('a\nb\nc', 'if {\r\n  a\r\n  b\r\n}\r\nc', 2)).toBe(3);
});
