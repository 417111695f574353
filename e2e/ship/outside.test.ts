import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { runProgram } from '../support/cli.ts';
import { textOf } from '../support/mcp.ts';
import { test } from '../support/test.ts';

/** The script itself: on Windows, what lies in node_modules/.bin is not one. */
function bin(name, command) {
  const folder = packagePath('node_modules', '@modelcontextprotocol', name);
  return path.join(folder, JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8')).bin[command]);
}

/** The conformance suite cannot send a token. This adds it and passes on all else, changing only its own port to the engine's. */
async function addToken({ url, token }) {
  const enginePort = new URL(url).port;
  const relay = http.createServer((request, response) => {
    const { host, origin } = request.headers;
    const moved = (text) => text.replace(`:${relay.address().port}`, `:${enginePort}`);
    const headers = {
      ...request.headers,
      host: moved(host),
      ...(origin && { origin: moved(origin) }),
      authorization: `Bearer ${token}`,
    };
    request.pipe(
      http.request(url, { method: request.method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ),
    );
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${relay.address().port}/mcp`, [Symbol.dispose]: () => relay.close() };
}

// The suite's other scenarios call tools, prompts and resources of its own sample server.
test.for(['server-initialize', 'ping', 'tools-list', 'prompts-list', 'logging-set-level', 'dns-rebinding-protection'])(
  'conformance: %s',
  async (scenario, { engine }) => {
    using relay = await addToken(engine.info);
    const args = [
      '--import',
      new URL('node20/register.mjs', import.meta.url).href,
      bin('conformance', 'conformance'),
      'server',
      '--url',
      relay.url,
      '--scenario',
      scenario,
    ];
    const { code, stdout } = await runProgram(process.execPath, args, { cwd: engine.home });
    expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
    expect(code).toBe(0);
  },
);

test('the MCP Inspector calls a tool', async ({ engine: { info, home } }) => {
  const args = [
    '--cli',
    info.url,
    '--transport',
    'http',
    '--header',
    `Authorization: Bearer ${info.token}`,
    '--method',
    'tools/call',
    '--tool-name',
    'get_logs',
    '--tool-arg',
    'maxLogs=3',
  ];
  const { stdout, stderr } = await runProgram(process.execPath, [bin('inspector', 'mcp-inspector'), ...args], {
    env: { ...process.env, HOME: home, USERPROFILE: home },
  });
  expect(stdout, stderr).toContain('0 log lines');
});

test('the v2 client negotiates a version by itself', async ({ engine: { info } }) => {
  const client = new Client({ name: 'v2 agent', version: '1.0.0' }, { versionNegotiation: { mode: 'auto' } });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(info.url), {
      requestInit: { headers: { authorization: `Bearer ${info.token}` } },
    }),
  );
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('get_apps');
  expect(textOf(await client.callTool({ name: 'get_apps', arguments: {} }))).toContain('No Metro');
  await client.close();
});
