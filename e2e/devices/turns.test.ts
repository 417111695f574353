import { expect, test } from 'vitest';
import { stubDevice } from '../stand-ins/adb-server.ts';
import { markedScreen, startAndroid } from './stand-ins.ts';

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

test.for([
  ['tap', { x: 5, y: 5, duration: 6000 }, 'input swipe'],
  ['input_text', { text: 'kettle' }, 'input text'],
  ['press_key', { key: 'POWER', durationMs: 900 }, 'input keyevent'],
])(
  'after a cancelled %s, the next action does not look until the device has finished',
  async ([tool, args, command]) => {
    let finish;
    const field = '<node class="android.widget.EditText" focused="true" text="" bounds="[0,300][600,450]"/>';
    const stub = stubDevice({
      answers: {
        [command]: () => new Promise((resolve) => (finish = resolve)),
        cat: `<hierarchy rotation="0">${field}</hierarchy>`,
        screencap: await markedScreen(1200, 3000).png().toBuffer(),
      },
    });
    await using android = await startAndroid({ USB1: stub });
    const { mcp } = android;
    const { timeline, pipeline } = android.engine.services;
    const first = mcp.raw(tool, args);
    await expect.poll(() => finish).toBeDefined();
    pipeline.cancel(timeline.list('call').at(-1).id, 'the test');
    await first;
    stub.ran.length = 0;
    const next = mcp.call('tap', { x: 9, y: 9 });
    await expect.poll(() => timeline.list('call').at(-1).status).toBe('running');
    // A read needs no turn, and goes to the device after all that the tap has sent.
    await mcp.call('get_screen_state');
    expect(stub.calls('uiautomator')).toHaveLength(1);
    finish();
    await next;
  },
);
