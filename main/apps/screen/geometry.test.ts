import { expect, test } from 'vitest';
import { Geometry } from './geometry.ts';

const at = (x, y) => ({ frame: { x, y, width: 100, height: 50 }, touchAt: { x: x + 50, y: y + 25 } });
const title = { key: '1', kind: 'text', label: 'Home', ...at(0, 40) };
const tab = (label, x) => ({ key: label, kind: 'button', role: 'tab', native: true, label, ...at(x, 800) });
const screen = { elements: [title, tab('Home', 0), tab('Info', 100)], notes: [] };

test('native tabs that the device does not draw are not listed, until it does', () => {
  const geometry = new Geometry();
  geometry.lookForTabs(screen, [title]);
  expect(geometry.withoutUndrawnTabs(screen)).toEqual({
    elements: [title],
    notes: [expect.stringContaining('["Home","Info"], but the device draws no such bar')],
  });
  expect(geometry.hasUnseenTabs(screen)).toBe(true);

  geometry.lookForTabs(screen, [title, { key: '2', kind: 'button', label: 'Info, 2 new', ...at(100, 0) }]);
  expect(geometry.withoutUndrawnTabs(screen)).toBe(screen);
  expect(geometry.hasUnseenTabs(screen)).toBe(false);
});
