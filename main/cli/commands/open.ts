import path from 'node:path';
import type { Command } from 'commander';
import { TRACE_PARAMETER } from '../../../shared/trace.ts';
import { readConfig } from '../../base/config.ts';
import { findEngine } from '../../base/running-engine.ts';
import { interruptSignal, untilAborted } from '../interrupt.ts';

export function addOpenCommand(program: Command): void {
  program
    .command('open')
    .description('show a trace file; no app has to be running')
    .argument('<file>', 'a .appglass file')
    .action(async (given: string) => {
      const file = path.resolve(given);
      const { readTraceFile } = await import('../../timeline/trace-file.ts');
      const { title } = await readTraceFile(file);
      const interrupted = interruptSignal();
      const config = readConfig(process.env);
      const { findWindowProgram, openBrowser, runWindow } = await import('../window.ts');
      const electron = await findWindowProgram(config, interrupted);
      if (
        interrupted.aborted ||
        (electron && (await runWindow(electron, interrupted, [`--${TRACE_PARAMETER}=${file}`])))
      )
        return;

      const running = await findEngine(config.home);
      await using engine = running ? undefined : await (await import('../../engine.ts')).createEngine(config);
      const url = new URL((engine?.info ?? running)?.dashboardUrl ?? '');
      url.searchParams.set(TRACE_PARAMETER, file);
      console.log(`Showing ${JSON.stringify(title)} at ${url.href}`);
      await openBrowser(url.href, config);
      if (engine) await untilAborted(interrupted);
    });
}
