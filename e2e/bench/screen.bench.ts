import { expect } from 'vitest';
import { drive } from '../phone/phone.ts';
import { sceneTest } from '../screen/scenes.ts';
import { median, record } from './measure.ts';

const test = sceneTest();
const RUNS = 15;

test("a screenshot against the device's own capture", async ({ app, mcp, show }) => {
  await show('Targets');
  const floor = await median(RUNS, () => drive(app.phone.address).service('exec:screencap -p'));
  const ours = await median(RUNS, () => mcp.call('screenshot'));
  record({
    work: 'Screenshot, against `screencap -p`',
    ours,
    floor,
    target: 'within 2x of the capture',
    met: ours <= 2 * floor,
  });
});

test('a screen of 5,000 views', async ({ mcp, show }) => {
  const result = await show('Crowd', { rows: 1000 });
  expect(result).toMatch(/off screen: 19\d\d elements/);
  const ours = await median(RUNS, () => mcp.call('get_screen_state'));
  record({ work: 'Read a screen of 5,000 views', ours, result, target: 'under 150 ms', met: ours < 150 });
});

test('OCR of a whole screen', async ({ mcp, show }) => {
  await show('Targets');
  const result = await mcp.call('screenshot', { ocr: true });
  expect(result).toContain('"Save draft"');
  record({ work: 'Screenshot with OCR', ours: await median(3, () => mcp.call('screenshot', { ocr: true })), result });
});
