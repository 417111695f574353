import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync, realpathSync, watch, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { EngineFile } from '../../shared/engine-file.ts';
import { Call } from '../base/call.ts';
import { ToolError } from '../base/errors.ts';
import { readEngineFile, unwritableHome } from '../base/home.ts';
import type { NamedSecrets } from '../base/named-secrets.ts';
import { packagePath } from '../base/package.ts';
import { findEngine, isEngineStarting } from '../base/running-engine.ts';

const START_TIMEOUT_MS = 60_000;
const LOG_HEADING = 'Starting the engine.\n';

/** An engine could not log that the disk is full, so writing the heading finds that out first. */
function openLog(file: string): number {
  try {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, LOG_HEADING, { mode: 0o600 });
    return openSync(file, 'a');
  } catch (cause) {
    throw unwritableHome(path.dirname(file), cause);
  }
}

/** Starts an engine that outlives this process. When several clients do so at once, all get the one that wins. */
export async function startDetachedEngine(home: string, secrets: NamedSecrets = {}): Promise<EngineFile> {
  const stalePid = readEngineFile(home)?.pid;
  const logFile = path.join(home, 'start.log');
  const log = openLog(logFile);
  const env = {
    ...process.env,
    ...secrets,
    APPGLASS_HOME: home,
    ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }),
  };
  const child = spawn(process.execPath, [packagePath('dist', 'cli.js'), 'serve'], {
    cwd: home,
    env,
    detached: true,
    stdio: ['ignore', 'ignore', log],
    windowsHide: true,
  });
  closeSync(log);
  child.unref();
  // On Windows, watching a short (8.3) path ends the process.
  const watcher = watch(realpathSync.native(home));
  child.once('exit', () => watcher.emit('change'));
  const isWritten = () => (readEngineFile(home)?.pid ?? stalePid) !== stalePid;
  const hasGivenUp = () => (child.exitCode ?? child.signalCode) !== null && !isEngineStarting(home);
  const failure = () =>
    new ToolError(
      'engine_failed',
      `The engine did not start: ${readFileSync(logFile, 'utf8').replace(LOG_HEADING, '').trim() || 'it gave no reason.'}`,
      {
        hint: 'Run `appglass serve` to see more.',
      },
    );
  using call = new Call(START_TIMEOUT_MS, undefined, failure);
  await call.until(watcher, 'change', () => isWritten() || hasGivenUp()).finally(() => watcher.close());
  const engine = isWritten() ? readEngineFile(home) : await findEngine(home);
  // A loser that is slow to start would take over as soon as the winner is stopped.
  if (engine && engine.pid !== child.pid) child.kill();
  if (!engine) throw failure();
  return engine;
}
