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
