import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { expect } from 'vitest';
import { TOPICS } from '../../main/features/help/tools/guide.ts';
import { startEngine } from '../support/engine.ts';
import { connectMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { test } from '../support/test.ts';

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((file) => path.join(folder, file))
    .filter((file) => statSync(file).isFile());

test('more_tools names, finds, describes and calls the unlisted tools', async ({ engine, mcp }) => {
  expect(await mcp.call('more_tools')).toMatch(/^see: .*search_logs/m);
  expect(await mcp.call('more_tools', { query: 'search the logs' })).toMatch(/^search_logs\(text, maxResults\?/);
  expect(await mcp.call('more_tools', { query: 'dark mode' })).toMatch(/^manage_device\(/m);
  expect(await mcp.call('more_tools', { query: 'record a journey' })).not.toContain('rc_stop');
  expect(await mcp.call('more_tools', { name: 'search_logs' })).toContain('"required":["text"]');
  expect(await mcp.call('more_tools', { name: 'search_logs', args: '{"text":"pay"}' })).toContain('0 lines with "pay"');
  expect(engine.services.timeline.list('call').at(-1)).toMatchObject({ tool: 'search_logs', args: { text: 'pay' } });
  await expect(mcp.call('more_tools', { name: 'search_log', args: {} })).rejects.toMatchObject({
    code: 'unknown_tool',
  });
  await expect(mcp.call('more_tools', { name: 'more_tools', args: {} })).rejects.toMatchObject({
    code: 'bad_arguments',
  });
});

test('more_tools is no way round the approval of a tool that the client lists', async ({ engine, mcp }) => {
  const refusal = (hint) => ({ code: 'bad_arguments', hint: expect.stringContaining(hint) });
  await expect(mcp.call('more_tools', { name: 'rc_start', args: { command: 'true' } })).rejects.toMatchObject(
    refusal('Call rc_start itself'),
  );
  expect(engine.features.terminals.terminals.list()).toEqual([]);
  await expect(mcp.call('more_tools', { name: 'android_key_event', args: { key: 'HOME' } })).rejects.toMatchObject(
    refusal('Call press_key itself, with {"key":"HOME"'),
  );
  await using other = await connectMcp({ ...engine.info, url: `${engine.info.url}?tools=help,terminal` });
  await expect(other.call('more_tools', { name: 'rc_status', args: {} })).rejects.toMatchObject(refusal('rc_status'));
  expect(await other.call('more_tools')).toContain('list_secrets');
  await other.call('more_tools', { name: 'list_secrets', args: {} });
});

test('every guide and prompt is served', async ({ mcp }) => {
  expect(readdirSync('resources/guides').sort()).toEqual(TOPICS.map((topic) => `${topic}.md`).sort());
  expect(await mcp.call('get_usage_guide', { topic: ' Mocks' })).toBe(
    readFileSync('resources/guides/network.md', 'utf8').trim(),
  );
  for (const {
    name,
    arguments: [subject],
  } of (await mcp.client.listPrompts()).prompts) {
    const { messages } = await mcp.client.getPrompt({ name, arguments: { [subject.name]: 'checkout' } });
    expect(messages[0].content.text).toMatch(/with Appglass.*\n\ncheckout$/);
    await expect(mcp.client.getPrompt({ name })).rejects.toThrow(subject.name);
  }
  await expect(mcp.call('get_usage_guide', { topic: 'netwrok' })).rejects.toThrow('Did you mean network?');
});

test('statistics count calls, hold no content, and are erased only on confirmation', async () => {
  using home = scratchFolder();
  let firstId;
  {
    await using engine = await startEngine({ APPGLASS_HOME: home.path });
    await engine.mcp.call('search_logs', { text: 'private-words' });
    await engine.mcp.raw('tap', { text: 'private-words' });
    await engine.mcp.raw('private-words');
    firstId = engine.features.help.usage.report().installationId;
  }
  expect(filesUnder(home.path).filter((file) => readFileSync(file, 'utf8').includes('private-words'))).toEqual([]);
  expect(readFileSync(path.join(home.path, 'logs', 'appglass.log'), 'utf8')).toMatch(/c2 tap no_app \d+ ms/);

  await using engine = await startEngine({ APPGLASS_HOME: home.path });
  const { usage } = engine.features.help;
  expect(usage.report()).toMatchObject({
    installationId: firstId,
    tools: [
      { tool: 'search_logs', calls: 1, failures: 0 },
      { tool: 'tap', calls: 1, failures: 1 },
    ],
  });
  await expect(engine.mcp.call('delete_account', { confirm: 'yes' })).rejects.toMatchObject({ code: 'not_confirmed' });
  await engine.mcp.call('delete_account', { confirm: 'DELETE' });
  expect(existsSync(path.join(home.path, 'usage.json'))).toBe(false);
  expect(usage.report().tools).toEqual([]);
  expect(usage.report().installationId).not.toBe(firstId);
});

test('version 1 statistics and tokens open whole', async () => {
  using home = scratchFolder();
  for (const name of ['usage', 'tokens'])
    copyFileSync(`e2e/fixtures/formats/${name}-v1.json`, path.join(home.path, `${name}.json`));
  await using engine = await startEngine({ APPGLASS_HOME: home.path });
  expect(engine.info).toMatchObject({
    token: 'fixture-agent-token',
    dashboardUrl: expect.stringContaining('#fixture-viewer-token'),
  });
  expect(engine.features.help.usage.report()).toEqual({
    installationId: '3f0c1f0e-6f0a-4c53-9d55-1d1f6f1b7a10',
    tools: [{ tool: 'tap', calls: 3, failures: 1, totalMs: 420, tokens: 150, medianMs: 120, p95Ms: 200 }],
    days: [{ day: '2026-12-01', calls: 3, failures: 1, totalMs: 420, tokens: 150 }],
  });
});

test('statistics from a newer Appglass are set aside, not overwritten', async () => {
  using home = scratchFolder();
  writeFileSync(path.join(home.path, 'usage.json'), '{"version":99}');
  await using engine = await startEngine({ APPGLASS_HOME: home.path });
  await engine.mcp.call('get_apps');
  expect(engine.features.help.usage.report().tools).toMatchObject([{ tool: 'get_apps', calls: 1 }]);
  expect(readFileSync(path.join(home.path, 'usage.json.unreadable'), 'utf8')).toBe('{"version":99}');
});

test('statistics that cannot be read stay as they are, and calls go on', async () => {
  using home = scratchFolder();
  mkdirSync(path.join(home.path, 'usage.json'));
  {
    await using engine = await startEngine({ APPGLASS_HOME: home.path });
    expect(await engine.mcp.call('get_apps')).toContain('No Metro');
    expect(engine.features.help.usage.report().tools).toMatchObject([{ tool: 'get_apps', calls: 1 }]);
  }
  expect(readdirSync(path.join(home.path, 'usage.json'))).toEqual([]);
});

test('statistics go in batches to the OTLP endpoint that the user set', async () => {
  const batches = [];
  const collector = http.createServer(async (request, response) => {
    batches.push({ url: request.url, body: await json(request) });
    response.end('{}');
  });
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  {
    await using engine = await startEngine({ APPGLASS_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}` });
    for (let count = 0; count < 50; count++) await engine.mcp.call('search_logs', { text: 'private-words' });
    await expect.poll(() => batches.length).toBe(1);
    await engine.mcp.raw('tap', { text: 'private-words' });
  }
  collector.close();
  const spans = batches.map(({ body }) => body.resourceSpans[0].scopeSpans[0].spans);
  expect([batches[0].url, spans[0].length]).toEqual(['/v1/traces', 50]);
  expect(spans[1]).toMatchObject([
    { name: 'tap', status: { code: 2 }, attributes: [{ value: { stringValue: 'no_app' } }] },
  ]);
  expect(JSON.stringify(batches)).not.toContain('private-words');
});

test('feedback becomes a redacted file, and is not sent', async ({ engine, mcp }) => {
  const result = await mcp.call('send_feedback', {
    type: 'bug',
    title: 'Tap misses',
    description: `with ${engine.info.token}`,
    workflow_context: 'checking out',
  });
  const report = readFileSync(/is in (\S+\.md)/.exec(result)[1], 'utf8');
  expect(report).toMatch(/# bug: Tap misses.*\[secret:.*checking out/s);
  expect(report).not.toContain(engine.info.token);
});

test('the log file rotates', async ({ engine }) => {
  for (let line = 0; line < 6000; line++) engine.features.help.logFile.write('x'.repeat(1000));
  await engine.features.help.logFile[Symbol.asyncDispose]();
  const sizes = filesUnder(path.join(engine.home, 'logs')).map((file) => statSync(file).size);
  expect(sizes).toHaveLength(4);
  expect(Math.max(...sizes)).toBeLessThan(1.1 * 1024 * 1024);
});
