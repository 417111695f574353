import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { test as base, expect } from 'vitest';
import { Child } from '../../main/base/child.ts';
import { readEngineFile } from '../../main/base/home.ts';
import { packagePath } from '../../main/base/package.ts';
import { freePort, isListening } from '../../main/base/ports.ts';
import { isAlive } from '../../main/base/running-engine.ts';
import { CLI, runCli, runProgram, serve } from '../support/cli.ts';
import { isolatedEnv, startEngine } from '../support/engine.ts';
import { textOf } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';

async function stopEngine(home, signal = 'SIGTERM') {
  const engine = readEngineFile(home);
  if (!engine || engine.pid === process.pid || !(await isListening(Number(new URL(engine.url).port)))) return;
  process.kill(engine.pid, signal);
  await expect.poll(() => isListening(Number(new URL(engine.url).port))).toBe(false);
}

async function connectBridge(env, args = [], cli = CLI) {
  const client = new Client({ name: 'stdio agent', version: '1.0.0' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp', ...args], env, stderr: 'ignore' }),
  );
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.close() });
}

/** Appglass as an installed package, with Electron's package under its home and no binary, whatever this checkout has. */
function installedCopy(home) {
  const root = path.join(home, 'package');
  for (const name of ['dist', 'package.json']) cpSync(packagePath(name), path.join(root, name), { recursive: true });
  symlinkSync(packagePath('node_modules'), path.join(home, 'node_modules'), 'junction');
  const filter = (file) => !['dist', 'path.txt'].includes(path.relative(packagePath('node_modules', 'electron'), file));
  cpSync(packagePath('node_modules', 'electron'), path.join(home, 'electron', 'node_modules', 'electron'), {
    recursive: true,
    filter,
  });
  return path.join(root, 'dist', 'cli.js');
}

const test = base.extend({
  home: async ({}, use) => {
    using home = scratchFolder();
    await use(home.path);
    await stopEngine(home.path);
  },
  env: ({ home }, use) => use(isolatedEnv(home, { DISPLAY: undefined, WAYLAND_DISPLAY: undefined })),
});

test('call prints the result, and exits 1 when the tool fails', async ({ env }) => {
  await using _engine = await serve(env);
  expect(await runCli(['call', 'get_apps'], env)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('No Metro'),
  });
  expect(await runCli(['call', 'tap', '{"text":"Pay"}'], env)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('no_app'),
  });
  expect(await runCli(['call', 'tap', '{text:Pay}'], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not JSON'),
  });
  expect(JSON.parse((await runCli(['call', 'get_apps', '--json'], env)).stdout).content[0].type).toBe('text');
});

// On Windows one process cannot interrupt another.
test.skipIf(process.platform === 'win32')(
  'a home has one engine, which leaves no engine.json behind',
  async ({ env, home }) => {
    await using engine = await serve(env);
    expect(await runCli(['serve'], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`already runs for ${String(home)} (process ${engine.process.pid}`),
    });
    engine.process.kill('SIGINT');
    expect(await once(engine.process, 'exit')).toEqual([0, null]);
    expect(existsSync(path.join(home, 'engine.json'))).toBe(false);
  },
);

test('a taken port and a bad setting are explained', async ({ env }) => {
  const other = net.createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  const { port } = other.address();
  expect(await runCli(['serve', '--port', String(port)], env)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(`Port ${port} is taken.*\nNext: .*--port`),
  });
  other.close();
  expect(await runCli(['serve'], { ...env, APPGLASS_METRO_PORTS: '8081-80' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('APPGLASS_METRO_PORTS'),
  });
});

test.for([
  [
    'names a process id that now belongs to another program',
    JSON.stringify({ url: 'http://127.0.0.1:1/mcp', token: 'old', pid: process.pid }),
  ],
  ['is cut short', '{"url":"http://127.'],
])('an engine.json that %s is replaced', async ([, content], { env, home }) => {
  writeFileSync(path.join(home, 'engine.json'), content);
  expect(await runCli(['call', 'get_apps'], env)).toMatchObject({ code: 0 });
  expect(readEngineFile(home).token).not.toBe('old');
});

test('clients that start at once share one engine', async ({ env, home }) => {
  const results = await Promise.all([1, 2, 3].map(() => runCli(['call', 'get_apps'], env)));
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual([
    [0, ''],
    [0, ''],
    [0, ''],
  ]);
  await runCli(['stop'], env);
  expect(JSON.parse(readFileSync(path.join(home, 'usage.json'), 'utf8')).tools.get_apps.calls).toBe(3);
});

test('the stdio bridge starts the engine, and starts it again when it dies', async ({ env, home }) => {
  await using client = await connectBridge(env);
  expect(textOf(await client.callTool({ name: 'get_apps' }))).toContain('No Metro');
  const before = readEngineFile(home);
  await stopEngine(home, 'SIGKILL');
  expect(textOf(await client.callTool({ name: 'get_apps' }))).toContain('No Metro');
  expect(readEngineFile(home)).toMatchObject({
    token: before.token,
    pid: expect.not.toSatisfy((pid) => pid === before.pid),
  });
  await expect(client.callTool({ name: 'get_apps', arguments: { padding: 'x'.repeat(5_000_000) } })).rejects.toThrow(
    '4 MB',
  );
});

test("the bridge gives the engine's opening answers with no engine, and the first call says why there is none", async ({
  env,
}) => {
  const opening = async (client) => [
    client.getServerVersion(),
    client.getServerCapabilities(),
    client.getInstructions(),
    await client.listTools(),
    await client.listPrompts(),
  ];
  await using engine = await startEngine();
  const broken = { ...env, APPGLASS_LOG_BUFFER: 'many' };
  await using bridge = await connectBridge(broken);
  expect(await opening(bridge)).toEqual(await opening(engine.mcp.client));
  await expect(bridge.callTool({ name: 'get_apps' })).rejects.toThrow('APPGLASS_LOG_BUFFER');
  await using mistyped = await connectBridge(broken, ['--tools', 'see,terminals']);
  await expect(mistyped.listTools()).rejects.toThrow(/no tool group "terminals".*terminal,/);
});

test('stop ends an engine that a call started', async ({ env, home }) => {
  await runCli(['call', 'get_apps'], env);
  const { pid, url } = readEngineFile(home);
  expect((await runCli(['stop'], env)).stdout).toBe(`Stopped the engine (process ${pid}).\n`);
  expect(await isListening(Number(new URL(url).port))).toBe(false);
  expect(await runCli(['stop'], env)).toMatchObject({ code: 0, stdout: expect.stringContaining('No engine runs') });
});

const onPosix = test.skipIf(process.platform === 'win32');

onPosix('stop ends an engine that is suspended', async ({ env }) => {
  await using engine = await serve(env);
  engine.process.kill('SIGSTOP');
  expect((await runCli(['stop'], env)).stdout).toBe(`Stopped the engine (process ${engine.process.pid}).\n`);
});

onPosix('an engine that cannot remove engine.json still ends its programs', async ({ env, home }) => {
  await using engine = await serve(env);
  const program = { command: 'sh', args: ['-c', `trap '' HUP; echo $$ > ${String(home)}/pid; exec sleep 600`] };
  await runCli(['call', 'rc_start', JSON.stringify(program)], env);
  await expect.poll(() => readFileSync(path.join(home, 'pid'), 'utf8')).toMatch(/\d\n/);
  // Permissions do not bind root, and a folder in the file's place does.
  rmSync(path.join(home, 'engine.json'));
  mkdirSync(path.join(home, 'engine.json'));
  engine.process.kill('SIGTERM');
  const exit = await once(engine.process, 'exit');
  rmSync(path.join(home, 'engine.json'), { recursive: true });
  expect(exit).toEqual([0, null]);
  await expect.poll(() => isAlive(Number(readFileSync(path.join(home, 'pid'), 'utf8')))).toBe(false);
});

onPosix('a home with no room is named at once, and nothing is left in the way', async ({ env, home }) => {
  for (const command of [['call', 'get_apps'], ['serve']])
    expect(
      await runProgram('sh', ['-c', 'ulimit -f 0; exec "$@"', 'sh', process.execPath, CLI, ...command], { env }),
    ).toMatchObject({ code: 1, stderr: expect.stringContaining(`Cannot write to ${String(home)}: EFBIG`) });
  expect(readdirSync(home)).toEqual(['start.log']);
});

test('a bridge goes on when the tokens are changed', async ({ env, home }) => {
  await using client = await connectBridge({ ...env, APPGLASS_PORT: String(await freePort()) });
  await client.callTool({ name: 'get_apps' });
  const { url, token } = readEngineFile(home);
  await stopEngine(home);
  rmSync(path.join(home, 'tokens.json'));
  await using _engine = await serve({ ...env, APPGLASS_PORT: new URL(url).port });
  expect(readEngineFile(home).token).not.toBe(token);
  expect(textOf(await client.callTool({ name: 'get_apps' }))).toContain('No Metro');
});

test('after an upgrade, callers are told to replace the running engine', async ({ env, home }) => {
  const cli = installedCopy(home);
  const call = (...args) => runProgram(process.execPath, [cli, 'call', ...args], { env });
  expect(await call('get_apps')).toMatchObject({ code: 0, stderr: '' });
  const chunks = path.join(path.dirname(cli), 'chunks');
  for (const name of readdirSync(chunks)) if (name.startsWith('play-')) rmSync(path.join(chunks, name));
  appendFileSync(cli, '// The next release.\n');
  expect(await call('run_flow', '{"yaml": "- back"}')).toMatchObject({
    stdout: expect.stringMatching(/^engine_outdated: .*appglass stop/s),
    stderr: expect.stringContaining('another build'),
  });
  await using bridge = await connectBridge(env, [], cli);
  const answer = async () => JSON.stringify(await bridge.callTool({ name: 'get_apps' }));
  expect(await answer()).toMatch(/No Metro.*another build/);
  expect(await answer()).not.toContain('another build');
});

// The login shell is started by a library, which takes no environment from us.
onPosix(
  'the engine that a call starts knows the named secrets, and no program that it starts does',
  async ({ env, home }) => {
    const shell = path.join(home, 'shell');
    writeFileSync(shell, `#!/bin/sh\nenv > ${String(home)}/shell-env\n`, { mode: 0o700 });
    const withSecret = { ...env, SHELL: shell, APPGLASS_SECRET_INVITE: 'made-up-invite-71' };
    expect((await runCli(['call', 'list_secrets'], withSecret)).stdout).toContain('INVITE');
    const program = { command: 'sh', args: ['-c', `env > ${String(home)}/program-env`] };
    await runCli(['call', 'rc_start', JSON.stringify(program)], withSecret);
    for (const name of ['shell-env', 'program-env']) {
      await expect.poll(() => readFileSync(path.join(home, name), 'utf8')).toContain('APPGLASS_HOME');
      expect(readFileSync(path.join(home, name), 'utf8')).not.toContain('made-up-invite-71');
    }
  },
);

test('a mistyped command names the nearest one', async ({ env }) => {
  expect(await runCli(['docter'], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean doctor?'),
  });
});

test.skipIf(process.platform !== 'linux')(
  'with no display, plain appglass says so and serves the dashboard',
  async ({ env, home }) => {
    await using app = new Child('appglass', [CLI], { env });
    await app.prints(/no display.*Dashboard +http/s, 60_000);
    expect(await (await fetch(readEngineFile(home).dashboardUrl)).text()).toContain('<title>Appglass</title>');
  },
);

test('when Electron cannot be fetched, the browser takes over', async ({ env, home }) => {
  const cli = installedCopy(home);
  const mirror = http.createServer((_request, response) => response.writeHead(404).end());
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  const settings = { DISPLAY: ':0', BROWSER: 'none', ELECTRON_MIRROR: `http://127.0.0.1:${mirror.address().port}/` };
  await using app = new Child('appglass', [cli], { env: { ...env, ...settings } });
  await app.prints(/Dashboard +http/, 120_000);
  mirror.close();
  expect(app.output).toMatch(/Fetching Electron.*404.*Electron is not available/s);
});

test('--version gives the package’s version', async ({ env }) => {
  expect((await runCli(['--version'], env)).stdout.trim()).toBe(
    JSON.parse(readFileSync('package.json', 'utf8')).version,
  );
});
