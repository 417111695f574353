import { expect, test } from 'vitest';
import { startPhone } from '../../main/cli/demo/sample.ts';
import { drive } from '../phone/phone.ts';
import { connected, startApp } from '../support/app.ts';
import { HEADER, MOCK, received, started } from './eager.ts';

const SLOW = { timeout: 600_000 };

async function startEager(phoneArgs = []) {
  const app = await startApp({ fixture: 'eager', phoneArgs });
  await started(app.mcp, 200);
  await received(app.project);
  return app;
}

test.for(['0.76', '0.84', '0.87'])('no reload gets past a mock with the debugger of %s', SLOW, async (version) => {
  await using app = await startEager(['--debugger-version', version]);
  for (let round = 0; round < 8; round++) {
    await app.mcp.call('network_mock', { action: 'add', ...MOCK, status: 400 + round });
    await app.mcp.call('reload_app');
    await started(app.mcp, 400 + round);
    await app.mcp.call('network_mock', { action: 'clear' });
  }
  expect(await received(app.project)).toEqual([]);
});

test('the first reload into a new host fails, and a sweep there needs repeat', SLOW, async () => {
  await using app = await startEager(['--new-host-on-reload', 'removed']);
  const { mcp } = app;
  await mcp.call('network_mock', { action: 'add', ...MOCK });
  await expect(mcp.call('reload_app')).rejects.toMatchObject({ code: 'mock_missed' });
  await mcp.call('network_mock', { action: 'clear' });
  const sweep = { yaml: `${HEADER}- tapOn: Order`, only: 'orders', faults: ['500'] };
  await expect(mcp.call('sweep_faults', { ...sweep, writes: 'recorded' })).rejects.toThrow('could not be kept');
  expect(await mcp.call('sweep_faults', { ...sweep, writes: 'repeat' })).toContain('coped: 500');
});

test('a sweep that may repeat writes fails the start-up requests of a flow that clears the app', SLOW, async () => {
  await using app = await startEager();
  const yaml = `${HEADER}- launchApp: {clearState: true}\n- assertVisible: Started .*`;
  const sweep = { yaml, only: 'import', faults: ['500'], writes: 'repeat' };
  expect(await app.mcp.call('sweep_faults', sweep)).toContain('coped: 500');
});

test('a sweep that is cancelled leaves no app behind that would try its write again', SLOW, async () => {
  await using app = await startEager();
  const { mcp, engine } = app;
  await mcp.call('network_mock', { action: 'add', ...MOCK });
  const cancel = new AbortController();
  engine.services.timeline.on('entry', ({ url }) => url?.endsWith('/retry') && cancel.abort());
  const sweep = { yaml: `${HEADER}- tapOn: Load`, only: 'GET' };
  await expect(mcp.raw('sweep_faults', sweep, { signal: cancel.signal })).rejects.toThrow();
  await expect.poll(() => engine.features.flows.flowReports.list().at(-1).status, { timeout: 60_000 }).toBe('failed');
  await started(mcp, 202);
  expect(await received(app.project)).toEqual(['GET /cart']);
});

test('with several phones, only the one that has the named app is touched', SLOW, async () => {
  await using app = await startEager();
  const { mcp, engine, project } = app;
  await using bank = await startPhone(project.port, ['--package', 'com.other.bank']);
  await mcp.call('connect_app', { adb: bank.address });
  await connected(engine, 2);
  const pid = () => drive(app.phone.address).shell('pidof dev.appglass.shop');
  const before = await pid();
  await mcp.call('manage_device', { action: 'terminate', appId: 'com.other.bank' });
  await mcp.call('run_flow', { yaml: 'appId: com.other.bank\n---\n- launchApp: {clearState: true}\n- tapOn: Order' });
  await expect(mcp.call('run_flow', { yaml: 'appId: com.none.such\n---\n- launchApp' })).rejects.toMatchObject({
    code: 'no_app',
  });

  await using twin = await startPhone(project.port);
  await mcp.call('connect_app', { adb: twin.address });
  await connected(engine, 3);
  for (const yaml of [`${HEADER}- launchApp: {clearState: true}`, '- clearState'])
    await expect(mcp.call('run_flow', { yaml })).rejects.toMatchObject({ code: 'ambiguous_device' });
  expect(await pid()).toBe(before);
  await mcp.call('run_flow', { yaml: `${HEADER}- assertVisible: Order`, device: twin.address });
});
