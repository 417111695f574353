import type { Command } from 'commander';
import { Call } from '../../base/call.ts';
import { endWindowsTree } from '../../base/child.ts';
import { homeOf } from '../../base/config.ts';
import { ToolError } from '../../base/errors.ts';
import { untilListening } from '../../base/ports.ts';
import { findEngine } from '../../base/running-engine.ts';

const STOP_TIMEOUT_MS = 30_000;

export function addStopCommand(program: Command): void {
  program
    .command('stop')
    .description('end the engine, with the terminals and phones that it started')
    .action(async () => {
      const home = homeOf(process.env);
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
