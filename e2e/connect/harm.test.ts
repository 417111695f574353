// The virtual phone has the faults of Hermes and of Metro's proxy, so each of these ends badly for a careless debugger.
import { expect, test as base } from 'vitest';
import { attachDebugger, drive } from '../phone/phone.ts';
import { startApp } from '../support/app.ts';
import { perFile } from '../support/test.ts';

const test = base.extend({
  // It reloads as Expo Go does on iOS: as a new page, with no word to the old page's debugger.
  app: perFile(() => startApp({ phoneArgs: ['--new-host-on-reload', 'removed'] })),
  mcp: async ({ app: { mcp } }, use) => {
    await mcp.call('reload_app');
    await mcp.call('clear_logs');
    await use(mcp);
  },
  shell: ({ app }, use) => use(drive(app.phone.address).shell),
});
const run = (mcp, expression, args = {}) => mcp.call('execute_in_app', { expression, ...args });
const logs = (mcp) => expect.poll(() => mcp.call('get_logs'));

test('an app that logs objects and awaits lives, and mocks come and go meanwhile', async ({ mcp }) => {
  for (let n = 0; n < 12; n++) {
    await run(mcp, `console.log('cart', { items: [{ id: ${n} }] }); await Promise.resolve()`);
    await mcp.call('network_mock', n % 2 ? { action: 'clear' } : { action: 'add', url: '/products' });
  }
  await logs(mcp).toMatch(/cart {items: \[{id: 11}\]}$/);
  expect(await mcp.call('get_logs')).not.toContain('app restarted');
});

test('letting go and attaching again, over and over, does no harm', async ({ mcp }) => {
  await run(mcp, 'globalThis.mark = 7; setInterval(() => Promise.resolve().then(() => console.log({ a: {} })), 200)');
  for (let round = 0; round < 6; round++) await mcp.call('ensure_connection', { forceRefresh: true });
  expect(await run(mcp, 'mark')).toBe('7');
});

test('an emoji can be in any argument', async ({ mcp }) => {
  expect(await run(mcp, '"🧭" // 🧭')).toBe('"🧭"');
  expect(await mcp.call('input_text', { testID: 'email', text: 'hi 🧭' })).toContain('read back exactly');
  expect(await mcp.call('redux_dispatch', { action: { type: 'noted 🧭' } })).toContain('noted 🧭');
  await mcp.call('network_mock', { action: 'add', url: '/mood', body: '🧭' });
  expect(await run(mcp, 'await (await fetch("http://127.0.0.1:1/mood")).text()')).toBe('"🧭"');
  await mcp.call('network_mock', { action: 'clear' });
});

test('calls leave no memory behind', async ({ mcp, shell }) => {
  const nativeMb = async () =>
    Number(/Native Heap: +(\d+)/.exec(await shell('dumpsys meminfo dev.appglass.shop'))[1]) / 1024;
  const before = await nativeMb();
  for (let n = 0; n < 150; n++) await run(mcp, '1');
  expect((await nativeMb()) - before).toBeLessThan(20);
});

test('logging an object that holds a non-ASCII error does not abort the app', async ({ mcp }) => {
  await run(mcp, 'for (const start of ["x", "xx"]) console.log({ error: new Error(start + "é".repeat(60)) })');
  await logs(mcp).toMatch(/{error: \[Error: xé{60}\]}\n.*{error: \[Error: xxé{60}\]}$/);
});

test('a logged object is freed, whether it was logged before we attached or after', async ({ app, mcp }) => {
  const log = (name) => `(function () { var a = { big: {} }; globalThis.${name} = new WeakRef(a); console.log(a) })()`;
  using other = await attachDebugger(app.project.port);
  await mcp.call('disconnect_metro');
  await other.evaluate(log('before'));
  await mcp.call('ensure_connection');
  await run(mcp, log('after'));
  await logs(mcp).toMatch(/{big: {}} \(as it was on attaching\)\n.*{big: {}}$/);
  // Hermes itself keeps its last 1000 messages.
  await other.evaluate('for (var n = 0; n < 1000; n++) originalConsole.log(n)');
  const alive = async () => {
    await other.send('HeapProfiler.collectGarbage');
    return run(mcp, '[before, after].filter((ref) => ref.deref()).length');
  };
  await expect.poll(alive, { interval: 3000 }).toBe('0');
});

test('DevTools gets the logged object itself, under a probe that it is told to skip', async ({ app, mcp }) => {
  using devTools = await attachDebugger(app.project.port);
  for (const domain of ['Runtime', 'Log', 'Debugger']) await devTools.send(`${domain}.enable`);
  await run(mcp, 'console.log({ a: { b: 1 } })');
  await logs(mcp).toMatch(/{a: {b: 1}}$/);
  const { args, stackTrace } = devTools.events('Runtime.consoleAPICalled').at(-1);
  expect(args[0].type).toBe('object');
  const { sourceMapURL } = devTools
    .events('Debugger.scriptParsed')
    .find(({ url }) => url === stackTrace.callFrames[0].url);
  expect(await (await fetch(sourceMapURL)).json()).toMatchObject({ x_google_ignoreList: [0] });
});

test("the developer's breakpoint outlives our leaving, and a call that waited at it never runs", async ({
  app,
  mcp,
}) => {
  using devTools = await attachDebugger(app.project.port);
  await devTools.send('Debugger.enable');
  await devTools.evaluate('globalThis.work = function () {\nreturn 1 }\n//# sourceURL=work.js');
  await devTools.send('Debugger.setBreakpointByUrl', { url: 'work.js', lineNumber: 1 });
  await mcp.call('disconnect_metro');
  await mcp.call('ensure_connection');
  void devTools.evaluate('setTimeout(work)');
  await devTools.nextEvent('Debugger.paused');
  await expect(run(mcp, 'globalThis.paid = true', { timeoutMs: 1000 })).rejects.toThrow('paused in a debugger');
  await expect.poll(() => mcp.call('get_apps')).toContain('connected: its JS thread is busy, or paused');
  await devTools.send('Debugger.resume');
  expect(await run(mcp, 'globalThis.paid')).toBe('undefined');
});

test('logs and promises go on after a change of Wi-Fi', async ({ mcp, shell }) => {
  await run(mcp, 'globalThis.mark = 7; globalThis.ticker = setInterval(() => console.log("tick"), 500)');
  await shell('svc wifi disable; svc wifi enable');
  await logs(mcp).toContain('reconnected');
  expect(await run(mcp, 'clearInterval(ticker); console.log("back"); await Promise.resolve(mark)')).toBe('7');
  await logs(mcp).toMatch(/ log back$/);
});

test('a reload in a new host is refused while a mock is to stop requests', async ({ mcp }) => {
  await mcp.call('network_mock', { action: 'add', url: '/products', status: 500 });
  const refusal = await mcp.call('reload_app').catch((error) => error);
  await mcp.call('network_mock', { action: 'clear' });
  expect(refusal).toMatchObject({ code: 'mocks_would_miss' });
});
