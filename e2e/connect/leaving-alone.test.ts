import { expect, test } from 'vitest';
import { startAndroid } from '../devices/stand-ins.ts';
import { stubDevice } from '../stand-ins/adb-server.ts';
import { startFakeMetro } from '../support/fake-metro.ts';

const TAKEN = '[NEW_DEBUGGER_OPENED] New debugger opened for the same app instance';

test('opening an Expo link leaves alone the apps that were yielded or released on its Metro', async () => {
  await using metro = await startFakeMetro();
  const [debugged, released] = [metro.add('debugged'), metro.add('released')];
  await using android = await startAndroid({ PHONE: stubDevice({ answers: { 'am start': { code: 1 } } }) });
  const { mcp } = android;
  await mcp.call('connect_app', { port: metro.port });
  debugged.drop(TAKEN);
  await mcp.call('disconnect_metro', { device: 'released' });
  await expect.poll(() => mcp.call('get_apps')).toContain('yielded');

  // The phone refuses the link, so the call does not wait for an app. It has asked Metro by then.
  await mcp.raw('manage_device', { action: 'open_url', device: 'PHONE', url: `exp://127.0.0.1:${metro.port}` });
  await metro.listed(2);
  expect([debugged.connections, released.connections]).toEqual([1, 1]);
  const apps = await mcp.call('get_apps');
  expect(apps).toMatch(/on debugged .* yielded:/);
  expect(apps).toMatch(/on released .* released:/);
});
