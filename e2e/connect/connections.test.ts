import { expect } from 'vitest';
import { startFakeMetro } from '../support/fake-metro.ts';
import { test } from '../support/test.ts';

test('an old React Native that closes us without a reason is given way to, until the slot is asked for', async ({
  mcp,
}) => {
  await using metro = await startFakeMetro();
  const app = metro.add('old');
  const constants = { Release: '14', reactNativeVersion: { major: 0, minor: 76, patch: 9 } };
  app.context.nativeModuleProxy = { PlatformConstants: { getConstants: () => constants } };
  await mcp.call('ensure_connection', { port: metro.port });
  app.drop();
  await expect.poll(() => mcp.call('get_apps')).toContain('yielded');
  await expect(mcp.call('ensure_connection')).rejects.toMatchObject({ code: 'yielded' });
  expect(app.connections).toBe(1);
  expect(await mcp.call('ensure_connection', { forceRefresh: true })).toContain('answered in');
});

test('apps on two Metros are told apart, and silence is not called a disconnection', async ({ mcp }) => {
  await using first = await startFakeMetro();
  await using second = await startFakeMetro();
  first.add('left');
  const right = second.add('right');
  await mcp.call('ensure_connection', { port: first.port });
  expect(await mcp.call('ensure_connection', { port: second.port, healthCheck: false })).toMatch(
    /^a2 .* on right .*connected.*$/,
  );
  expect(await mcp.call('disconnect_metro', { device: 'left' })).toMatch(/^Released a1 [^,]*$/);
  right.isFrozen = true;
  const status = await mcp.call('get_connection_status', { events: true, eventAppKey: 'left', eventLimit: 1 });
  expect(status).toMatch(/on right .* connected.*\n {2}status unknown/);
  expect(status).toMatch(/earlier events not shown\)\n\S+ a1 released: disconnected on request$/);
});

test('each tool reaches the app that device names, and no other', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  for (const name of ['left', 'right']) {
    const app = metro.add(name);
    Object.assign(app.context, { setInterval() {}, clearInterval() {}, [`${name}Only`]: `held-by-${name}-1` });
    app.context.store = { getState: () => ({ side: name }), dispatch() {}, subscribe() {}, replaceReducer() {} };
    app.log(`from the ${name}`);
  }
  await mcp.call('connect_app', { port: metro.port });
  await expect.poll(() => mcp.call('get_logs')).toMatch(/(from the [^]*){2}/);
  for (const [device, other] of [
    ['left', 'right'],
    ['right', 'left'],
  ])
    for (const [tool, args] of [
      ['execute_in_app', { expression: 'store.getState()' }],
      ['inspect_global', { objectName: `${device}Only` }],
      ['list_debug_globals', {}],
      ['redux_get_state', {}],
      ['get_logs', {}],
      ['search_logs', { text: 'from' }],
      ['network_condition', { mode: 'slow' }],
    ]) {
      const text = await mcp.call(tool, { ...args, device });
      expect([tool, text.includes(device), text.includes(other)]).toEqual([tool, true, false]);
    }
  await mcp.call('network_condition', { mode: 'normal', device: 'left' });
  expect(await mcp.call('get_network_requests', { device: 'left' })).not.toContain('slow');
  expect(await mcp.call('get_network_requests', { device: 'right' })).toContain('slow');
  await mcp.call('clear_logs', { device: 'left' });
  expect((await mcp.call('get_logs')).match(/from the \w+/g)).toEqual(['from the right']);
  await mcp.call('vault_capture', { expression: 'leftOnly', origin: `http://127.0.0.1:${metro.port}`, device: 'left' });
  for (const [tool, args] of [
    ['get_screen_layout', {}],
    ['logbox', { action: 'detect' }],
    ['navigate', { action: 'back' }],
    ['redux_dispatch', { action: { type: 'x' } }],
    ['reload_app', {}],
  ])
    await expect(mcp.call(tool, { ...args, device: 'middle' })).rejects.toMatchObject({ code: 'unknown_device' });
});
