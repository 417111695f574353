import { describe, expect, test } from 'vitest';
import { Refs } from '../apps/screen/refs.ts';
import { toSnapshot } from './accessibility.ts';

const node = (kind, label, y, more = {}) => ({
  kind,
  label,
  frame: { x: 0, y, width: 200, height: 40 },
  children: [],
  ...more,
});
const snapshotOf = (...nodes) => toSnapshot(nodes, { width: 400, height: 800 }, 'com.example');
const rows = (...names) =>
  names.flatMap((name, at) => [
    node('text', name, at * 50),
    node('button', 'Delete', 0, { frame: { x: 300, y: at * 50, width: 80, height: 40 } }),
  ]);

/** The refs of the controls on each of the screens, which one app shows in turn. */
function refsOn(...screens) {
  const [refs, app] = [new Refs(), { id: 'a1' }];
  return screens.map((nodes) =>
    snapshotOf(...nodes)
      .elements.filter(({ kind }) => kind !== 'text')
      .map(({ key, identity }) => refs.of(app, key, identity)),
  );
}

describe('a ref is not given to another element', () => {
  test.for([
    ['another hint', [node('input', 'Password', 100)], [node('input', 'Search', 100)]],
    ['no hint, in another place', [node('input', '', 100)], [node('input', '', 300)]],
    [
      'no hint, under another caption',
      [node('text', 'Password', 50), node('input', '', 100)],
      [node('text', 'Comment', 50), node('input', '', 100)],
    ],
    [
      'the same id and another hint',
      [node('input', 'Password', 100, { testID: 'edit' })],
      [node('input', 'Search', 100, { testID: 'edit' })],
    ],
  ])('a field with %s', ([, first, second]) => {
    const [[before], [after]] = refsOn(first, second);
    expect(after).not.toBe(before);
  });

  test.for([
    ['a row above it goes', rows('Milk', 'Eggs', 'Tea'), rows('Eggs', 'Tea')],
    ['the list scrolls by one row', rows('Milk', 'Eggs'), rows('Eggs', 'Tea')],
    ['it is the last of its kind', rows('Milk', 'Eggs'), rows('Eggs')],
    ['its rows read the same', rows('Item', 'Item', 'Item'), rows('Item', 'Item')],
  ])('a repeated button, when %s', ([, first, second]) => {
    const [before, after] = refsOn(first, second);
    expect(after.filter((ref) => before.includes(ref))).toEqual([]);
  });
});

test('a ref lasts while its element is typed into, moves, or loses a row below it', () => {
  const form = (y, value) => [node('input', 'Email', y, { value }), node('button', 'Next', y + 50)];
  const [empty, typed] = refsOn(form(300, ''), form(100, 'ada'));
  expect(typed).toEqual(empty);
  const [three, two] = refsOn(rows('Milk', 'Eggs', 'Tea'), rows('Milk', 'Eggs'));
  expect(two).toEqual(three.slice(0, 2));
});

test('a control with no label is named by the texts inside it, which are not listed again', () => {
  const button = node('button', '', 0, { children: [node('text', 'Pay', 0), node('text', '$5', 0)] });
  expect(snapshotOf(button).elements).toMatchObject([{ kind: 'button', label: 'Pay $5' }]);
});

test('what is covered, clipped or off screen has no point to touch', () => {
  const list = node('view', '', 200, { clips: true, children: [node('button', 'Clipped', 300)] });
  const { elements } = snapshotOf(
    node('button', 'Under', 0),
    node('button', 'Over', 0, { covers: true }),
    list,
    node('button', 'Below', 900),
  );
  expect(elements.map(({ label, touchAt, blockedBy }) => [label, touchAt, blockedBy])).toEqual([
    ['Under', undefined, 'button "Over"'],
    ['Over', { x: 100, y: 20 }, undefined],
    ['Clipped', undefined, undefined],
    ['Below', undefined, undefined],
  ]);
});

test('an empty tree and a cut are announced', () => {
  expect(snapshotOf().notes).toEqual([expect.stringContaining('describes nothing in com.example')]);
  const many = Array.from({ length: 1002 }, (_, at) => node('text', 'Row', at * 40));
  expect(snapshotOf(...many).notes).toEqual(['2 more elements not read']);
});
