import { once } from 'node:events';
import { expect } from 'vitest';
import { freePort } from '../../main/base/ports.ts';
import { startFakeMetro } from '../support/fake-metro.ts';
import { test } from '../support/test.ts';

test.for([
  ['needs an Origin', (origin) => (origin ? 'accept' : 'refuse')],
  [
    'drops any Origin but its own address',
    (origin, port) => (origin === `http://127.0.0.1:${port}` ? 'accept' : 'drop'),
  ],
  ['takes no Origin at all', (origin) => (origin ? 'drop' : 'accept')],
  ['accepts only localhost', (origin, port) => (origin === `http://localhost:${port}` ? 'accept' : 'drop')],
])('a Metro that %s is attached', async ([, checkOrigin], { mcp }) => {
  await using metro = await startFakeMetro({ checkOrigin });
  metro.add('pixel');
  expect(await mcp.call('connect_metro', { port: metro.port })).toMatch(/com\.example\.shop on pixel.* connected/);
  expect(await mcp.call('execute_in_app', { expression: '6 * 7' })).toBe('42');
});

test('a socket that opens and never answers is not called connected', async ({ mcp }) => {
  await using metro = await startFakeMetro({ checkOrigin: () => 'drop' });
  metro.add('pixel');
  await expect(mcp.call('connect_app', { port: metro.port })).rejects.toMatchObject({ code: 'no_app' });
  expect(await mcp.call('get_apps')).not.toMatch(/ connected/);
});

test('an app answers pings, comes back under a new id, and gives way to another debugger', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const first = metro.add('pixel');
  await mcp.call('scan_metro', { startPort: metro.port, endPort: metro.port });
  const [socket] = first.sockets;
  socket.ping();
  await once(socket, 'pong');

  metro.remove(first);
  const second = metro.add('pixel', { id: 'other-7' });
  await expect.poll(() => mcp.call('get_apps')).toMatch(/^a1 .* connected {2}epoch 2/);
  expect(await mcp.call('get_apps')).not.toContain('a2');

  second.drop('[NEW_DEBUGGER_OPENED] New debugger opened for the same app instance');
  await metro.listed(2);
  expect(second.connections).toBe(1);
  expect(await mcp.call('get_apps')).toContain('another debugger');
  await mcp.call('connect_app', { port: metro.port });
  expect(second.connections).toBe(2);
});

test('a device that was named is never swapped for another', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const [left, right] = [metro.add('left'), metro.add('right')];
  await mcp.call('connect_app', { port: metro.port });
  metro.remove(left);
  await expect.poll(() => mcp.call('get_apps')).toContain('disconnected');

  await expect(mcp.call('execute_in_app', { device: 'left', expression: 'globalThis.mark = 7' })).rejects.toThrow(
    /left is disconnected.*Live now:.*right/s,
  );
  await expect(
    mcp.call('execute_in_app', { device: 'middle', expression: 'globalThis.mark = 7' }),
  ).rejects.toMatchObject({ code: 'unknown_device' });
  expect(right.context.mark).toBeUndefined();
});

test('a worker runtime is left alone', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const main = metro.add('pixel');
  await mcp.call('connect_app', { port: metro.port });
  const worker = metro.add('pixel', { id: 'pixel-2', appId: 'thumb-worker', nativePageReloads: false });
  await metro.listed(2);
  expect([worker.connections, main.connections, main.sockets.size]).toEqual([0, 1, 1]);
});

test('a replayed console shows each line once, in order, with the gap marked', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const app = metro.add('pixel');
  await mcp.call('connect_app', { port: metro.port });
  app.log('before-pay');
  await expect.poll(() => mcp.call('get_logs')).toContain('before-pay');
  app.drop();
  app.log('during-gap');
  await expect.poll(() => app.sockets.size).toBe(1);
  app.log('after-pay');
  await expect.poll(() => mcp.call('get_logs')).toContain('after-pay');
  const lines = (await mcp.call('get_logs')).split('\n').map((line) => /\w+-\w+$|reconnected/.exec(line)?.[0]);
  expect(lines).toEqual(['before-pay', 'reconnected', 'during-gap', 'after-pay']);
});

test('a frozen JS thread and a dead Metro are named, and the history stays', async ({ mcp }) => {
  const metro = await startFakeMetro();
  const app = metro.add('pixel');
  await mcp.call('connect_app', { port: metro.port });
  app.log('still here');
  app.isFrozen = true;
  await expect(mcp.call('execute_in_app', { expression: '1', timeoutMs: 100 })).rejects.toMatchObject({
    code: 'app_unresponsive',
    message: expect.stringContaining('JS thread'),
  });

  await metro[Symbol.asyncDispose]();
  await expect.poll(() => mcp.call('get_apps')).toMatch(/Metro on port \d+ has stopped/);
  await expect(mcp.call('execute_in_app', { expression: '1' })).rejects.toMatchObject({ code: 'app_gone' });
  expect(await mcp.call('get_logs')).toMatch(/disconnected.*still here/s);
});

test('an address where nothing answers gets a clear error', async ({ mcp }) => {
  const port = await freePort();
  await expect(mcp.call('connect_app', { port })).rejects.toMatchObject({
    code: 'no_metro',
    hint: expect.stringContaining('expo start'),
  });
  await expect(mcp.call('connect_app', { adb: `127.0.0.1:${port}` })).rejects.toMatchObject({
    code: 'device_unreachable',
  });
  await expect(mcp.call('scan_metro')).rejects.toThrow(/APPGLASS_METRO_PORTS/);
});

test('a call that meets a closing socket says that the app has gone', async ({ engine, mcp }) => {
  await using metro = await startFakeMetro();
  const app = metro.add('pixel');
  await mcp.call('connect_app', { port: metro.port });
  const [{ cdp }] = engine.services.runtimes.list();
  metro.remove(app);
  for (const _moment of ['closing', 'closed'])
    await expect(cdp.send('Runtime.evaluate')).rejects.toMatchObject({ code: 'app_gone' });
});
