import { test as base, expect } from 'vitest';
import { Call } from '../../main/base/call.ts';
import { startPhone } from '../../main/cli/demo/sample.ts';
import { ADB, startAdb } from '../support/adb.ts';
import { connected, startProject } from '../support/app.ts';
import { startEngine } from '../support/engine.ts';
import { perFile } from '../support/test.ts';
import { startWiretap } from './adb-wiretap.ts';
import { imageOf } from './stand-ins.ts';

/** The sample app on the virtual phone, which the engine finds through the real adb server. */
async function startRig() {
  const project = await startProject();
  const phone = await startPhone(project.port);
  const adb = await startAdb();
  const wiretap = await startWiretap(adb.port);
  const engine = await startEngine({
    APPGLASS_DEVICES: 'android',
    ANDROID_ADB_SERVER_PORT: String(wiretap.port),
    APPGLASS_METRO_PORTS: String(project.port),
  });
  await adb.run('connect', phone.address);
  await connected(engine);
  return {
    project,
    phone,
    adb,
    wiretap,
    engine,
    async [Symbol.asyncDispose]() {
      for (const part of [engine, wiretap, adb, phone, project]) await part[Symbol.asyncDispose]();
    },
  };
}

const test = base
  .extend({
    rig: perFile(startRig),
    mcp: async ({ rig: { engine } }, use) => {
      await engine.mcp.call('reload_app');
      await use(engine.mcp);
    },
    manage: ({ mcp }, use) => use((action, more = {}) => mcp.call('manage_device', { action, ...more })),
  })
  .skipIf(!ADB);

test('a plugged-in device is listed with its app, and can reach Metro', async ({
  rig: { adb, phone, project },
  mcp,
}) => {
  expect(await mcp.call('list_devices')).toMatch(new RegExp(`^${phone.address} .* ready {2}runs a1 dev.appglass.shop`));
  await expect
    .poll(() => adb.run('-s', phone.address, 'reverse', '--list'))
    .toContain(`tcp:${project.port} tcp:${project.port}`);
  expect(await mcp.call('android_list_packages')).toMatch(/\ndev\.appglass\.shop$/);
});

test('with the app attached, the device is asked only for input and pictures', async ({ rig: { wiretap }, mcp }) => {
  await mcp.call('wait_for', { testID: 'email', timeoutMs: 60_000 });
  // The first touch in a window has its frames checked, which e2e/screen/geometry.test.ts counts.
  await mcp.call('tap', { x: 5, y: 300 });
  const steps = [
    ['get_screen_state', {}, []],
    ['screenshot', {}, ['screencap']],
    ['input_text', { testID: 'email', text: 'shopper@example.com' }, ['input tap', 'input text']],
    ['input_text', { testID: 'password', text: 'open-sesame-4' }, ['input tap', 'input text']],
    ['input_text', { text: '2' }, ['input keyevent', 'input text']],
    ['dismiss_keyboard', {}, []],
    ['tap', { testID: 'sign-in' }, ['input tap']],
    ['wait_for', { route: 'Products', timeoutMs: 60_000 }, []],
    ['wait_for', { testID: 'product-1', timeoutMs: 60_000 }, []],
    ['swipe', {}, ['input swipe']],
    ['navigate', { to: 'Cart' }, []],
    ['press_key', { key: 'BACK' }, ['input keyevent']],
    ['reload_app', {}, []],
    ['tap', { testID: 'email' }, ['input tap']],
  ] as const;
  for (const [tool, args, expected] of steps) {
    wiretap.commands.length = 0;
    await mcp.call(tool, args);
    expect(
      wiretap.commands.map((line) => line.split(' ', 2).join(' ')),
      tool,
    ).toEqual(expected);
  }
});

test('an app is stopped, read from outside, cleared and launched again as the same app', async ({ mcp, manage }) => {
  await mcp.call('input_text', { testID: 'email', text: 'kept@example.com' });
  expect(await manage('terminate')).toMatch(/^terminated dev.appglass.shop/);
  expect(await manage('terminate')).toContain('it was not running');
  expect(await mcp.call('get_screen_state')).not.toContain('Sign in');
  expect(await manage('clear_data')).toContain('cleared');
  expect(await mcp.call('android_launch_app', { packageName: 'dev.appglass.shop' })).toMatch(
    /^launched .*\na1 .* connected/,
  );
  expect(await mcp.call('get_screen_state')).toContain('#email empty');
  await expect(manage('launch', { appId: 'dev.appglass.shpo' })).rejects.toMatchObject({ code: 'not_installed' });
});

test('a link starts the app that takes it', async ({ manage }) => {
  await manage('terminate');
  expect(await manage('open_url', { url: 'shop://cart' })).toMatch(
    /^opened shop:\/\/cart .* in dev.appglass.shop\na1 .* connected/,
  );
});

test('settings reach the app', async ({ mcp, manage }) => {
  const ask = (expression) => mcp.call('execute_in_app', { expression });
  await manage('appearance', { value: 'dark' });
  await expect.poll(() => ask("require('react-native').Appearance.getColorScheme()")).toContain('dark');
  for (const [action, granted] of [
    ['grant', 'true'],
    ['revoke', 'false'],
  ]) {
    await manage(action, { value: 'camera' });
    await manage('launch');
    expect(await ask("require('react-native').PermissionsAndroid.check('android.permission.CAMERA')")).toContain(
      granted,
    );
  }
  await manage('appearance', { value: 'light' });
});

test('a field is hit in portrait and in both landscapes', async ({ mcp, manage }) => {
  for (const [value, width] of [
    ['landscape', 2000],
    ['landscape_right', 2000],
    ['portrait', 900],
  ]) {
    await manage('rotate', { value });
    expect(await imageOf(await mcp.raw('screenshot'))).toMatchObject({ width });
    expect(await mcp.call('tap', { testID: 'email' })).toMatch(/#email.* focused/);
    await mcp.call('dismiss_keyboard');
  }
});

test('the system tells of its keyboard and its dev menu', async ({ rig, mcp, manage }) => {
  const [device] = rig.engine.services.devices.list();
  using call = new Call(60_000);
  await mcp.call('tap', { testID: 'email' });
  expect(await device.systemUi(call)).toMatchObject({ foreground: 'dev.appglass.shop', keyboard: { x: 0 } });
  await mcp.call('dismiss_keyboard');
  expect((await device.systemUi(call)).keyboard).toBeUndefined();
  expect(await manage('dev_menu')).toMatch(/reload/i);
  await mcp.call('press_key', { key: 'BACK' });
});

test('twins with one name each get their own touches, and one never stands in for the other', async ({ rig, mcp }) => {
  const { adb, engine, project } = rig;
  await using twin = await startPhone(project.port);
  await adb.run('connect', twin.address);
  await connected(engine, 2);
  const paired = engine.services.apps.list().map(({ id, deviceId }) => [id, deviceId]);
  expect(paired).toEqual([
    ['a1', rig.phone.address],
    ['a2', twin.address],
  ]);
  await mcp.call('input_text', { device: 'a2', testID: 'email', text: 'twin' });
  expect(await mcp.call('get_screen_state', { device: 'a2' })).toContain('= "twin"');
  expect(await mcp.call('get_screen_state', { device: 'a1' })).not.toContain('twin');
  expect(await mcp.call('dismiss_keyboard', { device: 'a2' })).toMatch(/^closed the keyboard/);

  await adb.run('disconnect', twin.address);
  await expect.poll(() => engine.services.devices.list().length).toBe(1);
  await expect(mcp.call('tap', { device: 'a2', testID: 'email' })).rejects.toMatchObject({ code: 'device_gone' });
  await expect(mcp.call('manage_device', { action: 'clear_data', device: 'a2' })).rejects.toMatchObject({
    code: 'device_gone',
  });
  await adb.run('connect', twin.address);
  await connected(engine, 2);
  expect(await mcp.call('tap', { device: 'a2', testID: 'password' })).toMatch(/#password.* focused/);
  await adb.run('disconnect', twin.address);
  await expect.poll(() => engine.services.devices.list().length).toBe(1);
});
