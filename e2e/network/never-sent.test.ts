// Each test counts on a real server what an app that writes on its first line gets past its mocks.
import { describe, expect } from 'vitest';
import { failureOf } from '../flows/support.ts';
import { drive } from '../phone/phone.ts';
import { connected } from '../support/app.ts';
import { appTest } from '../support/test.ts';
import { HEADER, MOCK, received, started } from './eager.ts';

const test = appTest({ fixture: 'eager' }).extend({
  mcp: async ({ app: { mcp, project } }, use) => {
    await mcp.call('network_mock', { action: 'clear' });
    await mcp.call('network_condition', { mode: 'normal' });
    await mcp.call('reload_app');
    await started(mcp, 200);
    await received(project);
    await use(mcp);
  },
});
const MOCK_STEP = `- mock: ${JSON.stringify(MOCK)}\n`;

test('mocks and offline mode cover a reload, whoever asks for it', async ({ mcp, app }) => {
  await mcp.call('network_mock', { action: 'add', ...MOCK, times: 4 });
  await mcp.call('reload_app');
  await started(mcp, 202);
  // As a key press in Metro's terminal does.
  await fetch(`http://127.0.0.1:${app.project.port}/reload`);
  await expect.poll(() => mcp.call('network_mock', { action: 'list' }), { timeout: 60_000 }).toContain('4 of 4 hits');
  await mcp.call('network_condition', { mode: 'offline' });
  await mcp.call('ensure_connection', { forceRefresh: true });
  await mcp.call('reload_app');
  await started(mcp, 'failed');
  expect(await received(app.project)).toEqual([]);
  // Stopping at the first line takes the Debugger domain, which must not stop the app anywhere else.
  expect(await mcp.call('execute_in_app', { expression: '(() => { debugger; return 7 })()' })).toContain('7');
});

test('a start that mocks cannot cover is refused, before anything is cleared', async ({ mcp, app }) => {
  const pid = () => drive(app.phone.address).shell('pidof dev.appglass.shop');
  const before = await pid();
  const cleared = await failureOf(
    mcp.call('run_flow', { yaml: `${HEADER}${MOCK_STEP}- launchApp: {clearState: true}` }),
  );
  expect(cleared.text).toMatch(/mocks_would_miss: Not started.* past m\d+\..*Launch it before the mocks/s);
  expect(await pid()).toBe(before);

  await mcp.call('network_condition', { mode: 'offline' });
  await mcp.call('manage_device', { action: 'terminate' });
  for (const args of [{ action: 'launch' }, { action: 'open_url', url: 'dev.appglass.shop://cart' }])
    await expect(mcp.call('manage_device', args)).rejects.toMatchObject({ code: 'mocks_would_miss' });
  await mcp.call('network_condition', { mode: 'normal' });
  expect(await received(app.project)).toEqual([]);

  const yaml = `${HEADER}- launchApp: {clearState: true}\n- assertVisible: Started 200\n${MOCK_STEP}- launchApp\n- assertVisible: Started 202\n- assertRequest: {url: /start/import, status: 202, count: 1}`;
  await mcp.call('run_flow', { yaml });
  expect((await received(app.project)).sort()).toEqual(['POST /start/import', 'POST /start/mount']);
});

test('a flow fails when its mock is missed', async ({ mcp, app }) => {
  const yaml = `${HEADER}${MOCK_STEP}- extendedWaitUntil: {visible: Started 200, timeout: 60000}\n- assertLog: {text: go on, timeout: 120000}`;
  const failure = failureOf(mcp.call('run_flow', { yaml }));
  await expect.poll(() => app.engine.features.flows.flowReports.list().at(-1)?.steps.length).toBe(3);
  // Behind Appglass's back, as when the app restarts its own process.
  const { runtime } = app.engine.services.apps.pick();
  const { epoch } = runtime;
  await drive(app.phone.address).shell('am start -S -n dev.appglass.shop/.MainActivity');
  await expect.poll(() => runtime.epoch, { timeout: 60_000 }).toBeGreaterThan(epoch);
  await connected(app.engine);
  await mcp.call('execute_in_app', { expression: 'console.log("go on")' });
  expect((await failure).text).toMatch(/mock_missed: m\d+ did not hold/);
});

test('letting go of an app ends its mocks, and says so', async ({ mcp, app }) => {
  await mcp.call('network_mock', { action: 'add', ...MOCK });
  await mcp.call('network_condition', { mode: 'offline' });
  try {
    expect(await mcp.call('disconnect_metro')).toMatch(/Switched off m\d+, offline mode: requests now reach the real/);
    expect(await mcp.call('get_apps')).not.toMatch(/mocks|offline/);
    await expect(mcp.call('network_mock', { action: 'add', url: '/x' })).rejects.toThrow('connect_app');
    // Nothing of ours is left to stop the app at its first line.
    await fetch(`http://127.0.0.1:${app.project.port}/reload`);
    await expect.poll(() => received(app.project), { timeout: 60_000 }).toContain('POST /start/mount');
  } finally {
    await mcp.call('connect_app', { port: app.project.port });
  }
  expect(await mcp.call('network_mock', { action: 'list' })).toMatch(/^m\d+ .*switched off$/);
});

describe('a sweep', () => {
  const sweep = (mcp, steps, args = {}) =>
    mcp.call('sweep_faults', { yaml: HEADER + steps, faults: ['500'], spinnerMs: 100, ...args });

  test('blocks the writes that a fault provokes, and lets GraphQL reads through', async ({ mcp, app }) => {
    await mcp.call('network_mock', { action: 'add', ...MOCK });
    const result = await sweep(mcp, '- tapOn: Read\n- tapOn: Load', { only: 'GET' });
    expect(result).toContain('These writes were failed, and did not reach the server: DELETE /cart, PUT /retry.');
    expect(await received(app.project)).toEqual(['POST /graphql', 'GET /cart', 'POST /graphql']);
    expect(await mcp.call('get_apps')).not.toContain('sweep');
  });

  test('asks about a mutation in a batch, and about a write that a mock only delays', async ({ mcp }) => {
    const steps = `${MOCK_STEP}- mock: {url: /orders, delayMs: 1}\n- tapOn: Batch\n- tapOn: Order`;
    const { code, text } = await failureOf(sweep(mcp, steps));
    expect(code).toBe('writes_undecided');
    expect(text).toContain('its writes: POST /graphql Cart,PlaceOrder, POST /orders.');
  });

  test('sends recorded start-up writes once, and refuses a flow that starts a new process', async ({ mcp, app }) => {
    const options = { writes: 'recorded', only: 'mount' };
    const cold = await failureOf(sweep(mcp, '- launchApp: {clearState: true}', options));
    expect(cold.text).toContain('starts a new process');
    expect(await sweep(mcp, '- launchApp', options)).toContain('coped: 500');
    expect(await received(app.project)).toEqual(['POST /start/import', 'POST /start/mount']);
  });
});

test('a flow or a tool that names another app leaves this one alone', async ({ mcp, app }) => {
  for (const yaml of [
    'appId: com.other.bank\n---\n- tapOn: Order',
    'appId: ${APP}\n---\n- assertVisible: Order',
    'appId: com.other.bank\n---\n- execute_in_app: {expression: atImport = 0}',
  ])
    await expect(mcp.call('run_flow', { yaml, env: { APP: 'dev.appglass' } })).rejects.toThrow('wrong_app');
  await expect(mcp.call('run_flow', { yaml: 'url: http://127.0.0.1:1\n---\n- clearState' })).rejects.toMatchObject({
    code: 'no_app',
  });
  expect(await received(app.project)).toEqual([]);
  await started(mcp, 200);
});
