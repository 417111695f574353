import type { Command } from 'commander';
import { connectionHelp } from '../connection-help.ts';

export function addAppCommand(program: Command): void {
  program
    .command('app')
    .description('open the desktop app (the default); without Electron or a display, serve the dashboard')
    .action(async () => {
      const { showDashboard } = await import('../show.ts');
      await showDashboard({}, connectionHelp);
      process.exit(0);
    });
}
