import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { freePort } from '../../main/base/ports.ts';
import { stubDevice } from '../stand-ins/adb-server.ts';
import { startEngine } from '../support/engine.ts';
import { startFakeMetro } from '../support/fake-metro.ts';
import { scratchFolder } from '../support/scratch.ts';
import { bareEnv, markedScreen, startAndroid, writeProgram } from './stand-ins.ts';

const appId = 'com.example.shop';
const ADB = 'Android/Sdk/platform-tools/adb';
const EMULATOR = 'Android/Sdk/emulator/emulator';
const RECORD = 'echo "$@" >> "$HOME/calls"';
const recorded = (home) => (existsSync(path.join(home, 'calls')) ? readFileSync(path.join(home, 'calls'), 'utf8') : '');

test('every state is listed with its remedy, and only a ready device is driven', async () => {
  const booting = stubDevice({ answers: { 'wm size': "Can't find service: window", 'wm density': '' } });
  await using android = await startAndroid({
    READY: stubDevice(),
    ASKING: stubDevice({ state: 'unauthorized' }),
    ASLEEP: stubDevice({ state: 'offline' }),
    LOCKED: stubDevice({ state: 'no permissions (missing udev rules?); see [the docs]' }),
    'emulator-5554': booting,
  });
  const { mcp, server } = android;
  expect((await mcp.call('list_devices')).split('\n').slice(0, 5)).toEqual([
    'READY  Stub Phone  Android 15 physical  ready',
    expect.stringMatching(/^ASKING .* unauthorized .*accept the USB debugging prompt/),
    expect.stringMatching(/^ASLEEP .* offline .*replug/),
    expect.stringMatching(/^LOCKED .* no permissions {2}Add a udev rule/),
    expect.stringMatching(/^emulator-5554 .* starting/),
  ]);
  await expect(mcp.call('android_list_packages', { deviceId: 'ASKING' })).rejects.toMatchObject({
    code: 'device_not_ready',
    hint: expect.stringContaining('prompt'),
  });
  await expect(mcp.call('ios_launch_app', { bundleId: appId })).rejects.toMatchObject({ code: 'no_device' });

  booting.answers = stubDevice().answers;
  server.set('ASKING', stubDevice());
  server.set('READY');
  await expect
    .poll(() =>
      android.engine.services.devices
        .list()
        .map(({ id }) => id)
        .sort(),
    )
    .toEqual(['ASKING', 'emulator-5554']);
  await expect(mcp.call('android_list_packages', { deviceId: 'READY' })).rejects.toMatchObject({
    code: 'unknown_device',
  });
  await expect(mcp.call('manage_device', { action: 'clear_data', appId })).rejects.toMatchObject({
    code: 'ambiguous_device',
  });
});

test('an alias acts on the device that it names', async () => {
  const answers = {
    'cmd package resolve-activity': 'priority=0\ncom.example.shop/.Main\n',
    screencap: await markedScreen(1200, 3000).png().toBuffer(),
  };
  const [left, right] = [stubDevice({ answers }), stubDevice({ answers })];
  await using android = await startAndroid({ LEFT: left, RIGHT: right });
  await android.mcp.call('android_launch_app', { packageName: appId, deviceId: 'RIGHT' });
  expect([left.calls('am'), right.calls('am')]).toEqual([[], [['start', '-W', '-n', 'com.example.shop/.Main']]]);
  for (const activityName of ['.Pay', 'Pay', 'com.example.shop/.Pay', 'org.kit.Pay$Inner'])
    await android.mcp.call('android_launch_app', { packageName: appId, activityName, deviceId: 'LEFT' });
  expect(left.calls('am').map((words) => words.at(-1))).toEqual(
    ['.Pay', '.Pay', '.Pay', 'org.kit.Pay$Inner'].map((activity) => `${appId}/${activity}`),
  );

  await android.mcp.call('android_key_event', { key: 'BACK', deviceId: 'LEFT' });
  await android.mcp.call('android_long_press', { x: 2, y: 4, durationMs: 650, deviceId: 'RIGHT' });
  expect([left.calls('input'), right.calls('input')]).toEqual([
    [['keyevent', '4']],
    [['swipe', '3', '6', '3', '6', '650']],
  ]);
  right.answers['pm uninstall'] = 'Success\n';
  await android.mcp.call('manage_device', { action: 'uninstall', appId, device: 'RIGHT' });
  await android.mcp.call('manage_device', { action: 'location', value: '52.52,13.405', device: 'RIGHT' });
  expect([right.calls('pm').at(-1), right.calls('cmd').at(-1).slice(2)]).toEqual([
    ['uninstall', appId],
    ['set-test-provider-location', 'gps', '--location', '52.52,13.405'],
  ]);
});

test('a link reaches `am` as one unchanged argument', async () => {
  const stub = stubDevice();
  await using android = await startAndroid({ USB1: stub });
  const urls = ["demo://find?q=l'eau&n=$(echo MARK)", 'demo://a b;pm clear x`echo MARK`"\\*', 'demo://東京\n#$HOME'];
  for (const url of urls) await android.mcp.call('manage_device', { action: 'open_url', url });
  expect(stub.calls('am')).toEqual(urls.map((url) => ['start', '-W', '-a', 'android.intent.action.VIEW', '-d', url]));
  expect(stub.calls('pm')).toEqual([]);
  stub.answers['am start'] = 'Starting: Intent { }\nError: Activity not started, unable to resolve Intent';
  await expect(android.mcp.call('manage_device', { action: 'open_url', url: 'other://x' })).rejects.toMatchObject({
    hint: expect.stringContaining('scheme'),
  });
});

test('bad arguments send nothing', async () => {
  const stub = stubDevice();
  await using android = await startAndroid({ USB1: stub });
  stub.ran.length = 0;
  for (const args of [
    { action: 'launch' },
    { action: 'uninstall', appId: '--user 0' },
    { action: 'open_url', url: 'cart' },
    { action: 'open_url', url: 'demo://a/\0b' },
    { action: 'install', path: path.join(android.home, 'missing.apk') },
    { action: 'install', path: android.home },
    { action: 'location', value: '52,5,13,4' },
    { action: 'location', value: '151.2,-33.8' },
    { action: 'appearance', value: 'dim' },
    { action: 'reverse_port', value: '70000' },
  ])
    await expect(android.mcp.call('manage_device', args), JSON.stringify(args)).rejects.toMatchObject({
      code: 'bad_arguments',
    });
  expect(stub.ran).toEqual([]);
});

test('a failure that exits with 0 is still a failure', async () => {
  const stub = stubDevice({
    answers: {
      'am start': 'Starting: Intent { }\nError type 3\nError: Activity class {x} does not exist.',
      'pm clear': 'Failed',
      pidof: '41',
      'cmd uimode': 'Night mode: no',
      'dumpsys package': 'android.permission.RECORD_AUDIO: granted=true',
    },
  });
  await using android = await startAndroid({ USB1: stub });
  const manage = (action, value?) => android.mcp.call('manage_device', { action, appId, value });
  await expect(android.mcp.call('android_launch_app', { packageName: appId, activityName: 'Gone' })).rejects.toThrow(
    'does not exist',
  );
  expect(stub.calls('am')).toEqual([['start', '-W', '-n', 'com.example.shop/.Gone']]);
  await expect(manage('launch')).rejects.toThrow('did not start');
  await expect(manage('clear_data')).rejects.toThrow('Failed');
  await expect(manage('terminate')).rejects.toThrow('still running');
  await expect(manage('appearance', 'dark')).rejects.toThrow('did not turn dark');
  await expect(manage('grant', 'camera')).rejects.toMatchObject({ hint: expect.stringContaining('manifest') });
  await expect(manage('rotate', 'landscape')).rejects.toMatchObject({ code: 'not_rotated' });
  expect(await manage('grant', 'Microphone')).toBe('granted android.permission.RECORD_AUDIO for com.example.shop');
  expect(await android.mcp.call('android_list_packages', { filter: 'SETT' })).toMatch(/\ncom.android.settings$/);
});

test('an APK is streamed whole, and a refusal names its remedy', async () => {
  const apk = randomBytes(300_000);
  const install = async (words, socket) => {
    let received = Buffer.alloc(0);
    for await (const chunk of socket.iterator({ destroyOnReturn: false })) {
      received = Buffer.concat([received, chunk]);
      if (received.length >= Number(words.at(-1))) break;
    }
    return received.equals(apk) ? 'Success\n' : 'Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE: signatures do not match]';
  };
  await using android = await startAndroid({
    USB1: stubDevice({ answers: { 'cmd package install -r -t -S': install } }),
  });
  const file = path.join(android.home, "shop's debug.apk");
  writeFileSync(file, apk);
  expect(await android.mcp.call('manage_device', { action: 'install', path: file })).toBe(
    "installed shop's debug.apk on Stub Phone",
  );
  writeFileSync(file, 'another');
  await expect(android.mcp.call('manage_device', { action: 'install', path: file })).rejects.toMatchObject({
    hint: expect.stringContaining('signature'),
  });
});

test("Metro's port is reversed on the devices that are there and on those that come", async () => {
  const [early, late] = [stubDevice(), stubDevice()];
  await using android = await startAndroid({ EARLY: early });
  await using metro = await startFakeMetro();
  await expect(android.mcp.call('connect_app', { port: metro.port })).rejects.toMatchObject({ code: 'no_app' });
  android.server.set('LATE', late);
  for (const { services } of [early, late])
    await expect.poll(() => services).toContain(`reverse:forward:norebind:tcp:${metro.port};tcp:${metro.port}`);

  const port = await freePort();
  const url = `exp+shop://expo-development-client/?url=${encodeURIComponent(`http://localhost:${port}`)}`;
  await android.mcp.call('manage_device', { action: 'open_url', device: 'LATE', url });
  expect(late.services.slice(-2)).toEqual([
    `reverse:forward:norebind:tcp:${port};tcp:${port}`,
    expect.stringContaining('am start'),
  ]);
});

test('an emulator is booted, placed and shut down through the programs of the SDK folder', async () => {
  const emulator = `case "$*" in -list-avds) printf 'INFO    | Storing crashdata\\nPixel_8\\nBroken\\n';; *Broken*) echo 'PANIC: Missing system image'; exit 1;; *) ${RECORD}; while [ -d "$HOME" ]; do /bin/sleep 1; done;; esac`;
  await using android = await startAndroid({}, { [EMULATOR]: emulator, [ADB]: `${RECORD}; echo OK` });
  const { mcp, server, home } = android;
  expect(await mcp.call('list_devices')).toContain('off, android emulators: Pixel_8, Broken');
  await expect(mcp.call('manage_device', { action: 'boot', device: 'Broken' })).rejects.toThrow(
    'PANIC: Missing system image',
  );

  writeProgram(path.join(home, EMULATOR), emulator.replace('Broken', 'Tablet\\nBroken'));
  expect(await mcp.call('list_devices')).not.toContain('Tablet');
  expect(await mcp.call('list_devices', { refresh: true })).toContain('Tablet');

  const booting = mcp.call('manage_device', { action: 'boot', device: 'pixel 8' });
  await expect.poll(() => recorded(home)).toContain('-avd Pixel_8');
  let asked = 0;
  server.set(
    'emulator-5554',
    stubDevice({
      answers: {
        'getprop ro.boot.qemu.avd_name': 'Pixel_8\n',
        'getprop sys.boot_completed': () => (++asked < 3 ? '\n' : '1\n'),
      },
    }),
  );
  expect([await booting, asked]).toEqual(['booted Pixel_8 (emulator-5554)', 3]);
  expect(await mcp.call('list_devices')).toMatch(/emulators: Tablet, Broken$/m);

  await mcp.call('manage_device', { action: 'location', value: '52.52,13.405' });
  expect(recorded(home)).toContain('-s emulator-5554 emu geo fix 13.405 52.52');
  const stopping = mcp.call('manage_device', { action: 'shutdown' });
  await expect.poll(() => recorded(home)).toContain('emu kill');
  server.set('emulator-5554');
  expect(await stopping).toBe('shut down Pixel_8');
});

test('with a bare PATH, the adb of the SDK folder starts the server; a missing program says where it was looked for', async () => {
  using home = scratchFolder();
  const port = await freePort();
  writeProgram(path.join(home.path, ADB), `${RECORD}; echo 'could not install smartsocket listener' >&2; exit 1`);
  writeProgram(path.join(home.path, EMULATOR), 'echo Pixel_8');
  await using engine = await startEngine({
    ...bareEnv(home.path),
    APPGLASS_DEVICES: 'android',
    ANDROID_ADB_SERVER_PORT: String(port),
    APPGLASS_BROWSER: 'no-such-browser',
  });
  expect(await engine.mcp.call('list_devices')).toMatch(/Pixel_8[^]*adb server did not start: could not install/);
  expect(recorded(home.path)).toBe(`-P ${port} start-server\n`);
  const report = await engine.features.connect.helpers.report();
  expect(report.find(({ name }) => name === 'adb').path).toBe(path.join(home.path, ADB));
  await expect(engine.features.connect.helpers.require('chrome')).rejects.toMatchObject({
    code: 'missing_program',
    message: expect.stringContaining(path.join(home.path, 'bin')),
    hint: expect.stringContaining('Install Chrome'),
  });
});

test("packages are the current user's, and an app with two launcher activities starts with its own", async () => {
  const activities = ['leakcanary.internal.activity.LeakLauncherActivity', '.MainActivity'];
  const stub = stubDevice({
    user: 10,
    answers: {
      'cmd package resolve-activity': 'priority=0\nandroid/com.android.internal.app.ResolverActivity\n',
      'cmd package query-activities': `2 activities found:\n${activities.map((name, at) => `  Activity #${at}:\n    priority=0\n    ${appId}/${name}\n`).join('')}`,
      'pm clear': 'Success\n',
    },
  });
  await using android = await startAndroid({ USB1: stub });
  expect(await android.mcp.call('android_list_packages')).toContain(appId);
  await android.mcp.call('android_launch_app', { packageName: appId });
  expect(stub.calls('am')).toEqual([['start', '-W', '-n', `${appId}/.MainActivity`]]);
  await android.mcp.call('manage_device', { action: 'clear_data', appId });
  expect(stub.calls('pm').at(-1)).toEqual(['clear', '--user', '10', appId]);
});

test('Genymotion is known by the bare model that React Native gives Metro there', async () => {
  const answers = { 'getprop ro.build.fingerprint': 'google/vbox86p/vbox86p:12/SQ1D/1:userdebug/test-keys\n' };
  await using android = await startAndroid({ VBOX: stubDevice({ answers }), USB1: stubDevice() });
  const nameOf = (id) => android.engine.services.devices.get(id).metroName;
  expect([nameOf('VBOX'), nameOf('USB1')]).toEqual(['Stub Phone', 'Stub Phone - 15 - API 35']);
});
