import { expect, test } from 'vitest';
import { escapeControls } from './controls.ts';

test('what a terminal would obey, or a reader not see, is written out', () => {
  expect(escapeControls('\x1b]52;c;aGk=\x07 \x9b2J\rx\x7f')).toBe('\\u001b]52;c;aGk=\\u0007 \\u009b2J\\u000dx\\u007f');
  expect(escapeControls('pay \u202efdp.exe\u2028\u{e0041}')).toBe('pay \\u202efdp.exe\\u2028\\udb40\\udc41');
});

test('ordinary text stays as it is, and so does the value of JSON', () => {
  const ordinary = 'a\tb\nمرحبا 👩‍👩‍👧 می‌خواهم 🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}';
  expect(escapeControls(ordinary)).toBe(ordinary);
  expect(escapeControls('a\r\nb')).toBe('a\nb');
  const data = { text: '\\\u202e\x85\x1b\r\n\u{e0041}' };
  expect(JSON.parse(escapeControls(JSON.stringify(data)))).toEqual(data);
});
