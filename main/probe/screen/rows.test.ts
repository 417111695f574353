import { expect, test } from 'vitest';
import { Rows } from './rows.ts';

/** Which rows stand for another item in the second of two reads. A row is its texts, joined by bars. */
function turned(before, after, { keyOf = String, itemOf = undefined } = {}) {
  const rows = new Rows();
  const list = { key: null, return: null };
  const fibers = [];
  const read = (lines) => {
    const elements = lines.map((line, index) => {
      const memoizedProps = itemOf ? { index, item: itemOf(line) } : {};
      fibers[index] = { key: keyOf(index), index, return: list, alternate: fibers[index], memoizedProps };
      return { key: index, label: line, texts: line.split('|') };
    });
    rows.identify(elements, ({ key }) => fibers[key]);
    return elements.map(({ identity }) => identity !== undefined);
  };
  read(before);
  return read(after);
}

test.for([
  ['a row arrives on top', ['Milk', 'Eggs'], ['Tea', 'Milk', 'Eggs'], [true, true, false]],
  ['a row arrives at the end', ['Milk'], ['Milk', 'Eggs'], [false, false]],
  ['the first row goes', ['Milk|Delete', 'Eggs|Delete'], ['Eggs|Delete'], [true]],
  ['the next page comes', ['Order 1', 'Order 2'], ['Order 3', 'Order 4'], [true, true]],
  ['ranks stay and names move', ['Rank 1|Ada', 'Rank 2|Bo'], ['Rank 1|Bo', 'Rank 2|Ada'], [true, true]],
  ['a bare rank stays', ['1.|Ada', '2.|Bo'], ['1.|Cy', '2.|Bo'], [true, false]],
  ['a count changes', ['Milk|1 left', 'Eggs|2 left'], ['Milk|2 left', 'Eggs|2 left'], [false, false]],
  ['a row gains a note', ['Name', 'Town'], ['Name|Required', 'Town'], [false, false]],
])('keyed by index, when %s', ([, before, after, expected]) => {
  expect(turned(before, after)).toEqual(expected);
});

test('a row with a key of its own keeps its identity, whatever it says', () => {
  expect(turned(['Follow'], ['Following'], { keyOf: () => 'user-ada' })).toEqual([false]);
  expect(turned(['Follow'], ['Following'], { keyOf: (index) => `row-${index}` })).toEqual([true]);
});

test("a recycled row follows its item's id", () => {
  const recycled = { keyOf: () => 'cell', itemOf: (line) => ({ id: line.split('|')[1] }) };
  expect(turned(['Message|7'], ['Message|8'], recycled)).toEqual([true]);
  expect(turned(['Draft|7'], ['Sent|7'], recycled)).toEqual([false]);
});
