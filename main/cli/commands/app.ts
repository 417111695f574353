import type { Command } from 'commander';
import { readConfig } from '../../base/config.ts';
import { findEngine } from '../../base/running-engine.ts';
import { connectionHelp } from '../banner.ts';
import { interruptSignal, keepServing, untilAborted } from '../interrupt.ts';

export function addAppCommand(program: Command): void {
  program
    .command('app', { isDefault: true })
    .description('open the desktop app; without Electron or a display, serve the dashboard')
    .action(async () => {
      const interrupted = interruptSignal();
      const config = readConfig(process.env);
      const { findWindowProgram, openBrowser, runWindow } = await import('../window.ts');
      const electron = await findWindowProgram(config, interrupted);
      if (interrupted.aborted || (electron && (await runWindow(electron, interrupted)))) return;

      const running = await findEngine(config.home);
      const engine = running ? undefined : await (await import('../../engine.ts')).createEngine(config);
      const info = engine?.info ?? running;
      if (info) console.log(connectionHelp(info, config.home));
      if (info) await openBrowser(info.dashboardUrl, config);
      if (!engine) return;
      keepServing(engine);
      await untilAborted(interrupted);
      await engine[Symbol.asyncDispose]();
      process.exit(0);
    });
}
