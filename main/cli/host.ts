import { statSync } from 'node:fs';
import path from 'node:path';
import type { EngineFile } from '../../shared/engine-file.ts';
import type { Config } from '../base/config.ts';
import { recordFault } from '../base/faults.ts';
import { collectSooner } from '../base/heap.ts';
import { HANDSHAKE_FILE } from '../base/handshake.ts';
import { ENGINE_FILE } from '../base/home.ts';
import { VERSION } from '../base/package.ts';
import { findEngine } from '../base/running-engine.ts';
import { commandLine } from './connection-help.ts';

interface HostedEngine extends AsyncDisposable {
  info: EngineFile;
  /** It runs in this process, and so needs it to stay. */
  isOurs: boolean;
}

export async function hostEngine(config: Config): Promise<HostedEngine> {
  const { createEngine } = await import('../engine.ts');
  const engine = await createEngine(config);
  collectSooner();
  // One stray fault must not take every agent's session and the history with it.
  process.on('uncaughtException', recordFault);
  return { ...engine, isOurs: true };
}

const changedAt = (file: string) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** The engine that serves this home, or else one in this process. */
export async function findOrHostEngine(config: Config): Promise<HostedEngine> {
  const info = await findEngine(config.home);
  if (!info) return hostEngine(config);
  if (info.version !== VERSION || changedAt(path.join(config.home, ENGINE_FILE)) < changedAt(HANDSHAKE_FILE))
    console.log(
      `The running engine is of another build. To replace it, run \`${commandLine('stop')}\` and start again.`,
    );
  return { info, isOurs: false, async [Symbol.asyncDispose]() {} };
}
