import { expect, test } from 'vitest';
import { compareFrames, errorOfLanding, frameOfNative } from './anchors.ts';

const at = (label, y, { x = 0, height = 40, kind = 'button', ...more } = {}) => ({
  key: `${label}@${y}`,
  kind,
  label,
  frame: { x, y, width: 100, height },
  touchAt: { x, y },
  ...more,
});
const compare = (own, system) => compareFrames(own, system, () => true);

test('a window is off by what its elements agree on, whichever way the system words them', () => {
  const own = [at('Pay now 3 items', 100), at('', 200, { testID: 'close' }), at('Sticky', 0)];
  const system = [at('PAY NOW, 3 items', 152), at('Close', 252, { testID: 'close' }), at('Sticky', 300)];
  expect(compare(own, system)).toEqual({
    error: { x: 0, y: 52 },
    strays: [{ key: 'Sticky@0', error: { x: 0, y: 248 } }],
  });
});

test('one element in its place clears the window, and rounding is no error', () => {
  const own = [at('Title', 10), at('A', 100), at('B', 200)];
  expect(compare(own, [at('Title', 10.4), at('A', 156), at('B', 256)])).toEqual({
    error: { x: 0, y: 0 },
    strays: ['A@100', 'B@200'].map((key) => ({ key, error: { x: 0, y: 56 } })),
  });
});

test('a frame that the system has cut is no evidence', () => {
  expect(compare([at('Row', -20)], [at('Row', 0, { height: 20 })])).toBeUndefined();
});

test('look-alikes count only when nothing else does, and only when both sides show as many', () => {
  const rows = (...ys) => ys.map((y) => at('Delete', y));
  expect(compare([...rows(0, 40, 80), at('Save', 300)], [...rows(40, 80, 120), at('Save', 380)]).error.y).toBe(80);
  expect(compare(rows(0, 40, 80), rows(40, 80, 120)).error.y).toBe(40);
  expect(compare(rows(0, 40, 80), rows(40, 80))).toBeUndefined();
});

test("a native tab is not taken for the page's own button of that name", () => {
  const tab = at('Profile', 800, { x: 20 });
  expect(frameOfNative(tab, [at('Profile', 100), at('Profile', 795, { x: 68 })]).x).toBe(68);
  expect(frameOfNative(tab, [at('Profile', 100)])).toBeUndefined();
});

test('a landing shows an error only when the view and the window agree on it', () => {
  const errorOf = (byView, byWindow) =>
    errorOfLanding({ x: 50, y: 100 }, { byView: { x: 50, y: byView }, byWindow: { x: 50, y: byWindow } })?.y;
  expect([errorOf(76, 76), errorOf(100, 38), errorOf(76, 100)]).toEqual([24, 0, undefined]);
});
