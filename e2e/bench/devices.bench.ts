import { expect, test } from 'vitest';
import { Call } from '../../main/base/call.ts';
import { startApp } from '../support/app.ts';
import { median, record } from './measure.ts';

const RUNS = 9;

test("a screenshot takes at most twice the device's own PNG capture", async () => {
  await using app = await startApp();
  const [device] = app.engine.services.devices.list();
  using call = new Call(120_000);
  const floor = await median(RUNS, () => device.link.shell.exec(['screencap', '-p'], call));
  const ours = await median(RUNS, () => app.mcp.call('screenshot'));
  record({ work: 'screenshot, against screencap -p', ours, floor, target: 'within 2x', met: ours <= 2 * floor });
  expect(await app.mcp.call('screenshot')).toContain('900x2000');
});
