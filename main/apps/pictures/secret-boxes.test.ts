import { expect, test } from 'vitest';
import { Vault } from '../../vault/vault.ts';
import { secretBoxes } from './secret-boxes.ts';

const size = { width: 400, height: 800 };
const WHOLE = [{ x: 0, y: 0, width: 800, height: 800 }];
const row = (y, height = 20) => ({ x: 0, y, width: 400, height });
const text = (key, label, y, more = {}) => ({ key, kind: 'text', label, frame: row(y), clip: row(0, 800), ...more });
const secretAt = (y, more = {}) => text('secret', 'Code marmalade-sky', y, more);

function boxesOf(screens, traits = {}) {
  const vault = new Vault(true);
  vault.add('INVITE', 'marmalade-sky');
  return secretBoxes(
    screens.map((texts) => ({ size, texts, ...traits })),
    vault,
  );
}

test.for([
  ['stays', [[secretAt(100)], [secretAt(100)]], [row(100)]],
  ['appears', [[], [secretAt(100)]], [row(100)]],
  ['goes', [[secretAt(100)], []], [row(100)]],
  ['is replaced as it moves', [[secretAt(100)], [text('secret', 'Copied', 200)]], [row(100, 120)]],
  ['scrolls', [[secretAt(300)], [secretAt(100)]], [row(100, 220)]],
  ['is flung past', [[secretAt(900)], [secretAt(-90)]], [row(0, 800)]],
  ['is scrolled out of its list', [[secretAt(100, { clip: row(200, 300) })]], []],
])('a secret that %s is covered wherever the capture may have met it', ([, screens, boxes]) => {
  expect(boxesOf(screens)).toEqual(boxes);
});

test('where a secret cannot be followed, the whole screen is covered', () => {
  expect(boxesOf([[secretAt(100)]], { isSliding: true })).toEqual(WHOLE);
  const leaving = (y) => [[text('a', 'Title', 300), secretAt(100)], [text('a', 'Title', y)]];
  expect(boxesOf(leaving(50), { isOnlyVisible: true })).toEqual(WHOLE);
  expect(boxesOf(leaving(300), { isOnlyVisible: true })).toEqual([row(100)]);
  expect(boxesOf([[text('a', 'Title', 300)]], { isSliding: true })).toEqual([]);
});

test('a secret field is covered only while it shows its text', () => {
  const field = (more) => [[text('a', 'Password', 100, { kind: 'input', secure: true, ...more })]];
  expect(boxesOf(field({ value: 'abc', revealed: true }))).toEqual([row(100)]);
  expect(boxesOf(field({ value: '', revealed: true }))).toEqual([]);
  expect(boxesOf(field({ value: 'marmalade-sky' }))).toEqual([]);
});
