import sharp from 'sharp';
import { expect, test as base } from 'vitest';
import { startAdbServer, stubDevice } from '../stand-ins/adb-server.ts';
import { startEngine } from '../support/engine.ts';
import { refOf, textOf } from '../support/mcp.ts';
import { coveredShare, pictureOf } from './covers.ts';
import { failure } from './scenes.ts';

const plainPng = (width, height, background = 'white') =>
  sharp({ create: { width, height, channels: 3, background } })
    .png()
    .toBuffer();
const node = (attributes) =>
  `<node ${Object.entries({ class: 'android.view.View', package: 'com.example.shop', enabled: true, ...attributes })
    .map(([name, value]) => `${name}="${String(value)}"`)
    .join(' ')} />`;
const hierarchy = (...nodes) =>
  `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">${nodes.map(node).join('')}</hierarchy>`;
const focusOn = (name) => `  mCurrentFocus=Window{2785a60 u0 ${name}/.Main}\n`;

/** `plug` gives the engine a 1200x3000 Android device on which no debuggable app runs, as under Flutter or a system screen. */
const test = base.extend({
  plug: async ({}, use) => {
    await using adb = await startAdbServer();
    await using engine = await startEngine({ APPGLASS_DEVICES: 'android', ANDROID_ADB_SERVER_PORT: String(adb.port) });
    await use(async (answers) => {
      const device = stubDevice({ answers: { screencap: await plainPng(1200, 3000), ...answers } });
      adb.set('stub-1', device);
      await expect.poll(() => engine.services.devices.list()).toHaveLength(1);
      return { mcp: engine.mcp, vault: engine.services.vault, device, adb };
    });
  },
});

test('a screen with no runtime is read, tapped and reported through the accessibility tree, with a picture', async ({
  plug,
}) => {
  let count = 0;
  const { mcp, device } = await plug({
    cat: () =>
      hierarchy(
        { 'content-desc': `Count ${count}`, bounds: '[0,300][1200,450]' },
        { 'content-desc': 'Increment', clickable: true, bounds: '[300,900][900,1200]' },
        { 'content-desc': 'Dead', clickable: true, bounds: '[300,1800][900,2100]' },
      ),
    'input tap 600 1050': () => void count++,
  });
  const screen = await mcp.call('get_screen_state');
  expect(screen).toMatch(/800x2000 {2}accessibility tree\ne\d+ \w+ "Count 0".*\ne\d+ button "Increment" \(400,700\)/);
  const result = await mcp.raw('tap', { ref: refOf(screen, 'Increment') });
  expect(textOf(result)).toMatch(/^tapped e\d+ button "Increment": the screen changed[^]*"Count 1"/);
  expect(result.content[1].type).toBe('image');
  await expect(mcp.call('tap', { text: 'Dead' })).rejects.toMatchObject(failure('no_effect', 'nothing changed'));
  expect(device.calls('input')).toHaveLength(2);
});

test('with no tree either, a point is scaled to the device, and only pixels are evidence', async ({ plug }) => {
  const { mcp, device } = await plug({ uiautomator: { stderr: 'ERROR: could not get idle state.' } });
  expect(await mcp.call('tap', { x: 400, y: 900 })).toMatch(/no effect was seen[^]*Only pixels were compared/);
  expect(device.calls('input')).toEqual([['tap', '600', '1350']]);
  const black = await plainPng(1200, 3000, 'black');
  device.answers['input tap'] = () => void (device.answers.screencap = black);
  expect(await mcp.call('tap', { x: 1, y: 1 })).toMatch(/pixels changed[^]*pixels 100.0% changed: 800x2000/);
  await expect(mcp.call('swipe')).rejects.toMatchObject(failure('no_effect', 'the reason is unknown'));
});

test('the tree is read for a picture only once a secret is known, and not again while the pixels stay', async ({
  plug,
}) => {
  const { mcp, vault, device } = await plug({
    cat: () => hierarchy({ text: 'Code marmalade-sky', bounds: '[0,300][1200,600]' }),
  });
  const share = async () => coveredShare(pictureOf(await mcp.raw('screenshot')));
  expect([await share(), device.calls('uiautomator').length]).toEqual([0, 0]);
  vault.add('INVITE', 'marmalade-sky');
  expect(await share()).toBeCloseTo(0.1, 1.8);
  expect(await share()).toBeCloseTo(0.1, 1.8);
  expect(device.calls('uiautomator')).toHaveLength(1);
});

test('a swipe that leaves another app in front says so', async ({ plug }) => {
  let front = 'com.example.shop';
  const { mcp } = await plug({
    cat: () => hierarchy({ text: front, bounds: '[0,300][1200,450]' }),
    'dumpsys window': () => focusOn(front),
    'input swipe': () => void (front = 'com.android.launcher'),
  });
  await expect(mcp.call('swipe', { startX: 400, startY: 1995, endX: 400, endY: 900 })).rejects.toMatchObject(
    failure('foreground_lost', 'foregroundLost, com.android.launcher is now in front'),
  );
});

test('a keyboard layout that turns the keys into another script is named, and nothing is typed twice', async ({
  plug,
}) => {
  let text = '';
  const { mcp, device } = await plug({
    cat: () =>
      hierarchy({
        class: 'android.widget.EditText',
        text,
        focused: true,
        focusable: true,
        clickable: true,
        bounds: '[0,300][1200,450]',
      }),
    'input text': () => void (text = 'руддщ'),
  });
  await expect(mcp.call('input_text', { text: 'hello' })).rejects.toMatchObject(
    failure('text_differs', 'keyboard layout'),
  );
  await expect(mcp.call('input_text', { text: 'Grüße' })).rejects.toMatchObject(
    failure('unsupported', 'Nothing was typed'),
  );
  expect(device.calls('input')).toEqual([['text', 'hello']]);
});

test("a field's ref is refused on the next screen, and nothing is typed there", async ({ plug }) => {
  let hint = 'Password';
  const { mcp, device } = await plug({
    cat: () => hierarchy({ class: 'android.widget.EditText', hint, focused: true, bounds: '[0,300][1200,450]' }),
  });
  const ref = refOf(await mcp.call('get_screen_state'), 'Password');
  hint = 'Comment';
  await expect(mcp.call('input_text', { ref, text: 'hunter2' })).rejects.toMatchObject(failure('stale_ref'));
  expect(device.calls('input')).toEqual([]);
});

test('replace empties a masked field of any length', async ({ plug }) => {
  let length = 260;
  const { mcp } = await plug({
    cat: () =>
      hierarchy({
        class: 'android.widget.EditText',
        text: '•'.repeat(length),
        password: true,
        focused: true,
        bounds: '[0,300][1200,450]',
      }),
    'input keyevent': (words) => void (length -= words.filter((word) => word === '67').length),
  });
  await mcp.call('input_text', { text: '', replace: true });
  expect(length).toBe(0);
});

test('a device lost in the middle of a gesture is an error', async ({ plug }) => {
  const { mcp, device, adb } = await plug({ cat: hierarchy({ text: 'Hello', bounds: '[0,300][1200,450]' }) });
  device.answers['input swipe'] = (_words, socket) => {
    adb.set('stub-1');
    socket.destroy();
  };
  await expect(mcp.call('swipe')).rejects.toMatchObject({ code: expect.stringMatching(/^device_/) });
});

test("a swipe's arguments reach the device and shape its result", async ({ plug }) => {
  const { mcp, device } = await plug({ cat: hierarchy({ text: 'Hello', bounds: '[0,300][1200,450]' }) });
  const stroke = { startX: 400, startY: 1200, endX: 400, endY: 600 };
  const typesOf = ({ content }) => content.map(({ type }) => type);
  device.ran.length = 0;
  const unverified = await mcp.raw('swipe', { ...stroke, durationMs: 750, verify: false });
  expect(unverified.content).toEqual([{ type: 'text', text: expect.stringContaining('not verified') }]);
  expect(device.ran).toEqual([['input', 'swipe', '600', '1800', '600', '900', '750']]);
  expect(typesOf(await mcp.raw('swipe', { verify: false, screenshot: true }))).toEqual(['text', 'image']);

  // Two captures come before the gesture, so the fourth is the burst's second frame.
  const [white, black] = [device.answers.screencap, await plainPng(1200, 3000, 'black')];
  let captures = 0;
  device.answers.screencap = () => (++captures === 4 ? black : white);
  const bounced = await mcp.raw('swipe', { ...stroke, burst: true, screenshot: false });
  expect(typesOf(bounced)).toEqual(['text']);
  expect(textOf(bounced)).toMatch(/pixels changed[^]*burst of 5 frames: 1 differ from before, so the effect was brief/);
});

test('text is appended at the end of a field, wherever its caret was', async ({ plug }) => {
  let [text, caret] = ['abc', 1];
  const { mcp } = await plug({
    cat: () => hierarchy({ class: 'android.widget.EditText', text, focused: true, bounds: '[0,300][1200,450]' }),
    'input keyevent 123': () => void (caret = text.length),
    'input text': ([, , typed]) => void (text = text.slice(0, caret) + typed + text.slice(caret)),
  });
  await mcp.call('input_text', { text: 'd' });
  expect(text).toBe('abcd');
  // Before Android 11 the system does not list its keyboard.
  await expect(mcp.call('dismiss_keyboard')).rejects.toMatchObject(failure('unsupported', 'cannot say'));
});

test('without a runtime, each tool makes a fixed number of round trips', async ({ plug }) => {
  let count = 0;
  const { mcp, device } = await plug({
    cat: () => hierarchy({ text: `Count ${count}`, clickable: true, bounds: '[0,300][1200,450]' }),
    input: () => void count++,
  });
  const trips = async (tool, args = {}) => {
    device.services.length = 0;
    await mcp.call(tool, args);
    // A settled screen is read twice, unless the first read took the second that uiautomator waits for stillness.
    return device.services
      .map((service) => /uiautomator|dumpsys|screencap|input/.exec(service)[0])
      .join(' ')
      .replace('uiautomator uiautomator', 'uiautomator');
  };
  const action = 'uiautomator screencap screencap input uiautomator screencap';
  expect(await trips('get_screen_state')).toBe('uiautomator');
  expect(await trips('wait_for', { text: 'Count' })).toBe('uiautomator');
  expect(await trips('screenshot')).toBe('screencap');
  expect(await trips('tap', { text: 'Count' })).toBe(action);
  expect(await trips('press_key', { key: 'TAB' })).toBe(action);
  expect(await trips('tap', { x: 5, y: 5, verify: false })).toBe('input');
  expect(await trips('swipe', { verify: false })).toBe('dumpsys input');
});
