import { expect } from 'vitest';
import { startFakeMetro } from '../support/fake-metro.ts';
import { test } from '../support/test.ts';

const run = (mcp, expression, args = {}) => mcp.call('execute_in_app', { expression, ...args });
const apps = (mcp) => expect.poll(() => mcp.call('get_apps'));

test.for([
  ['is removed', (metro, old) => metro.apps.splice(metro.apps.indexOf(old), 1)],
  ['stays listed', (metro) => metro.apps.reverse()],
])('a new page is followed when the old one %s', async ([, retire], { mcp }) => {
  await using metro = await startFakeMetro();
  const old = metro.add('pixel');
  await mcp.call('connect_app', { port: metro.port });
  old.isFrozen = true;
  const next = metro.add('pixel', { id: 'pixel-2' });
  retire(metro, old);
  await apps(mcp).toMatch(/^a1 .* connected {2}epoch 2$/);
  await run(mcp, 'globalThis.mark = 7');
  expect(next.context.mark).toBe(7);
  await expect.poll(() => old.bindings.size).toBe(0);
});

test('an app whose page has gone is not called connected', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  metro.add('pixel');
  await mcp.call('connect_app', { port: metro.port });
  metro.apps.length = 0;
  await apps(mcp).toContain('connecting: reloading');
});

test('a session that Metro replaced is set up again unasked, on the same socket', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const app = metro.add('pixel');
  await mcp.call('connect_app', { port: metro.port });
  app.replaceSessions();
  app.log('said meanwhile');
  await expect.poll(() => mcp.call('get_logs')).toMatch(/reconnected.*\n.*said meanwhile$/);
  expect(app.connections).toBe(1);
  expect(await mcp.call('get_apps')).toContain('epoch 1');
});

test('a promise and a health check each get their answer across a replaced session', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const app = metro.add('pixel');
  await mcp.call('connect_app', { port: metro.port });
  app.replaceSessions();
  expect(await run(mcp, 'await Promise.resolve(7)')).toBe('7');
  app.replaceSessions();
  expect(await mcp.call('get_connection_status')).toContain('answered in');
  expect(app.sockets.size).toBe(1);
});

test('a reload in the middle of attaching leaves an app that works', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const app = metro.add('pixel');
  app.once('Runtime.enable', () => app.reload());
  await mcp.call('connect_app', { port: metro.port });
  await run(mcp, 'globalThis.mark = 7');
  expect(app.context.mark).toBe(7);
});

test('a paused app is shown as such and waited for, on one connection', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const app = metro.add('pixel');
  app.isFrozen = true;
  await expect(mcp.call('connect_app', { port: metro.port })).rejects.toMatchObject({ code: 'app_unresponsive' });
  expect(await mcp.call('get_apps')).toContain('connecting: its JS thread is busy, or paused in a debugger');
  // What was waiting is lost with the session.
  app.replaceSessions();
  app.isFrozen = false;
  await apps(mcp).toMatch(/ connected {2}epoch 1/);

  app.isFrozen = true;
  await apps(mcp).toContain('connected: its JS thread is busy');
  app.isFrozen = false;
  await apps(mcp).toMatch(/ connected {2}epoch 1/);
  expect(app.connections).toBe(1);
});

test('a call that timed out does not run when the app is free again', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const app = metro.add('pixel');
  await mcp.call('connect_app', { port: metro.port });
  const pay = () => run(mcp, 'globalThis.paid = (globalThis.paid ?? 0) + 1', { timeoutMs: 1000 });
  app.isFrozen = true;
  await expect(pay()).rejects.toMatchObject({ code: 'app_unresponsive' });
  await metro.listed(0);
  app.isFrozen = false;
  expect(await pay()).toBe('1');
});

test('an app whose clock has jumped ahead still takes calls', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  let sleptMs = 0;
  metro.add('pixel').context.nativePerformanceNow = () => performance.now() + sleptMs;
  await mcp.call('connect_app', { port: metro.port });
  sleptMs = 3600_000;
  expect(await run(mcp, 'globalThis.runs = (globalThis.runs ?? 0) + 1')).toBe('1');
});

test('Expo under another host name is attached at the first try, because each try harms other debuggers', async ({
  mcp,
}) => {
  const checkOrigin = (origin, port) => (origin === `http://wsl.test:${port}` ? 'accept' : origin ? 'drop' : 'refuse');
  await using metro = await startFakeMetro({ checkOrigin, expoHost: 'wsl.test' });
  metro.add('pixel');
  expect(await mcp.call('connect_app', { port: metro.port })).toContain(' connected');
  expect(metro.origins).toHaveLength(1);
});

test('a refused Origin is named, and tried again ever more rarely', async ({ mcp }) => {
  await using metro = await startFakeMetro({ checkOrigin: () => 'drop' });
  metro.add('pixel');
  await expect(mcp.call('connect_app', { port: metro.port })).rejects.toThrow(/refused .* Origin[^]*Next: .*WSL/);
  const [listings, rounds] = [metro.listings, metro.origins.length / 3];
  await metro.listed(6);
  expect(metro.origins.length / 3 - rounds).toBeLessThan((metro.listings - listings) / 2);
});

test.for([
  [true, 1],
  [false, 0],
])(
  'letting go where several debuggers fit (%s) leaves %i sessions open',
  async ([supportsMultipleDebuggers, open], { mcp }) => {
    await using metro = await startFakeMetro();
    const app = metro.add('pixel', { supportsMultipleDebuggers });
    const { log } = app.context.console ?? (app.context.console = { log() {} });
    await mcp.call('connect_app', { port: metro.port });
    expect(app.context.console.log).not.toBe(log);
    await mcp.call('disconnect_metro');
    await metro.listed(1);
    expect([app.context.console.log, app.sockets.size, app.bindings.size]).toEqual([log, 0, open]);
    await mcp.call('connect_app', { port: metro.port });
    expect(await run(mcp, '6 * 7')).toBe('42');
    expect(app.connections).toBe(2 - open);
  },
);

test('the hooks come out of an app whose engine has died', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const app = metro.add('pixel');
  const log = () => {};
  const timers = [];
  let uptimeMs = 0;
  Object.assign(app.context, {
    console: { log },
    nativePerformanceNow: () => uptimeMs,
    setTimeout: (task, delayMs) => timers.push({ task, delayMs }),
  });
  await mcp.call('connect_app', { port: metro.port });
  metro.remove(app);
  expect(app.context.console.log).not.toBe(log);
  while (timers.length && uptimeMs < 30_000) {
    const { task, delayMs } = timers.shift();
    uptimeMs += delayMs;
    task();
  }
  expect([app.context.console.log, timers]).toEqual([log, []]);
});

test('React Native before 0.76 is refused, with the reason', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const title = 'React Native Experimental (Improved Chrome Reloads)';
  const legacy = metro.add('older', { title, nativePageReloads: false });
  const constants = { Release: '14', reactNativeVersion: { major: 0, minor: 75, patch: 4 } };
  const optedIn = metro.add('old');
  optedIn.context.nativeModuleProxy = { PlatformConstants: { getConstants: () => constants } };
  await expect(mcp.call('connect_app', { port: metro.port })).rejects.toThrow(
    /(needs React Native 0\.76 \(Expo SDK 52\) or later[^]*){2}Next: Upgrade/,
  );
  await metro.listed(3);
  expect([legacy.connections, optedIn.connections]).toEqual([0, 1]);
});

test('a Metro that lists no app is asked less often, because it warns each time', async ({ mcp }) => {
  await using empty = await startFakeMetro();
  await using busy = await startFakeMetro();
  busy.add('pixel');
  await mcp.call('connect_app', { port: busy.port });
  await expect(mcp.call('connect_app', { port: empty.port })).rejects.toMatchObject({ code: 'no_app' });
  const before = [empty.listings, busy.listings];
  await busy.listed(6);
  expect(empty.listings - before[0]).toBeLessThan(busy.listings - before[1] - 1);
});
