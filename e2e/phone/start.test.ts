import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { Call } from '../../main/base/call.ts';
import { Child } from '../../main/base/child.ts';
import { packagePath } from '../../main/base/package.ts';
import { isListening } from '../../main/base/ports.ts';
import { stageSample } from '../../main/cli/demo/sample.ts';
import { findProject } from '../../main/devices/virtual/project.ts';
import { connected } from '../support/app.ts';
import { isolatedEnv, startEngine } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { test } from '../support/test.ts';

const START = { timeout: 300_000 };

function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
}

test(
  'start_virtual_phone starts Metro once, `appglass phone` finds it, and all of it stops with the engine',
  START,
  async () => {
    using folder = scratchFolder();
    await stageSample(folder.path, new AbortController().signal);
    writeFiles(folder.path, { 'android/app/build.gradle': 'defaultConfig {\n  applicationId "com.acme.shop"\n}' });
    let ports;
    {
      await using engine = await startEngine({ XDG_RUNTIME_DIR: folder.path });
      const start = (args) => engine.mcp.call('start_virtual_phone', { cwd: path.join(folder.path, 'src'), ...args });
      const portsIn = (text) =>
        /^Running com.acme.shop on the virtual phone 127.0.0.1:(\d+), from Metro on port (\d+)/
          .exec(text)
          .slice(1)
          .map(Number);
      await expect(start({ waitMs: 0 })).rejects.toMatchObject({ code: 'still_starting' });
      await expect(engine.mcp.call('get_screen_state')).rejects.toMatchObject({ code: 'still_starting' });
      await expect
        .poll(() => engine.mcp.call('get_apps'), START)
        .toMatch(/Terminal t1 ends with:\n[^]*Metro|connected/);
      // It goes on, and attaches unasked.
      await connected(engine);
      ports = portsIn(await start());
      expect(await engine.mcp.call('rc_read_screen', { session_id: 't1' })).toMatch(/BUNDLE +\.\/index/);
      expect(await engine.mcp.call('get_screen_state')).toContain('Glass Shop');
      expect(portsIn(await start())).toEqual(ports);

      const [tablet, metro] = portsIn(await start({ screen: 'tablet' }));
      expect(metro).toBe(ports[1]);
      expect(await engine.mcp.call('get_screen_state', { device: `127.0.0.1:${tablet}` })).toContain('1250x2000');
      await expect(engine.mcp.call('stop_virtual_phone')).rejects.toMatchObject({ code: 'bad_arguments' });
      await engine.mcp.call('stop_virtual_phone', { address: `127.0.0.1:${tablet}` });
      expect([await isListening(tablet), await isListening(metro)]).toEqual([false, true]);

      // A dev server that was stopped comes back on its port, under the same phone.
      await engine.mcp.call('rc_stop', { session_id: 't1' });
      await expect.poll(() => engine.mcp.call('get_bundle_status')).toContain('Metro is down');
      expect(portsIn(await start())).toEqual(ports);
      expect(await engine.mcp.call('get_screen_state')).not.toContain('staleBundle');

      const env = isolatedEnv(engine.home, { APPGLASS_METRO_PORTS: String(metro), XDG_RUNTIME_DIR: folder.path });
      await using cli = new Child('appglass phone', [packagePath('dist', 'cli.js'), 'phone', '--adb-port', '0'], {
        cwd: folder.path,
        env,
      });
      expect(await cli.prints(/Attached to|Appglass has|Not attached/, START.timeout)).toBe('Attached to');
      expect(cli.output).toContain(`on port ${metro}`);
      expect(cli.output).toMatch(/^Found the dev server/);
    }
    await expect.poll(() => Promise.all(ports.map((port) => isListening(port)))).toEqual([false, false]);
  },
);

test('a folder that cannot run is refused with the cause', async ({ mcp }) => {
  using folder = scratchFolder();
  const start = (args) => mcp.call('start_virtual_phone', { cwd: folder.path, ...args });
  await expect(start()).rejects.toMatchObject({ code: 'no_project' });
  await expect(start({ screen: '9000x9000' })).rejects.toMatchObject({
    code: 'bad_arguments',
    hint: expect.stringContaining('tablet'),
  });
  writeFiles(folder.path, { 'package.json': '{ "dependencies": ' });
  await expect(start()).rejects.toMatchObject({ code: 'bad_project' });
  writeFiles(folder.path, { 'package.json': '{ "dependencies": { "react-native": "*" } }' });
  await expect(start()).rejects.toMatchObject({ code: 'not_installed' });
  writeFiles(folder.path, { 'node_modules/react-native/package.json': '{ "version": "0.74.5" }' });
  await expect(start()).rejects.toMatchObject({ code: 'unsupported', text: expect.stringMatching(/0.74.5.*0.76/) });
  // A worktree inside the checkout does not borrow its packages.
  writeFiles(folder.path, {
    'tree/.git': 'gitdir: ../.git/worktrees/tree',
    'tree/package.json': '{ "dependencies": { "react-native": "*" } }',
    'tree/yarn.lock': '',
  });
  await expect(start({ cwd: path.join(folder.path, 'tree') })).rejects.toMatchObject({
    code: 'not_installed',
    hint: expect.stringContaining('yarn install'),
  });
  writeFiles(folder.path, {
    'node_modules/react-native/package.json': '{}',
    'node_modules/react-native/cli.js': 'throw new Error("metro.config.js is broken")',
  });
  await expect(start()).rejects.toMatchObject({
    code: 'start_failed',
    text: expect.stringContaining('metro.config.js is broken'),
  });
});

async function projectIn(folder) {
  using call = new Call(60_000);
  return await findProject(folder, '/', process.env, call);
}

test('project files are read as editors save them', async () => {
  using folder = scratchFolder();
  writeFiles(folder.path, {
    'package.json': '\ufeff{\r\n"dependencies": { "expo": "*" }\r\n}',
    'app.json': '{ // mine\n"expo": { "android": { "package": "com.acme.one" } } }',
    'node_modules/expo/package.json': '{}',
    'node_modules/react-native/package.json': '{}',
  });
  expect(await projectIn(` ${folder.path} `)).toMatchObject({ kind: 'expo', packageName: 'com.acme.one' });
});

test("app.config.ts is read by the project's own Expo, in another process", async () => {
  using folder = scratchFolder();
  const packages = realpathSync(packagePath('e2e', 'fixtures', 'expo-packages', 'node_modules'));
  symlinkSync(packages, path.join(folder.path, 'node_modules'), 'junction');
  writeFiles(folder.path, {
    'package.json': '{ "name": "acme", "dependencies": { "expo": "*" } }',
    'app.json': '{ "expo": { "android": { "package": "com.acme" } } }',
    '.env': 'VARIANT=beta',
    'app.config.ts': `
      console.log('noise');
      setInterval(() => {}, 1000);
      process.env.CONFIG_RAN = 'yes';
      export default ({ config }: { config: any }) =>
        ({ ...config, android: { package: config.android.package + '.' + process.env.VARIANT } });`,
  });
  expect(await projectIn(folder.path)).toMatchObject({ packageName: 'com.acme.beta' });
  expect(process.env.CONFIG_RAN).toBeUndefined();

  writeFiles(folder.path, { 'app.config.ts': 'throw new Error("API_URL is not set")' });
  await expect(projectIn(folder.path)).rejects.toMatchObject({
    code: 'bad_project',
    message: expect.stringContaining('API_URL is not set'),
  });
});
