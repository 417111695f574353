import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { freePort } from '../../main/base/ports.ts';
import { startMetro, startPhone } from '../../main/cli/demo/sample.ts';
import { connected } from '../support/app.ts';
import { startEngine } from '../support/engine.ts';
import { filesOf, landed, middleOf } from '../support/edited-project.ts';

const RELEASES = [
  { version: '0.76.9', react: '18.3.1', cli: '15.0.1', hasSourceLines: false },
  // The newest whose Metro runs on Node 20.
  { version: '0.88.2', react: '19.3.0', cli: '20.2.0', hasSourceLines: true },
];

/** The install is kept between runs, because it takes minutes. */
async function install({ version, react, cli }) {
  const folder = path.join(tmpdir(), 'appglass-compat', version);
  mkdirSync(folder, { recursive: true });
  const dependencies = {
    react,
    'react-native': version,
    '@react-native/babel-preset': version,
    '@react-native/metro-config': version,
    '@react-native/community-cli-plugin': version,
    '@react-native-community/cli': cli,
    '@babel/core': '7',
    '@babel/runtime': '7',
  };
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ private: true, name: 'bare', dependencies }));
  for (const file of ['babel.config.js', 'metro.config.js'])
    cpSync(packagePath('resources', 'sample-app', file), path.join(folder, file));
  cpSync(packagePath('e2e/fixtures/apps/bare'), folder, { recursive: true });
  if (!existsSync(path.join(folder, 'node_modules', '.package-lock.json')))
    await promisify(execFile)('npm', ['install', '--no-audit', '--no-fund', '--legacy-peer-deps', '--ignore-scripts'], {
      cwd: folder,
      shell: process.platform === 'win32',
    });
  return folder;
}

test.for(RELEASES)(
  'React Native $version is inspected, driven and refreshed',
  { timeout: 1_200_000 },
  async (release) => {
    const folder = await install(release);
    const files = filesOf({ folder });
    const port = await freePort();
    await using _metro = await startMetro(folder, port);
    await using phone = await startPhone(port);
    await using engine = await startEngine({ APPGLASS_METRO_PORTS: String(port) });
    const { mcp } = engine;
    await mcp.call('connect_app', { adb: phone.address });
    await connected(engine);
    await expect.poll(() => mcp.call('get_component_tree')).toMatch(/^Counter\n View\n {2}Count\n {3}Text/);

    expect(await mcp.call('tap', { testID: 'more' })).toContain('Count 1');
    expect(await mcp.call('inspect_component', { componentName: 'Counter' })).toContain('useState 1');
    const atPoint = await mcp.call('inspect_at_point', middleOf(await mcp.call('measure', { componentName: 'Count' })));
    expect(atPoint).toContain('owners Count < Counter');
    expect(atPoint).toContain(release.hasSourceLines ? files.placeOf('Counter.js', '<Text>Count') : 'No source lines');

    files.edit('Counter.js', '>More<', '>Again<');
    expect(await landed(mcp, 'Counter.js')).toContain('applied by Fast Refresh');
    expect(await mcp.call('get_screen_state')).toContain('Again');
    files.edit('Counter.js', 'return (', 'return ((');
    await expect(landed(mcp, 'Counter.js')).rejects.toThrow(/build error in Counter\.js:\d+/);
    files.edit('Counter.js', 'return ((', 'return (');
    expect(await landed(mcp, 'Counter.js')).toContain('runs what is on disk');

    expect(await mcp.call('logbox', { action: 'push', message: 'hello' })).toContain('Pushed');
    expect(await mcp.call('logbox', { action: 'dismiss' })).toContain('error hello');
    await mcp.call('execute_in_app', { expression: "void setTimeout(() => JSON.parse('{'))" });
    await expect.poll(() => mcp.call('get_logs', { kind: 'crash' })).toContain('was not caught');
    expect(await mcp.call('reload_app')).toContain('epoch 2');
  },
);
