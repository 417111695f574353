import { cpSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { packagePath } from '../../main/base/package.ts';
import { startEngine } from '../support/engine.ts';
import { programPath } from '../support/programs.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startProgram } from './support.ts';

export const DART = programPath('dart');
const FLUTTER = packagePath('e2e', 'stand-ins', 'flutter.mjs');

/** An engine, and a scratch copy of a Dart fixture running in one of its terminals. */
export async function startDart(fixture, command, args, env = {}) {
  const folder = scratchFolder();
  cpSync(packagePath('e2e', 'fixtures', 'dart', fixture), folder.path, { recursive: true });
  mkdirSync(path.join(folder.path, '.dart_tool'));
  const packages = [{ name: fixture, rootUri: '../', packageUri: 'lib/' }];
  writeFileSync(
    path.join(folder.path, '.dart_tool/package_config.json'),
    JSON.stringify({ configVersion: 2, packages }),
  );
  const engine = await startEngine(env);
  const start = () => startProgram(engine.mcp, command, args, { cwd: folder.path });
  let edits = 0;
  return {
    engine,
    mcp: engine.mcp,
    start,
    program: await start(),
    evaluate: (expression, more = {}) => engine.mcp.call('execute_in_app', { expression, ...more }),
    edit(file, from, to) {
      const target = path.join(folder.path, file);
      writeFileSync(target, readFileSync(target, 'utf8').replace(from, to));
      // The VM compares times in whole seconds.
      const later = Date.now() / 1000 + 10 * ++edits;
      utimesSync(target, later, later);
    },
    async [Symbol.asyncDispose]() {
      await engine[Symbol.asyncDispose]();
      folder[Symbol.dispose]();
    },
  };
}

export async function startFlutter(args = [], env = {}) {
  const run = await startDart('counter', process.execPath, [FLUTTER, 'run', ...args], env);
  return Object.assign(run, { connection: await run.program.call('rc_flutter_connect', { wait_ms: 80_000 }) });
}
