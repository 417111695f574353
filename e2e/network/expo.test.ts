import { appendFileSync, cpSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test as base } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { tourIn, tourWithout } from '../probe/tour.ts';
import { startEngine } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { perFile } from '../support/test.ts';
import { expectSameAnswers, expectSplitBatches } from './answers.ts';
import { expectKeysToStay } from './keys.ts';
import { detailsOf, inApp, startServer } from './server.ts';

async function startExpoApp() {
  const folder = scratchFolder();
  for (const fixture of ['phone-libraries', 'traffic-expo'])
    cpSync(packagePath('e2e/fixtures/apps', fixture), folder.path, { recursive: true });
  cpSync(packagePath('e2e/fixtures/apps/awkward/awkward.js'), path.join(folder.path, 'awkward.js'));
  appendFileSync(path.join(folder.path, 'index.js'), "import './awkward.js';\n");
  symlinkSync(
    realpathSync(packagePath('e2e/fixtures/expo-packages/node_modules')),
    path.join(folder.path, 'node_modules'),
    'junction',
  );
  const engine = await startEngine({ XDG_RUNTIME_DIR: folder.path });
  await engine.mcp.call('manage_device', { action: 'start_virtual_phone', path: folder.path });
  return {
    engine,
    mcp: engine.mcp,
    project: { port: Number(new URL(engine.services.runtimes.list()[0].identity.origin).port) },
    async [Symbol.asyncDispose]() {
      await engine[Symbol.asyncDispose]();
      folder[Symbol.dispose]();
    },
  };
}

const test = base.extend({ app: perFile(startExpoApp), server: perFile(startServer) });
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

test(
  "Expo's fetch is captured once, streams, and is mocked",
  { timeout: 600_000 },
  async ({ app: { mcp }, server }) => {
    await mcp.call('network_mock', { action: 'add', url: '/replaced', status: 500, body: { down: true } });
    await mcp.call('network_mock', { action: 'add', url: '/tampered', set: { 'user.name': 'Grace' } });
    const seen = await inApp(
      mcp,
      async (origin) => {
        const load = async (route, init) => (await fetch(origin + route, init)).json();
        const firstChunk = async (route) =>
          new TextDecoder().decode((await (await fetch(origin + route)).body.getReader().read()).value);
        return [
          (await load('/json', { method: 'POST', body: '{"a":1}' })).user,
          await load('/replaced'),
          (await load('/tampered')).user,
          await firstChunk('/replaced'),
          await firstChunk('/ticks'),
        ];
      },
      server.origin,
    );
    expect(seen).toEqual([
      { name: 'Ada' },
      { down: true },
      { name: 'Grace' },
      '{"down":true}',
      expect.stringContaining('data: tick'),
    ]);
    const rows = (await mcp.call('get_network_requests')).match(/^r\d+ .*/gm).filter((row) => !row.includes('://'));
    expect(rows.map((row) => row.split(' ').slice(2, 4).join(' '))).toEqual([
      '/json 200',
      '/replaced 500',
      '/tampered 200',
      '/replaced 500',
      '/ticks 200',
    ]);
    expect(await detailsOf(mcp, '/json')).toMatch(/\{"a":1\}[^]*"name":"Ada"/);
    expect(await detailsOf(mcp, '/ticks')).toMatch(/streaming[^]*data: tick/);
  },
);

test("a tool's request follows redirects one by one, and its keys stay at their origin", ({ app: { mcp } }) =>
  expectKeysToStay(mcp));

test('the app gets the same from a mock as from a server, for each kind of answer', ({ app: { mcp }, server }) =>
  expectSameAnswers(mcp, server, ['fetch']));

test('a batch is mocked operation by operation', ({ app: { mcp }, server }) => expectSplitBatches(mcp, server));

test('offline flips NetInfo, after a reload too, and normal flips it back', async ({ app: { mcp } }) => {
  const screen = () => mcp.call('get_screen_state');
  await eventually(screen).toContain('connected: true');
  expect(await mcp.call('network_condition', { mode: 'offline' })).toContain('NetInfo now reports no connection');
  await eventually(screen).toContain('connected: false');
  await mcp.call('reload_app');
  await eventually(screen).toContain('connected: false');
  expect(await mcp.call('network_condition', { mode: 'normal' })).toContain('isConnected: true');
  await eventually(screen).toContain('connected: true');
});

test("an app on Expo's fetch sees the same with and without Appglass", async ({ app, server }) => {
  await app.mcp.call('network_mock', { action: 'clear' });
  await app.mcp.call('reload_app');
  const attached = await tourIn(app.mcp, server, 'attached');
  const plain = await tourWithout(app, server);
  expect(attached).toEqual(plain);
  expect(Object.fromEntries(plain).cancelledBodies).toEqual(Array(6).fill(200));
});

test('an uncaught error is a crash under Expo too', async ({ app: { mcp } }) => {
  await inApp(mcp, () => void setTimeout(() => JSON.parse('{')));
  await eventually(() => mcp.call('get_logs', { kind: 'crash' })).toMatch(/not caught[^]*err SyntaxError/);
});
