import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { Call } from '../../main/base/call.ts';
import { runCli } from '../support/cli.ts';
import { isolatedEnv } from '../support/engine.ts';
import { axNode, bareEnv, imageOf, markedScreen, OFF_UDID, startMac, UDID } from './stand-ins.ts';

const LANDSCAPE = [axNode('Application', 'Shop', [0, 0, 1000, 400])];

test('simulators are listed, booted and shut down', async () => {
  await using mac = await startMac();
  const { mcp, listed } = mac;
  expect(listed).toContain(`${UDID}  iPhone 16  iOS 18.6 simulator  ready`);
  expect(listed).toContain(`off, iOS 18.6 simulators: iPad Air ${OFF_UDID}`);
  expect(listed).not.toMatch(/Apple TV|iPhone 14/);
  await expect(mcp.call('ios_launch_app', { bundleId: 'com.example.shop', udid: OFF_UDID })).rejects.toMatchObject({
    code: 'device_not_ready',
    hint: expect.stringContaining('boot'),
  });
  expect(await mcp.call('ios_boot_simulator', { udid: OFF_UDID })).toBe(`booted iPad Air (${OFF_UDID})`);
  expect(mac.state.window).toBe('Simulator');
  expect(await mcp.call('ios_boot_simulator', { udid: OFF_UDID })).toContain('running already');
  await expect(mcp.call('ios_launch_app', { bundleId: 'com.example.shop' })).rejects.toMatchObject({
    code: 'ambiguous_device',
  });
  await mcp.call('ios_button', { button: 'LOCK', udid: OFF_UDID });
  expect(mac.ran(/^axe button/)).toEqual([`axe button lock --udid ${OFF_UDID}`]);
  const outputPath = mac.file('pictures/ipad.png');
  expect(await mcp.call('ios_screenshot', { device: 'iPad', outputPath })).toMatch(/^i\d+ iPad Air/);
  const { data, info } = await sharp(readFileSync(outputPath)).raw().toBuffer({ resolveWithObject: true });
  // JPEG would not keep the red exact.
  expect([info.width, info.height, ...data.subarray(0, 3)]).toEqual([800, 2000, 255, 0, 0]);
  expect(await mcp.call('manage_device', { action: 'shutdown', device: 'ipad' })).toBe('shut down iPad Air');
  expect(await mcp.call('get_apps')).not.toContain('iPad');
  expect(mac.ran(/launch/)).toEqual([]);
});

test('apps and settings of a simulator', async () => {
  await using mac = await startMac();
  const { mcp } = mac;
  const bundleId = 'com.example.shop';
  const manage = (action, more = {}) => mcp.call('manage_device', { action, appId: bundleId, ...more });
  expect(await manage('list_packages')).toMatch(
    /^1 package on iPhone 16 \(and 1 system package.*\ncom\.example\.shop$/,
  );
  expect(await mcp.call('ios_launch_app', { bundleId })).toBe('launched com.example.shop on iPhone 16');
  expect(await mcp.call('ios_terminate_app', { bundleId })).toMatch(/^terminated/);
  expect(await mcp.call('ios_terminate_app', { bundleId })).toContain('it was not running');
  for (const tool of ['ios_launch_app', 'ios_terminate_app'])
    await expect(mcp.call(tool, { bundleId: 'com.example.shpo' })).rejects.toMatchObject({
      code: 'not_installed',
      hint: expect.stringContaining(bundleId),
    });

  const url = "demo://find?q=l'eau&n=$(echo MARK)";
  await expect(mcp.call('ios_open_url', { url, udid: OFF_UDID })).rejects.toMatchObject({ code: 'device_not_ready' });
  await mcp.call('ios_open_url', { url, udid: UDID });
  await expect(mcp.call('ios_open_url', { url: 'other://x' })).rejects.toMatchObject({
    hint: expect.stringContaining('No installed app'),
  });
  await manage('appearance', { value: 'Dark' });
  await manage('grant', { value: 'photos' });
  await manage('location', { value: '-33.86, 151.2' });
  await manage('clear_data');
  await manage('install', { path: mac.file('Shop.app') });
  await manage('uninstall');
  expect(mac.ran(/ (openurl demo|ui|privacy|location|uninstall)/)).toEqual([
    `xcrun simctl openurl ${url}`,
    'xcrun simctl ui appearance dark',
    'xcrun simctl privacy grant photos com.example.shop',
    'xcrun simctl location set -33.86,151.2',
    'xcrun simctl uninstall com.example.shop',
    'xcrun simctl uninstall com.example.shop',
  ]);
  expect(mac.ran(/simctl install .*Shop\.app$/)).toHaveLength(2);
  await expect(manage('grant', { value: 'camera' })).rejects.toMatchObject({ hint: expect.stringContaining('prompt') });
  await expect(manage('install', { path: mac.file('bin/axe') })).rejects.toMatchObject({ code: 'bad_arguments' });
  await expect(manage('rotate', { value: 'landscape' })).rejects.toMatchObject({ code: 'unsupported' });
  await expect(manage('dev_menu')).rejects.toMatchObject({ code: 'no_effect' });
  expect(mac.ran(/SimulatorShake/)).toHaveLength(1);
});

test('AXe reads the screen, and gets points where tools take screenshot pixels', async () => {
  const children = [
    axNode('Button', 'Pay', [150, 800, 100, 50], { AXUniqueId: 'pay' }),
    axNode('Switch', 'Gift wrap', [10, 100, 50, 30], { AXValue: '1' }),
    axNode('SecureTextField', 'Password', [10, 200, 300, 40]),
    axNode('StaticText', 'アカウント', [10, 50, 100, 20]),
  ];
  await using mac = await startMac({ tree: [axNode('Application', 'Shop', [0, 0, 400, 1000], { children })] });
  const { mcp, device } = mac;
  expect(await imageOf(await mcp.raw('ios_screenshot'))).toMatchObject({ width: 800, height: 2000, isUpright: true });
  const screen = await mcp.call('get_screen_state');
  expect(screen).toMatch(
    /text "アカウント"[^]*switch "Gift wrap" on[^]*input "Password"[^]*button "Pay" #pay \(400,1650\)/,
  );
  await mcp.call('tap', { x: 400, y: 900, verify: false });
  await mcp.call('tap', { testID: 'pay', duration: 800, verify: false });
  await mcp.call('ios_button', { button: 'SIDE_BUTTON', duration: 2 });
  await mcp.call('swipe', {
    startX: 400,
    startY: 1400,
    endX: 400,
    endY: 600,
    durationMs: 250,
    delta: 10,
    verify: false,
  });
  using call = new Call(60_000);
  await device.keyboard.erase(2, call);
  await device.keyboard.type('--help $x', call);
  await device.keys.press('enter', call);
  expect(mac.ran(/^axe (?!describe|tap --help|--)/)).toEqual([
    'axe tap -x 200 -y 450 --tap-style physical',
    'axe touch -x 200 -y 825 --down --up --delay 0.8',
    'axe button side-button --duration 2',
    'axe swipe --start-x 200 --start-y 700 --end-x 200 --end-y 300 --duration 0.25 --delta 10',
    'axe key-combo --modifiers 227 --key 81',
    'axe key-sequence --keycodes 42,42 --delay 0.01',
    'axe type --stdin',
    'axe key 40',
  ]);
  expect(mac.calls.find(({ stdin }) => stdin).stdin).toBe('--help $x');
  await expect(mcp.call('press_key', { key: 'BACK' })).rejects.toMatchObject({
    code: 'unknown_key',
    hint: expect.stringContaining('SIRI'),
  });
  await expect(mcp.call('dismiss_keyboard')).rejects.toThrow('cannot say whether its keyboard is up');
});

test.for(['axe', 'idb'])('with %s, each tool starts a fixed number of programs', async (program) => {
  let count = 0;
  const tree = () => [
    axNode('Application', 'Shop', [0, 0, 400, 1000], {
      children: [axNode('Button', `Count ${count++}`, [0, 99, 99, 40])],
    }),
  ];
  await using mac = await startMac({ programs: [program], tree: tree() });
  mac.set({ onCall: (line) => / (tap|swipe|key) (?!--help)/.test(line) && mac.set({ tree: tree() }) });
  const trips = async (tool, args = {}) => {
    mac.calls.length = 0;
    await mac.mcp.call(tool, args);
    // A settled screen is read twice, unless the first read took a second.
    return mac
      .ran(/^(?!.*(simctl list|--help|-version))/)
      .map((line) => (line.includes('describe') ? 'tree' : line.includes('screenshot') ? 'picture' : 'input'))
      .join(' ')
      .replace('tree tree', 'tree');
  };
  expect(await trips('screenshot')).toMatch(/^(tree picture|picture tree)$/);
  expect(await trips('get_screen_state')).toBe('tree');
  expect(await trips('wait_for', { text: 'Count' })).toBe('tree');
  for (const [tool, args] of [['tap', { text: 'Count' }], ['swipe'], ['press_key', { key: 'TAB' }]])
    expect(await trips(tool, args)).toBe('tree picture picture input tree picture');
  expect(await trips('tap', { x: 5, y: 5, verify: false })).toBe('input');
});

test('a turned simulator gives an upright picture in both landscapes, or a refusal', async () => {
  await using mac = await startMac({ tree: LANDSCAPE });
  const picture = await markedScreen(3000, 1200).png().toBuffer();
  await expect(mac.mcp.call('screenshot')).rejects.toMatchObject({ code: 'unknown_orientation' });
  for (const [orientation, degrees] of [
    [3, 90],
    [4, 270],
    [3, 0],
  ]) {
    mac.set({ orientation, screen: await sharp(picture).rotate(degrees).toBuffer() });
    expect(await imageOf(await mac.mcp.raw('screenshot'))).toMatchObject({ width: 2000, height: 800, isUpright: true });
  }
  await mac.mcp.call('tap', { x: 1900, y: 100, verify: false });
  expect(mac.ran(/^axe tap -x/)).toEqual(['axe tap -x 950 -y 50 --tap-style physical']);
});

test.for([{ programs: ['axe'], axe: '1.6.0' }, { programs: ['idb'] }])(
  '$programs that cannot follow rotation sends no touch in landscape',
  async (options) => {
    await using mac = await startMac({ ...options, tree: LANDSCAPE });
    await expect(mac.mcp.call('tap', { x: 100, y: 100, verify: false })).rejects.toMatchObject({
      code: 'unknown_orientation',
    });
    expect(mac.ran(/ tap (?!--help)/)).toEqual([]);
  },
);

test('without a helper only input is off, and installing idb needs no restart', async () => {
  await using mac = await startMac({ programs: [] });
  const { mcp } = mac;
  expect(mac.listed).toContain('brew install cameroncooke/axe/axe');
  expect(await imageOf(await mcp.raw('screenshot'))).toMatchObject({ width: 800, height: 2000 });
  await expect(mcp.call('tap', { x: 400, y: 900 })).rejects.toMatchObject({
    code: 'unsupported',
    hint: expect.stringContaining('brew install'),
  });
  await expect(mcp.call('pinch')).rejects.toMatchObject({ hint: expect.stringContaining('idb') });

  mac.install('idb');
  await mcp.call('list_devices');
  await mcp.call('tap', { x: 400, y: 900, verify: false });
  await mcp.call('pinch', { scale: 2, x: 400, y: 1000, durationMs: 250, device: UDID, verify: false });
  await expect(mcp.call('pinch', { angle: 90, verify: false })).rejects.toMatchObject({ code: 'unsupported' });
  using call = new Call(60_000);
  await mac.engine.services.devices.get(UDID).keyboard.type('-x', call);
  expect(mac.ran(/^idb ui (tap|pinch|text)/)).toEqual([
    'idb ui tap 200 450',
    expect.stringMatching(/^idb ui pinch 200 500 2\.000 --duration 0\.25 --radius \d+$/),
    'idb ui text -- -x',
  ]);
});

test("the native log is narrowed to the app's executable, and a mark is not found in the echoed predicate", async () => {
  const log = [{ eventMessage: 'low memory', processID: 4321, processImagePath: '/Containers/Shop.app/Shop' }];
  await using mac = await startMac({
    devices: { 'iOS 18.6': [{ udid: UDID, name: 'iPhone 16', state: 'Booted', log }] },
  });
  using call = new Call(60_000);
  const sinceMs = new Date(2026, 0, 5, 9, 30).getTime();
  expect(await mac.device.nativeLog.read({ sinceMs, appId: 'com.example.shop' }, call)).toEqual({
    text: expect.stringContaining('low memory'),
    pids: [4321],
  });
  expect(mac.ran(/log show/)[0]).toContain('--start 2026-01-05 09:30:00 --predicate process == "Shop"');
  expect([await mac.device.hasLogged('low memory', call), await mac.device.hasLogged('mark', call)]).toEqual([
    true,
    false,
  ]);
});

const usbPhone = (Identifier, DeviceName, ProductVersion) => ({
  Identifier,
  DeviceName,
  ProductVersion,
  DeviceClass: 'iPhone',
  ConnectionType: 'USB',
});
const corePhone = (udid, name, tunnelState) => ({
  identifier: 'not-the-udid',
  hardwareProperties: { udid, platform: 'iOS', deviceType: 'iPhone' },
  deviceProperties: { name, osVersionNumber: '18.1' },
  connectionProperties: { tunnelState },
});

test('a physical phone does what its system allows', async () => {
  await using mac = await startMac({
    devices: {},
    usbDevices: [usbPhone('NEW', 'Work phone', '18.1'), usbPhone('OLD', 'Old phone', '15.8')],
    coreDevices: [corePhone('NEW', 'Work phone', 'connected'), corePhone('AWAY', 'Lent phone', 'unavailable')],
  });
  const { mcp, listed } = mac;
  expect(listed).toMatch(/^NEW {2}Work phone {2}iOS 18.1 physical {2}ready.*taps.*\nOLD .*Screenshots and apps only/);
  expect(listed).not.toContain('Lent');
  expect(await imageOf(await mcp.raw('ios_screenshot', { udid: 'Old phone' }))).toMatchObject({
    width: 800,
    height: 2000,
  });
  await expect(mcp.call('tap', { device: 'OLD', x: 1, y: 1 })).rejects.toThrow('iOS 15.8 takes no input');
  await mcp.call('tap', { device: 'NEW', x: 400, y: 500, verify: false });
  await expect(mcp.call('tap', { device: 'NEW', x: 1, y: 1, duration: 800, verify: false })).rejects.toThrow(
    'cannot hold',
  );
  await mcp.call('swipe', { device: 'NEW', startX: 400, startY: 1000, endX: 400, endY: 500, verify: false });
  await mcp.call('ios_button', { udid: 'NEW', button: 'HOME' });
  for (const udid of ['NEW', 'OLD']) {
    await mcp.call('manage_device', { action: 'install', device: udid, path: mac.file('Shop.app') });
    await mcp.call('manage_device', { action: 'uninstall', device: udid, appId: 'com.example.shop' });
    await mcp.call('ios_launch_app', { udid, bundleId: 'com.example.shop' });
    expect(await mcp.call('ios_terminate_app', { udid, bundleId: 'com.example.shop' })).toMatch(/^terminated/);
  }
  await mcp.call('manage_device', { action: 'open_url', device: 'NEW', url: 'demo://cart', appId: 'com.example.shop' });
  expect(mac.ran(/ (tap|drag|button|terminate|kill|--payload-url) /)).toEqual([
    'pymobiledevice3 developer core-device universal-hid-service tap --udid NEW -- 32768 16384',
    'pymobiledevice3 developer core-device universal-hid-service drag --udid NEW -- 32768 32768 32768 16384',
    'pymobiledevice3 developer core-device hid button home press --udid NEW',
    expect.stringMatching(/process terminate .* --device NEW --pid 701$/),
    'pymobiledevice3 developer dvt kill 512 --udid OLD',
    expect.stringMatching(/--device NEW --payload-url demo:\/\/cart com.example.shop$/),
  ]);
  expect(mac.ran(/ (un)?install /)).toHaveLength(4);
  mac.set({ lacksDiskImage: true });
  await expect(mcp.call('screenshot', { device: 'OLD' })).rejects.toMatchObject({
    hint: expect.stringContaining('auto-mount'),
  });
  mac.set({ usbDevices: [], coreDevices: [] });
  expect(await mcp.call('list_devices')).toContain('No device was found');
});

test('a Mac without Xcode is told how to get it, and its phones still work', async () => {
  await using mac = await startMac({ lacksXcode: true, usbDevices: [usbPhone('OLD', 'Old phone', '15.8')] });
  expect(mac.listed).toMatch(/Old phone[^]*xcode-select/);
});

const tapAt = (mcp, more = {}) => mcp.call('tap', { x: 400, y: 900, verify: false, ...more });

test.for(['axe', 'idb'])('%s swipes in small steps, however short the swipe', async (program) => {
  await using mac = await startMac({ programs: [program] });
  for (const [points, delta] of [[90], [8], [30, 500]]) {
    await mac.mcp.call('swipe', { startX: 400, startY: 900, endX: 400, endY: 900 + 2 * points, delta, verify: false });
    const path = mac.state.gestures.pop().map(([, y]) => y - 450);
    expect(path.length).toBeGreaterThan(2);
    expect(path[1]).toBeLessThanOrEqual(delta ?? 10);
    expect(path.at(-1)).toBeCloseTo(points);
  }
});

test.for([
  [{ programs: ['axe'] }, 'axe batch'],
  [{ programs: ['axe'], axe: '1.6.0' }, 'axe batch'],
  [{ programs: ['axe', 'idb'] }, 'idb ui multi-tap'],
  [{ programs: ['axe', 'idb'], tree: LANDSCAPE }, 'axe batch'],
])('the taps of a double tap come from one process: %j', async ([options, command]) => {
  await using mac = await startMac(options);
  await tapAt(mac.mcp, { y: 100, count: 2 });
  expect(mac.state.gestures).toEqual([Array(2).fill([200, 50])]);
  expect(mac.ran(new RegExp(`^${command as string}`))).toHaveLength(1);
});

test('a helper that cannot make a double tap is not asked for two slow ones', async () => {
  await using mac = await startMac({ programs: ['axe', 'idb'], axe: '1.4.0', isOldIdb: true });
  await expect(tapAt(mac.mcp, { count: 2 })).rejects.toMatchObject({ code: 'unsupported' });
  expect(mac.state.gestures).toEqual([]);
});

test('under Xcode 27 a helper that would drop the input is named, and is not used for it', async () => {
  await using mac = await startMac({
    programs: ['axe', 'idb'],
    xcode: '27.0',
    axe: '1.7.1',
    companionBuilt: 'Aug 12 2022',
  });
  const { mcp, state } = mac;
  await expect(tapAt(mcp)).rejects.toMatchObject({
    code: 'unsupported',
    hint: expect.stringContaining('brew upgrade'),
  });
  await expect(mcp.call('pinch')).rejects.toMatchObject({ code: 'unsupported' });
  expect(mac.listed).toMatch(/No touch or typing.*AXe 1\.7\.1.*Xcode 27/);
  expect(await mcp.call('get_screen_state')).toContain('describes nothing');
  const { stdout } = await runCli(['doctor'], isolatedEnv(mac.engine.home, bareEnv(mac.file(''))));
  expect(stdout).toMatch(/^warning +axe: AXe 1\.7\.1 .*Xcode 27[^]*^warning +idb: .*2022[^]*facebook\/fb\/idb`/m);

  state.companionBuilt = 'Sep 2 2026';
  await mcp.call('list_devices');
  await tapAt(mcp);
  expect([state.gestures.length, mac.ran(/ tap (?!--help)/)]).toEqual([1, ['idb ui tap 200 450']]);
  await mcp.call('ios_boot_simulator', { udid: OFF_UDID });
  expect(state.window).toBe('Device Hub');
});

test('the tree of a simulator that has just booted is waited for, and a placeholder is not taken for text', async () => {
  const children = [
    axNode('SecureTextField', null, [10, 100, 300, 40], { AXValue: 'Password' }),
    axNode('TextField', 'Email', [10, 200, 300, 40], { AXValue: 'Email' }),
    axNode('TextField', null, [10, 300, 300, 40], { AXValue: 'Search' }),
  ];
  await using mac = await startMac({
    tree: [axNode('Application', 'Shop', [0, 0, 400, 1000], { children })],
    emptyReads: 3,
  });
  expect(await mac.mcp.call('get_screen_state')).toMatch(
    /input "Password".* empty[^]*input "Email" empty[^]*= "Search"[^]*note .*placeholder/,
  );
  await mac.mcp.call('press_key', { key: '4' });
  expect(mac.ran(/^axe key/)).toEqual(['axe key 33']);
});

test("a phone is found in Xcode 27's format, and a simulator there is not taken for one", async () => {
  const entry = (udid, hardware, state) => ({
    properties: {
      hardware: { udid, deviceType: 'iPhone', ...hardware },
      software: { osVersionNumber: { stringValue: '27.0' } },
      state: { name: `Phone ${udid}` },
      connection: { state },
    },
  });
  const coreDevices = [
    entry('A', { platform: 'iOS', reality: 'physical' }, 'connected'),
    entry('B', { osPlatform: 'iOS', fidelity: 'physical' }, 'disconnected'),
    entry('C', { platform: 'iOS', reality: 'physical' }, 'unavailable'),
    entry('D', { osPlatform: 'iOS', fidelity: 'simulated' }, 'connected'),
  ];
  await using mac = await startMac({ devices: {}, coreDevices });
  expect(mac.listed.match(/Phone \w +iOS [\d.]+/g)).toEqual(['Phone A  iOS 27.0', 'Phone B  iOS 27.0']);
});
