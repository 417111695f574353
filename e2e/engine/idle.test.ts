import { expect } from 'vitest';
import { Child } from '../../main/base/child.ts';
import { readEngineFile } from '../../main/base/home.ts';
import { CLI } from '../support/cli.ts';
import { isolatedEnv } from '../support/engine.ts';
import { startFakeMetro } from '../support/fake-metro.ts';
import { connectMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { test } from '../support/test.ts';

test('an idle engine sends the app nothing but its heartbeat', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const app = metro.add('pixel');
  await mcp.call('connect_app', { port: metro.port });
  await metro.listed(1);
  const sent = [];
  for (const socket of app.sockets) socket.on('message', (data) => sent.push(JSON.parse(data).params.expression));
  await expect.poll(() => sent.join()).toContain('"echo"');
  await metro.listed(2);
  // This app's timers are not native, so the engine also wakes the timer with which the probe counts heartbeats.
  expect(sent.filter((expression) => !/"(echo|wake)"/.test(expression))).toEqual([]);
});

test('heavy libraries load on first use', async () => {
  using home = scratchFolder();
  const env = isolatedEnv(home.path, { NODE_DEBUG: 'module,esm' });
  await using engine = new Child('The engine', [CLI, 'serve'], { env });
  let loads = '';
  engine.process.stderr.on('data', (text) => (loads += text));
  const heavy = () => new Set(loads.match(/(?<=node_modules.)(sharp|tesseract|playwright|node-pty|@swc|@xterm)/g));
  await expect.poll(() => readEngineFile(home.path)).toBeDefined();
  await using mcp = await connectMcp(readEngineFile(home.path));
  await mcp.client.listTools();
  await mcp.call('get_apps');
  expect(heavy()).toEqual(new Set());
  await mcp.call('rc_start', { command: process.execPath, args: ['--version'] });
  await expect.poll(heavy).toEqual(new Set(['node-pty', '@xterm']));
});
