import type { Command } from 'commander';
import { Call } from '../../base/call.ts';
import { endWindowsTree } from '../../base/child.ts';
import { homeOf } from '../../base/config.ts';
import { ToolError } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { readEngineFile } from '../../base/home.ts';
import { isListening, untilListening } from '../../base/ports.ts';
import { findEngine, isAlive } from '../../base/running-engine.ts';

const STOP_TIMEOUT_MS = 30_000;

/** A suspended engine can neither prove that it is ours nor clean up. To a process that runs, this signal does nothing. */
async function wakeEngine(home: string): Promise<void> {
  const engine = readEngineFile(home);
  if (process.platform === 'win32' || !engine || !isAlive(engine.pid)) return;
  try {
    if (await isListening(Number(new URL(engine.url).port))) process.kill(engine.pid, 'SIGCONT');
  } catch (error) {
    ignoring('ESRCH', 'EPERM')(error);
  }
}

export function addStopCommand(program: Command): void {
  program
    .command('stop')
    .description('end the engine, with the terminals and phones that it started')
    .action(async () => {
      const home = homeOf(process.env);
      await wakeEngine(home);
      const engine = await findEngine(home);
      if (!engine) return console.log(`No engine runs for ${home}.`);
      const { pid, url } = engine;
      if (process.platform === 'win32') endWindowsTree(pid);
      else process.kill(pid, 'SIGTERM');
      const stuck = () =>
        new ToolError('timeout', 'The engine has not stopped.', { hint: `End process ${pid} yourself.` });
      using call = new Call(STOP_TIMEOUT_MS, undefined, stuck);
      await untilListening(Number(new URL(url).port), call, false);
      console.log(`Stopped the engine (process ${pid}).`);
    });
}
