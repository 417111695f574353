import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { extractAll } from '@electron/asar';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Child } from '../../main/base/child.ts';
import { readEngineFile } from '../../main/base/home.ts';
import { packagePath } from '../../main/base/package.ts';
import { startProject } from '../support/app.ts';
import { runProgram } from '../support/cli.ts';
import { isolatedEnv } from '../support/engine.ts';
import { connectMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';

/** Packages the app around an empty stand-in for Electron. Fuses are bits in the real binary, so they cannot be set here. */
async function packageApp(folder) {
  const standIn = path.join(folder, 'electron');
  mkdirSync(standIn);
  writeFileSync(path.join(standIn, 'electron'), '');
  const { build, Platform } = await import('electron-builder');
  const { electronFuses, ...config } = parse(readFileSync(packagePath('electron-builder.yml'), 'utf8'));
  const file = path.join(folder, 'builder.json');
  writeFileSync(
    file,
    JSON.stringify({
      ...config,
      electronDist: standIn,
      directories: { ...config.directories, output: path.join(folder, 'out') },
    }),
  );
  await build({
    projectDir: packagePath(),
    config: file,
    targets: Platform.LINUX.createTarget('dir'),
    publish: 'never',
  });
  const [unpacked] = readdirSync(path.join(folder, 'out')).filter((name) => name.endsWith('-unpacked'));
  return { resources: path.join(folder, 'out', unpacked, 'resources'), electronFuses };
}

test.skipIf(process.platform !== 'linux')(
  'the packaged app runs its engine, the phone, a terminal, an image and OCR',
  { timeout: 600_000 },
  async () => {
    using folder = scratchFolder();
    await using project = await startProject();
    const [{ resources, electronFuses }] = await Promise.all([
      packageApp(folder.path),
      // Metro bundles meanwhile.
      fetch(`http://127.0.0.1:${project.port}/index.bundle?platform=android&dev=true&lazy=true&minify=false`).then(
        (bundle) => bundle.text(),
      ),
    ]);
    expect(electronFuses.runAsNode).toBe(true);
    const outside = [
      'resources/sample-app/package-lock.json',
      'resources/skill/SKILL.md',
      'node_modules/node-pty/prebuilds',
      'node_modules/@tesseract.js-data/eng',
      'node_modules/@img/sharp-wasm32',
    ];
    expect(outside.filter((file) => !existsSync(path.join(resources, 'app.asar.unpacked', file)))).toEqual([]);

    const app = path.join(folder.path, 'app');
    extractAll(path.join(resources, 'app.asar'), app);
    expect(readdirSync(app).sort()).toEqual(['LICENSE', 'dist', 'node_modules', 'package.json', 'resources']);
    expect(
      ['esbuild', 'vite', 'typescript', 'electron'].filter((name) => existsSync(path.join(app, 'node_modules', name))),
    ).toEqual([]);
    const cli = path.join(app, 'dist', 'cli.js');
    const env = isolatedEnv(path.join(folder.path, 'home'));
    await using engine = new Child('The packaged engine', [cli, 'serve'], { env });
    await engine.prints(/MCP endpoint/, 60_000);
    await using phone = new Child(
      'The packaged phone',
      [cli, 'phone', '--metro', `http://127.0.0.1:${project.port}`, '--adb-port', '0'],
      { env },
    );
    const adb = await phone.prints(/answers adb at (\S+)\n/, 300_000);
    await using mcp = await connectMcp(readEngineFile(env.APPGLASS_HOME));

    await mcp.call('connect_app', { port: project.port, adb });
    await mcp.call('wait_for', { text: 'Glass Shop', timeoutMs: 60_000 });
    expect(await mcp.call('execute_in_app', { expression: 'await 42' })).toBe('42');
    expect(await mcp.call('screenshot', { ocr: true })).toContain('Glass Shop');
    const { session_id } = await mcp.json('rc_start', { command: 'sh', args: ['-c', 'echo packed-$((6 * 7))'] });
    expect(await mcp.json('rc_wait_for', { session_id, pattern: 'packed-42' })).toMatchObject({ matched: true });
    expect(await runProgram(process.execPath, [cli, 'call', 'get_usage_guide'], { env })).toMatchObject({ code: 0 });
  },
);
