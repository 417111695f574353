import { expect, test } from 'vitest';
import { breakLines } from './text.ts';

const fonts = { widthOf: (text) => text.length };
const linesOf = (text, width, maxLines) =>
  breakLines([{ text, style: { fontSize: 1 } }], width, fonts, maxLines).lines.map(({ words }) =>
    words.map((word) => word.text).join(''),
  );

test.for([
  ['after a space, which may hang over the edge', 'one two  six', 7, ['one two  ', 'six']],
  ['after a hyphen', 'well-known', 7, ['well-', 'known']],
  ['at each newline', 'a\n\nb\n', 9, ['a', '', 'b', '']],
  ['not at a no-break space', 'pay 5\u00a0€', 6, ['pay ', '5\u00a0€']],
  ['not after a minus sign', 'at -15', 4, ['at ', '-15']],
  ['between ideographs, but not before their full stop', '東京都。', 3, ['東京', '都。']],
  ['inside a word that fits on no line', 'abcdef', 4, ['abcd', 'ef']],
])('a line breaks %s', ([, text, width, lines]) => {
  expect(linesOf(text, width)).toEqual(lines);
});

test('the last line that is allowed ends in an ellipsis', () => {
  expect(linesOf('one two three', 6, 1)).toEqual(['one t…']);
});
