import type { EngineFile } from '../../shared/engine-file.ts';
import type { Config } from '../base/config.ts';
import { recordFault } from '../base/faults.ts';
import { collectSooner } from '../base/heap.ts';
import { findEngine } from '../base/running-engine.ts';
import { warnIfOutdated } from './outdated.ts';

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

/** The engine that serves this home, or else one in this process. */
export async function findOrHostEngine(config: Config): Promise<HostedEngine> {
  const info = await findEngine(config.home);
  if (!info) return hostEngine(config);
  warnIfOutdated(info);
  return { info, isOurs: false, async [Symbol.asyncDispose]() {} };
}
