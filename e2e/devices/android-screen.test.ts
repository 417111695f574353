import { randomBytes } from 'node:crypto';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { Call } from '../../main/base/call.ts';
import { ToolError } from '../../main/base/errors.ts';
import { parseSystemUi } from '../../main/devices/android/dumpsys.ts';
import { stubDevice } from '../stand-ins/adb-server.ts';
import { startEmulatorGrpc } from '../stand-ins/emulator-grpc.ts';
import { imageOf, markedScreen, startAndroid } from './stand-ins.ts';

const WARNING =
  '[Warning] Multiple displays were found, but no display id was specified!\nDefaulting to the first display found.\n';
const PINCH = [
  { from: { x: 100, y: 100 }, to: { x: 50, y: 100 } },
  { from: { x: 200, y: 100 }, to: { x: 250, y: 100 } },
];

const node = (attributes, ...children) =>
  `<node ${Object.entries(attributes)
    .map(([name, value]) => `${name}="${String(value)}"`)
    .join(' ')}>${children.join('')}</node>`;
const hierarchy = (...nodes) =>
  `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">${node({ class: 'android.widget.FrameLayout', package: 'com.example.shop', 'resource-id': 'android:id/content', bounds: '[0,0][1200,3000]' }, ...nodes)}</hierarchy>`;

test('a noisy tall screen is delivered within the limits from the first call on', async () => {
  const raw = { width: 1344, height: 2992, channels: 3 as const };
  const screencap = await sharp(randomBytes(1344 * 2992 * 3), { raw })
    .png({ compressionLevel: 0 })
    .toBuffer();
  await using android = await startAndroid({ USB1: stubDevice({ size: '1344x2992', answers: { screencap } }) });
  for (let shot = 0; shot < 25; shot++) {
    const result = await android.mcp.raw('android_screenshot');
    expect(await imageOf(result)).toMatchObject({ width: 898, height: 2000 });
    expect(JSON.stringify(result).length).toBeLessThan(1_000_000);
  }
});

test('a screenshot is of the device that was named', async () => {
  const stub = async (width, height) => {
    const screencap = await sharp({ create: { width, height, channels: 3, background: 'red' } })
      .png()
      .toBuffer();
    return stubDevice({ size: `${width}x${height}`, answers: { screencap } });
  };
  await using android = await startAndroid({ USB1: await stub(400, 800), USB2: await stub(500, 900) });
  expect(await imageOf(await android.mcp.raw('android_screenshot', { device: 'USB2' }))).toMatchObject({ width: 500 });
  expect(await imageOf(await android.mcp.raw('android_screenshot', { deviceId: 'USB1' }))).toMatchObject({
    width: 400,
  });
});

test.for([12, 16])('an emulator sends bare pixels behind a header of %i bytes', async (headerBytes) => {
  const header = Buffer.from(Uint32Array.of(1200, 3000, 1, 1).buffer).subarray(0, headerBytes);
  const stub = stubDevice({
    answers: { screencap: Buffer.concat([header, await markedScreen(1200, 3000).raw().toBuffer()]) },
  });
  await using android = await startAndroid({ 'emulator-5554': stub });
  expect(await imageOf(await android.mcp.raw('screenshot'))).toMatchObject({
    width: 800,
    height: 2000,
    isUpright: true,
  });
  expect(stub.calls('screencap')).toEqual([[]]);
});

test('a foldable shows its lit display, and a cut or missing image is an error', async () => {
  const [dark, lit] = await Promise.all(
    [sharp({ create: { width: 500, height: 500, channels: 3, background: 'black' } }), markedScreen(1200, 3000)].map(
      (image) => image.png().toBuffer(),
    ),
  );
  const stub = stubDevice({
    answers: {
      screencap: { stderr: WARNING, stdout: dark },
      'screencap -p -d 222': lit,
      'dumpsys display': ['111", 500 x 500, state OFF', '222", 1200 x 3000, state ON']
        .map((rest) => `DisplayDeviceInfo{"Built-in Screen": uniqueId="local:${rest}, committedState ON}\n`)
        .join(''),
    },
  });
  await using android = await startAndroid({ FOLD: stub });
  expect(await imageOf(await android.mcp.raw('screenshot'))).toMatchObject({
    width: 800,
    height: 2000,
    isUpright: true,
  });
  for (const [broken, says] of [
    [lit.subarray(0, 900), 'truncated'],
    ['', 'empty'],
    ['Capturing failed.', 'Capturing failed'],
  ] as const) {
    stub.answers['screencap -p -d 222'] = broken;
    await expect(android.mcp.call('screenshot')).rejects.toMatchObject({
      code: 'bad_image',
      text: expect.stringContaining(says),
    });
  }
});

test('screenshot pixels become device pixels, also after a turn', async () => {
  const stub = stubDevice({ answers: { screencap: await markedScreen(3000, 1200).png().toBuffer() } });
  await using android = await startAndroid({ USB1: stub });
  await android.mcp.call('tap', { x: 400, y: 900, verify: false });
  stub.answers['dumpsys window displays'] =
    '  Display: mDisplayId=2\n    cur=500x900 mRotation=0\n  Display: mDisplayId=0\n    init=1200x3000 480dpi cur=3000x1200\n    mRotation=3';
  expect(await android.mcp.call('screenshot')).toContain('2000x800');
  await android.mcp.call('tap', { x: 1900, y: 100, verify: false });
  expect(stub.calls('input')).toEqual([
    ['tap', '600', '1350'],
    ['tap', '2850', '150'],
  ]);
});

test('text and keys reach `input` intact, or nothing does', async () => {
  const stub = stubDevice();
  await using android = await startAndroid({ USB1: stub });
  const { keyboard, keys } = android.device;
  using call = new Call(30_000);
  await expect(keyboard.type('a Grüße', call)).rejects.toMatchObject({ code: 'unsupported' });
  await expect(keys.press('WARP', call)).rejects.toMatchObject({ code: 'unknown_key' });
  await keyboard.type(`it's 5%s "off" $x`, call);
  for (const key of ['back', 'KEYCODE_DPAD_UP', 'code:82', 'b']) await keys.press(key, call);
  await keys.press('POWER', call, { durationMs: 1000 });
  expect(stub.calls('input').map((words) => words.slice(1))).toEqual([
    ["it's 5%"],
    ['s "off" $x'],
    ['4'],
    ['19'],
    ['82'],
    ['30'],
    ['--longpress', '26'],
  ]);
  stub.answers.input = {
    code: 255,
    stderr: 'java.lang.SecurityException: Injecting input events requires INJECT_EVENTS permission\n\tat a.b.C',
  };
  await expect(keys.press('BACK', call)).rejects.toMatchObject({ hint: expect.stringContaining('Security settings') });
});

test('a cancelled swipe runs to its end before the next touch, and a lost device is named', async () => {
  let finish;
  const stub = stubDevice({ answers: { 'input swipe': () => new Promise((resolve) => (finish = resolve)) } });
  await using android = await startAndroid({ USB1: stub });
  const { touch } = android.device;
  using cancelled = new Call(30_000);
  using call = new Call(30_000);
  const swiping = touch.drag({ x: 1, y: 1 }, { x: 9, y: 9 }, 500, cancelled);
  await expect.poll(() => finish).toBeDefined();
  cancelled.cancel(new ToolError('cancelled', '', { hint: '' }));
  await expect(swiping).rejects.toMatchObject({ code: 'cancelled' });
  const tapping = touch.tap({ x: 1, y: 1 }, call);
  await android.device.display(call, true);
  expect(stub.calls('input')).toHaveLength(1);
  finish();
  await tapping;
  stub.answers['input swipe'] = (_words, socket) => void socket.destroy();
  await expect(touch.drag({ x: 1, y: 1 }, { x: 9, y: 9 }, 500, call)).rejects.toMatchObject({
    code: 'device_gone',
    message: expect.stringContaining('USB1'),
  });
});

test("the system's tree gives labels, states and what covers what", async () => {
  const button = (bounds, more, ...children) =>
    node({ class: 'android.view.ViewGroup', clickable: true, bounds, ...more }, ...children);
  const cat = hierarchy(
    node({ class: 'android.view.View', 'content-desc': 'Tea &amp; cake&#10;007', bounds: '[0,0][600,150]' }),
    button(
      '[0,300][600,450]',
      { 'resource-id': 'pay' },
      node({ class: 'android.widget.TextView', text: 'Pay', bounds: '[9,309][99,399]' }),
    ),
    node({
      class: 'android.widget.EditText',
      text: 'Coupon',
      hint: 'Coupon',
      focused: true,
      bounds: '[0,600][600,750]',
    }),
    node({
      class: 'android.widget.Switch',
      'resource-id': 'com.example.shop:id/wrap',
      checkable: true,
      checked: true,
      bounds: '[0,900][300,1050]',
    }),
    button('[0,1500][600,1650]', { text: 'Under' }),
    button('[0,1400][1200,1800]', { text: 'Banner' }),
  );
  const stub = stubDevice({ answers: { cat } });
  await using android = await startAndroid({ USB1: stub });
  using call = new Call(30_000);
  expect((await android.device.accessibility.read(call)).elements).toMatchObject([
    { kind: 'text', label: 'Tea & cake\n007' },
    { kind: 'button', label: 'Pay', testID: 'pay', touchAt: { x: 100, y: 125 } },
    { kind: 'input', label: 'Coupon', value: '', focused: true },
    { kind: 'switch', testID: 'wrap', checked: true },
    { label: 'Banner' },
    { label: 'Under', blockedBy: 'button "Banner"' },
  ]);
  Object.assign(stub.answers, {
    uiautomator: { stderr: 'ERROR: could not get idle state.\n' },
    cat: { code: 1, stderr: 'No such file' },
  });
  await expect(android.device.accessibility.read(call)).rejects.toMatchObject({
    code: 'no_accessibility',
    hint: expect.stringContaining('OCR'),
  });
  expect(new Set(stub.calls('rm').map(String)).size).toBe(2);
});

test.for([
  ['InsetsSource type=ITYPE_STATUS_BAR', 'InsetsSource type=ITYPE_NAVIGATION_BAR', 'InsetsSource type=ITYPE_IME'],
  ['InsetsSource id=1a type=statusBars', 'InsetsSource id=2b type=navigationBars', 'InsetsSource id=3 type=ime'],
])('bars, keyboard and focus are read from %s', ([status, navigation, ime]) => {
  const dump = (isUp) =>
    [
      `${status} frame=[0,0][1200,90] visible=true`,
      `${navigation} frame=[0,2880][1200,3000] visible=true`,
      `${ime} frame=[0,1800][1200,3000] visibleFrame=[0,1800][1200,3000] visible=${isUp}`,
      'mCurrentFocus=null',
      'mFocusedApp=ActivityRecord{a6 u0 com.example.shop/.MainActivity t285}',
      'mCurrentFocus=Window{5e u0 PopupWindow:1f}',
    ].join('\n');
  const display = { sizePx: { width: 1200, height: 3000 }, pixelsPerPoint: 3 };
  expect(parseSystemUi(dump(true), display)).toEqual({
    foreground: 'com.example.shop',
    insets: { top: 30, right: 0, bottom: 40, left: 0 },
    keyboard: { x: 0, y: 600, width: 400, height: 400 },
  });
  expect(parseSystemUi(dump(false), display).keyboard).toBeUndefined();
});

test("an emulator's fingers land on the unturned panel, and are lifted whatever happens", async () => {
  await using android = await startAndroid({ USB1: stubDevice() });
  await expect(android.mcp.call('pinch')).rejects.toMatchObject({
    code: 'unsupported',
    hint: expect.stringContaining('emulator'),
  });
  await using grpc = await startEmulatorGrpc(android.home, 5556);
  const stub = stubDevice({ answers: { 'dumpsys window displays': 'mCurrentRotation=ROTATION_90' } });
  android.server.set('emulator-5556', stub);
  await android.mcp.call('list_devices');
  const { multiTouch } = android.engine.services.devices.get('emulator-5556');
  using call = new Call(30_000);
  await multiTouch.perform(PINCH, 50, call);
  expect(grpc.events[0]).toEqual([
    { x: 900, y: 300, identifier: 0, pressure: 1024 },
    { x: 900, y: 600, identifier: 1, pressure: 1024 },
  ]);
  expect(grpc.events.at(-1)).toEqual([
    { x: 900, y: 150, identifier: 0, pressure: 0 },
    { x: 900, y: 750, identifier: 1, pressure: 0 },
  ]);

  for (const interrupt of [() => true, () => call.cancel(new ToolError('cancelled', 'cancelled', { hint: '' }))]) {
    grpc.events.length = 0;
    grpc.refuses = (count) => count === 3 && Boolean(interrupt());
    await expect(multiTouch.perform(PINCH, 50, call)).rejects.toThrow(/unavailable|cancelled/);
    await expect
      .poll(() => grpc.events.map(([first, second]) => first.pressure + second.pressure))
      .toEqual([2048, 2048, 2048, 0]);
  }
});

test("the native log is asked for in the device's time, and stamped in ours", async () => {
  const HOUR = 3600;
  const now = () => Date.now() / 1000;
  const stub = stubDevice({
    answers: {
      date: () => `${now() + HOUR}\n`,
      pidof: '41 42\n',
      logcat: () => `  ${(now() + HOUR).toFixed(3)}    41    41 E Shop: boom\n`,
    },
  });
  await using android = await startAndroid({ USB1: stub });
  using call = new Call(30_000);
  const { text, pids } = await android.device.nativeLog.read(
    { sinceMs: Date.now() - HOUR * 2000, appId: 'com.example.shop' },
    call,
  );
  const hoursFromNow = (seconds) => Math.round((Number.parseFloat(seconds) - now()) / HOUR) + 0;
  expect([pids, hoursFromNow(stub.calls('logcat')[0].at(-1)), hoursFromNow(text)]).toEqual([[41, 42], -1, 0]);
});

test('a window dump is read from its live part, and from the display that takes the touches', async () => {
  const display = (id, rotation, focus, ...sources) => [
    `  Display: mDisplayId=${id} (organized)`,
    `  mCurrentFocus=Window{1 u0 ${focus}/.Main}`,
    `    mRotation=${rotation} mDeferredRotationPauseCount=0`,
    ...sources.map(([type, frame]) => `      InsetsSource id=1 type=${type} frame=${frame} visible=true`),
  ];
  const displays = 'WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)';
  const dump = [
    'WINDOW MANAGER LAST ANR (dumpsys window lastanr)',
    '  Last ANR continued',
    displays,
    ...display(0, 1, 'com.example.frozen', ['statusBars', '[0,0][3000,700]'], ['ime', '[0,500][3000,1200]']),
    'WINDOW MANAGER POLICY STATE (dumpsys window policy)',
    displays,
    ...display(0, 0, 'com.example.shop', ['statusBars', '[0,0][1200,90]']),
    ...display(2, 0, 'com.example.cast', ['ime', '[0,400][900,800]']),
    'WINDOW MANAGER WINDOWS (dumpsys window windows)',
  ];
  await using android = await startAndroid({ USB1: stubDevice({ answers: { 'dumpsys window': dump.join('\n') } }) });
  using call = new Call(30_000);
  expect(await android.device.systemUi(call)).toEqual({
    foreground: 'com.example.shop',
    insets: { top: 30, right: 0, bottom: 0, left: 0 },
  });
  expect((await android.device.display(call)).sizePx).toEqual({ width: 1200, height: 3000 });
});

test('a number is a digit to press_key, and a key code to android_key_event', async () => {
  const stub = stubDevice({ answers: { screencap: await markedScreen(1200, 3000).png().toBuffer() } });
  await using android = await startAndroid({ USB1: stub });
  const { mcp } = android;
  expect(await mcp.call('press_key', { key: '4' })).toMatch(/^pressed 4/);
  expect(await mcp.call('android_key_event', { key: '4' })).toMatch(/^pressed BACK/);
  expect(await mcp.call('android_key_event', { key: '220' })).toMatch(/^pressed code:220/);
  await expect(mcp.call('press_key', { key: '66' })).rejects.toMatchObject({
    code: 'unknown_key',
    hint: expect.stringMatching(/input_text.*code:66/),
  });
  await mcp.call('press_key', { key: '@' });
  expect(stub.calls('input').map(String)).toEqual(['keyevent,11', 'keyevent,4', 'keyevent,220', 'text,@']);
});
