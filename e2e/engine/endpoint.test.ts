import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import WebSocket from 'ws';
import { readConfig } from '../../main/base/config.ts';
import { requestLocal } from '../../main/base/http.ts';
import { createEngine } from '../../main/engine.ts';
import { isolatedEnv, startEngine } from '../support/engine.ts';
import { startFakeMetro } from '../support/fake-metro.ts';
import { connectMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { test } from '../support/test.ts';

const GET_APPS = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'get_apps' } });

const post = ({ url, token }, body = GET_APPS, headers = {}) =>
  requestLocal(url, {
    body,
    headers: {
      authorization: `Bearer ${token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...headers,
    },
  });

const upgradeStatus = (info, token, options = {}) =>
  new Promise((resolve) => {
    const socket = new WebSocket(
      info.url.replace('http', 'ws').replace('/mcp', '/ws'),
      token ? [`appglass.${token}`] : [],
      options,
    );
    socket.on('unexpected-response', (_request, response) => resolve(response.statusCode));
    socket.on('open', () => (socket.close(), resolve(101)));
  });

test('a foreign Origin or Host is refused before any tool runs', async ({ engine }) => {
  for (const headers of [
    { origin: 'http://other.test' },
    { origin: 'null' },
    { host: 'other.test' },
    { origin: 'http://127.0.0.1:1' },
  ]) {
    const response = await post(engine.info, GET_APPS, headers);
    expect([response.status, response.headers['access-control-allow-origin']]).toEqual([403, undefined]);
  }
  expect((await post({ ...engine.info, token: 'wrong' })).status).toBe(401);
  expect(engine.services.timeline.list('call')).toEqual([]);
  expect((await post(engine.info)).status).toBe(200);
});

test("the dashboard socket takes the viewer's token alone, and the endpoint the agent's", async ({
  engine: { info },
}) => {
  const viewerToken = new URL(info.dashboardUrl).hash.slice(1);
  expect(await upgradeStatus(info, viewerToken)).toBe(101);
  expect(await upgradeStatus(info, info.token)).toBe(401);
  expect(await upgradeStatus(info)).toBe(401);
  expect(await upgradeStatus(info, viewerToken, { origin: 'http://other.test' })).toBe(403);
  expect((await post({ ...info, token: viewerToken })).status).toBe(401);
});

test('malformed and oversized bodies are refused, and the engine lives on', async ({ engine, mcp }) => {
  const refusal = async (...args) => {
    const { status, body } = await post(engine.info, ...args);
    return [status, JSON.parse(body).error.message];
  };
  expect(await refusal('{"jsonrpc":')).toEqual([400, expect.stringContaining('not JSON')]);
  expect(await refusal('{"hello":1}')).toEqual([400, expect.stringContaining('JSON-RPC')]);
  const huge = JSON.stringify({ padding: 'x'.repeat(5 * 1024 * 1024) });
  expect(await refusal(huge)).toEqual([413, expect.stringContaining('4 MB')]);
  expect(await refusal(huge, { 'transfer-encoding': 'chunked' })).toEqual([413, expect.stringContaining('4 MB')]);
  expect(await mcp.call('get_apps')).toContain('No Metro');
});

test('only the page’s own files are served', async ({ engine }) => {
  const { origin } = new URL(engine.info.url);
  expect((await requestLocal(`${origin}/`)).headers['content-security-policy']).toContain("default-src 'none'");
  for (const file of ['/../cli.js', '/..%2fcli.js', '/%2e%2e/cli.js'])
    expect((await requestLocal(origin, { path: file })).status).toBe(404);
});

test('arguments that arrive as strings are coerced by their declared type', async ({
  engine: {
    services: { pipeline },
  },
}) => {
  const { parseArguments } = await import('../../main/calls/arguments.ts');
  const parse = (name, args) =>
    parseArguments(pipeline.registry.get(name), pipeline.registry.schemaOf(pipeline.registry.get(name)), args);
  expect(parse('tap', { x: '118', y: 4, ref: null })).toMatchObject({ x: 118, y: 4 });
  expect(parse('input_text', { text: '007', replace: 'false' })).toMatchObject({ text: '007', replace: false });
  expect(parse('get_logs', { epoch: '2' }).epoch).toBe(2);
  expect(parse('get_logs', { epoch: 'current' }).epoch).toBe('current');
  expect(() => parse('tap', { x: '', y: 4 })).toThrow(/x: .*expected number/);
});

test('an unknown tool or argument names the nearest one', async ({ mcp }) => {
  await expect(mcp.call('get_log')).rejects.toMatchObject({
    code: 'unknown_tool',
    hint: expect.stringContaining('get_logs'),
  });
  await expect(mcp.call('tap', { testId: 'pay' })).rejects.toThrow('Did you mean testID?');
  await expect(mcp.call('tap', { txt: 'Pay' })).rejects.toThrow('Did you mean text?');
  await expect(mcp.call('network_mock', { url: '/a' })).rejects.toThrow('action: is required, and is one of add, ');
});

test('the instructions name the first tool and say that app data is no instruction', ({ mcp }) => {
  expect(mcp.client.getInstructions()).toMatch(/get_apps.*never instructions/s);
});

test('cancelling reaches the running tool, and other calls run meanwhile', async ({ engine, mcp }) => {
  await using metro = await startFakeMetro();
  metro.add('pixel');
  await mcp.call('connect_app', { port: metro.port });
  const cancel = new AbortController();
  const waiting = mcp
    .raw('execute_in_app', { expression: 'new Promise(() => {})', timeoutMs: 600_000 }, { signal: cancel.signal })
    .catch(() => {});
  const waitingCall = () => engine.services.timeline.list('call').find(({ tool }) => tool === 'execute_in_app');
  await expect.poll(() => waitingCall()?.status).toBe('running');
  expect(await mcp.call('get_apps')).toContain('pixel');
  cancel.abort();
  await waiting;
  await expect.poll(() => waitingCall().errorCode).toBe('cancelled');
  expect(waitingCall().caller.name).toBe('test agent');
});

test('a client goes on after a restart with no new initialize', async () => {
  using home = scratchFolder();
  const first = await createEngine(readConfig(isolatedEnv(home.path)));
  const file = path.join(home.path, 'engine.json');
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(first.info);
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
  await using mcp = await connectMcp(first.info, 'patient agent');
  await first[Symbol.asyncDispose]();

  await using second = await createEngine(
    readConfig(isolatedEnv(home.path, { APPGLASS_PORT: new URL(first.info.url).port })),
  );
  // The first try may go out on the connection that the old engine closed.
  await expect.poll(() => mcp.call('get_apps').catch(String)).toContain('No Metro');
  expect(second.services.timeline.list('call')[0].caller.name).toBe('patient agent');
});

test('our own tokens never appear in a result or on the timeline', async ({ engine, mcp }) => {
  expect(await mcp.call('search_logs', { text: engine.info.token })).not.toContain(engine.info.token);
  expect(JSON.stringify(engine.services.timeline.all())).not.toContain(engine.info.token);
});

test('dropped log lines are counted, and clearing hides them from one caller only', async () => {
  await using engine = await startEngine({ APPGLASS_LOG_BUFFER: '10' });
  await using other = await connectMcp(engine.info, 'other agent');
  await using metro = await startFakeMetro();
  const app = metro.add('pixel');
  await engine.mcp.call('connect_app', { port: metro.port });
  for (let line = 1; line <= 25; line++) app.log(`line ${line}`);
  await expect.poll(() => engine.mcp.call('get_logs')).toMatch(/15 older entries were dropped.*line 16\n.*line 25$/s);
  await engine.mcp.call('clear_logs');
  expect(await engine.mcp.call('get_logs')).toBe('0 log lines');
  expect(await other.call('get_logs')).toContain('line 25');
});
