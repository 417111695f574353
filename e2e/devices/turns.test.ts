import { expect, test } from 'vitest';
import { stubDevice } from '../stand-ins/adb-server.ts';
import { startAndroid } from './stand-ins.ts';

const appId = 'com.example.shop';

/** An Android device whose launches last until `finish` is called, with one under way. */
async function startLaunching() {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  const launched = stubDevice().answers['am start'];
  const answers = {
    'cmd package resolve-activity': `${appId}/.MainActivity\n`,
    'am start': () => finished.then(() => launched),
  };
  const [busy, other] = [stubDevice({ answers }), stubDevice()];
  const android = await startAndroid({ BUSY: busy, OTHER: other });
  const launching = android.mcp.call('manage_device', { action: 'launch', device: 'BUSY', appId });
  await expect.poll(() => busy.calls('am').length).toBe(1);
  return { ...android, busy, finish: () => (finish(), launching) };
}

const darken = (mcp, device) => mcp.raw('manage_device', { action: 'appearance', device, value: 'dark' });
const wasDarkened = (device) => device.calls('cmd').some(([service]) => service === 'uimode');

test('manage_device waits for its device, but not to read it, nor for another device', async () => {
  await using android = await startLaunching();
  const { mcp, busy } = android;
  const waiting = darken(mcp, 'BUSY');
  await darken(mcp, 'OTHER');
  expect(await mcp.call('manage_device', { action: 'list_packages', device: 'BUSY' })).toContain(appId);
  expect(wasDarkened(busy)).toBe(false);
  await android.finish();
  await waiting;
  expect(wasDarkened(busy)).toBe(true);
});

test('an action waits for manage_device, and a pause that came meanwhile holds both', async () => {
  await using android = await startLaunching();
  const { mcp, busy } = android;
  const { control, timeline } = android.engine.services;
  const waiting = [darken(mcp, 'BUSY'), mcp.raw('press_key', { key: 'BACK', device: 'BUSY' })];
  await expect.poll(() => timeline.list('call').filter(({ status }) => status === 'running').length).toBe(3);
  control.set({ paused: true });
  await android.finish();
  await expect.poll(() => timeline.list('call').filter(({ held }) => held).length).toBe(2);
  expect([wasDarkened(busy), busy.calls('input')]).toEqual([false, []]);
  control.set({ paused: false });
  await Promise.all(waiting);
  expect(wasDarkened(busy)).toBe(true);
});
