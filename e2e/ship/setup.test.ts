import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
  existsSync,
} from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { test as base, expect } from 'vitest';
import { addChecksum } from '../../main/base/checksum.ts';
import { packagePath } from '../../main/base/package.ts';
import { CLI, runCli, runProgram } from '../support/cli.ts';
import { isolatedEnv, startEngine } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';

const test = base.extend({
  user: async ({}, use) => {
    using folder = scratchFolder();
    const at = (file) => path.join(folder.path, file);
    const env = isolatedEnv(at('data'), {
      HOME: folder.path,
      USERPROFILE: folder.path,
      XDG_CONFIG_HOME: undefined,
      CLAUDE_CONFIG_DIR: undefined,
      CODEX_HOME: undefined,
      GEMINI_CLI_HOME: undefined,
      APPDATA: undefined,
    });
    const write = (file, content) => {
      mkdirSync(path.dirname(at(file)), { recursive: true });
      writeFileSync(at(file), content, { mode: 0o600 });
    };
    await use({
      at,
      env,
      write,
      read: (file) => readFileSync(at(file), 'utf8'),
      setup: (...args) => runCli(['setup', ...args], env, { cwd: folder.path }),
    });
  },
});

const VSCODE = `${{ darwin: 'Library/Application Support', win32: 'AppData/Roaming' }[process.platform] ?? '.config'}/Code/User/mcp.json`;

test.for([
  ['claude', '.claude.json', 'mcpServers', '.claude/skills'],
  ['cursor', '.cursor/mcp.json', 'mcpServers', '.cursor/skills'],
  ['vscode', VSCODE, 'servers', '.copilot/skills'],
  ['codex', '.codex/config.toml', 'mcp_servers', '.agents/skills'],
  ['gemini', '.gemini/settings.json', 'mcpServers', '.agents/skills'],
  ['windsurf', '.codeium/windsurf/mcp_config.json', 'mcpServers', '.codeium/windsurf/skills'],
])('setup %s adds the server and the skill, and is safe to repeat', async ([client, file, key, skills], { user }) => {
  expect(await user.setup(client)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`Updated ${user.at(file)}`),
  });
  const text = user.read(file);
  expect((file.endsWith('.toml') ? parseToml : JSON.parse)(text)[key].appglass).toMatchObject({
    command: process.execPath,
    args: [expect.stringContaining('cli.js'), 'mcp'],
  });
  expect(user.read(`${skills}/appglass/SKILL.md`)).toMatch(/^---\nname: appglass/);
  expect(JSON.parse((await user.setup(client, '--json')).stdout).map(({ changed }) => changed)).toEqual([false, false]);
  expect(user.read(file)).toBe(text);
});

test('the entry that it writes really connects', async ({ user }) => {
  await using engine = await startEngine();
  const { appglass } = JSON.parse(
    (await runCli(['setup', 'cursor', '--print'], { ...user.env, APPGLASS_HOME: engine.home })).stdout,
  ).mcpServers;
  expect(existsSync(user.at('.cursor'))).toBe(false);
  expect(JSON.stringify(appglass)).not.toContain(engine.info.token);
  const client = new Client({ name: 'cursor', version: '1' });
  await client.connect(new StdioClientTransport(appglass));
  await client.callTool({ name: 'get_apps' });
  await client.close();
  expect(engine.services.timeline.list('call')[0].caller.name).toBe('cursor');
});

test('comments, other servers, line ends, permissions and a link all stay', async ({ user }) => {
  user.write(
    'dotfiles/mcp.json',
    '\ufeff// mine\r\n{\r\n\t"mcpServers": {\r\n\t\t"other": { "command": "x" }, // keep\r\n\t\t"appglass": { "command": "old", "args": ["mcp", "--tools", "all"], "env": { "MINE": "1" } },\r\n\t},\r\n}\r\n',
  );
  mkdirSync(user.at('.cursor'));
  symlinkSync(user.at('dotfiles/mcp.json'), user.at('.cursor/mcp.json'));
  expect((await user.setup('cursor')).code).toBe(0);
  const text = user.read('dotfiles/mcp.json');
  expect(text).toMatch(/^\/\/ mine\r\n.*\/\/ keep\r\n/s);
  expect(text).not.toMatch(/[^\r]\n/);
  expect(parseJson(text).mcpServers).toMatchObject({
    other: { command: 'x' },
    appglass: { type: 'stdio', command: process.execPath, args: [CLI, 'mcp', '--tools', 'all'], env: { MINE: '1' } },
  });
  expect(lstatSync(user.at('.cursor/mcp.json')).isSymbolicLink()).toBe(true);
  if (process.platform !== 'win32') expect(statSync(user.at('dotfiles/mcp.json')).mode & 0o777).toBe(0o600);
});

test('a TOML file keeps every line but those of the fields that change', async ({ user }) => {
  const kept = [
    '# mine\r\nmodel = "m" # why\r\nprompt = """\r\n[mcp_servers.appglass]\r\n"""\r\n\r\n["mcp_servers".appglass] # ours\r\n',
    'tool_timeout_sec = 90 # slow\r\n',
    '\r\n# about other\r\n[mcp_servers.other]\r\ncommand = "x"',
  ];
  const old = [
    'command = "old"\r\nargs = [\r\n  "mcp", "--tools=all",\r\n]\r\n',
    '[mcp_servers.appglass.env]\r\nMINE = "1"\r\n',
  ];
  user.write('.codex/config.toml', kept[0] + old[0] + kept[1] + old[1] + kept[2]);
  await user.setup('codex');
  const text = user.read('.codex/config.toml');
  for (const part of kept) expect(text).toContain(part);
  expect(text).not.toMatch(/[^\r]\n/);
  expect(parseToml(text).mcp_servers.appglass).toEqual({
    command: process.execPath,
    args: [CLI, 'mcp', '--tools=all'],
    tool_timeout_sec: 90,
    env: { MINE: '1', APPGLASS_HOME: user.at('data'), APPGLASS_PORT: '0' },
  });
});

test.for([
  ['cursor', '.cursor/mcp.json', '{\n  "mcpServers": {\n    "a": oops\n', 'line 3'],
  ['cursor', '.cursor/mcp.json', '{ "mcpServers": [] }', 'not an object'],
  ['cursor', '.cursor/mcp.json', Buffer.from('\ufeff{}', 'utf16le'), 'UTF-8'],
  ['cursor', '.cursor/mcp.json', '{ "mcpServers": {}, "mcpServers": {} }', 'written twice'],
  ['codex', '.codex/config.toml', '[mcp_servers.appglass]\nenabled = false\n', 'switched off'],
  ['codex', '.codex/config.toml', '\nmodel = \n', 'TOML (line 2)'],
  ['codex', '.codex/config.toml', 'mcp_servers = { other = { command = "x" } }\n', 'untouched'],
])('a %s file that cannot be edited is left untouched (%#)', async ([client, file, content, reason], { user }) => {
  user.write(file, content);
  expect(await user.setup(client)).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
  expect(readFileSync(user.at(file))).toEqual(Buffer.from(content));
});

const SKILL = '.cursor/skills/appglass/SKILL.md';

test('the skill of an earlier release is replaced, and an edited one is kept', async ({ user }) => {
  const shipped = readFileSync(packagePath('resources', 'skill', 'SKILL.md'), 'utf8');
  for (const earlier of [
    readFileSync(packagePath('e2e', 'fixtures', 'formats', 'skill-0.1.0.md')),
    addChecksum('SKILL.md', Buffer.from('# An earlier skill\n'), 'markup'),
  ]) {
    user.write(SKILL, earlier);
    expect((await user.setup('cursor')).stdout).toContain(`Updated ${user.at(SKILL)}`);
    expect(user.read(SKILL)).toContain(shipped);
  }
  const edited = user.read(SKILL).replace('# Appglass', '# Appglass, our way');
  user.write(SKILL, edited);
  expect(await user.setup('cursor')).toMatchObject({ code: 0, stdout: expect.stringContaining('left as it is') });
  expect(user.read(SKILL)).toBe(edited);
});

test('read-only settings are left untouched', async ({ user }) => {
  user.write('.cursor/mcp.json', '{}');
  chmodSync(user.at('.cursor/mcp.json'), 0o444);
  expect(await user.setup('cursor')).toMatchObject({ code: 1, stderr: expect.stringMatching(/read-only.*--print/s) });
  expect(user.read('.cursor/mcp.json')).toBe('{}');
});

test.skipIf(process.platform === 'win32')(
  'settings that do not fit on the disk stay as they were',
  async ({ user }) => {
    const settings = JSON.stringify({ history: 'x'.repeat(5000) });
    user.write('.cursor/mcp.json', settings);
    // A limit on file size cuts a write short, as a disk that fills up does.
    const limited = ['-c', 'ulimit -f 2; exec "$@"', 'sh', process.execPath, CLI, 'setup', 'cursor'];
    expect(await runProgram('sh', limited, { env: user.env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Nothing was changed'),
    });
    expect(user.read('.cursor/mcp.json')).toBe(settings);
    expect(readdirSync(user.at('.cursor'))).toEqual(['mcp.json']);
  },
);

test('a project file holds no token and no path of this machine', async ({ user }) => {
  await user.setup('claude', '--project');
  expect(JSON.parse(user.read('.mcp.json'))).toEqual({
    mcpServers: { appglass: { type: 'stdio', command: 'appglass', args: ['mcp'] } },
  });
  expect(await user.setup('windsurf', '--project')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('without --project'),
  });
});
