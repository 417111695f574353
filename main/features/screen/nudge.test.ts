import { expect, test } from 'vitest';
import { nudgeFor } from './nudge.ts';

const frame = { x: 0, y: 0, width: 402, height: 874 };

function wayFor(y, scroll) {
  const row = { key: 'row', parent: 'list', frame: { ...frame, y, height: 40 } };
  const list = { key: 'list', frame, touchAt: {}, scroll: { axis: 'y', runsUnderBars: true, ...scroll } };
  const stroke = nudgeFor(row, { app: {}, space: { sizeInPoints: frame }, elements: [list, row] });
  return stroke && stroke.to.y - stroke.from.y;
}

test('a row under a bar is dragged out by the room that is left, and a little more', () => {
  expect(wayFor(820, { offset: 0, max: 83 })).toBe(-95);
  expect(wayFor(70, { offset: 116, max: 500 })).toBe(128);
});

test('nothing is dragged at the end of the range, or where a scroll command reaches all of it', () => {
  expect(wayFor(820, { offset: 83, max: 83 })).toBeUndefined();
  expect(wayFor(820, { offset: 0, max: 83, runsUnderBars: undefined })).toBeUndefined();
});
