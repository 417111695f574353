import path from 'node:path';
import type { Command } from 'commander';
import { TRACE_PARAMETER } from '../../../shared/trace.ts';

export function addOpenCommand(program: Command): void {
  program
    .command('open')
    .description('show a trace file; no app has to be running')
    .argument('<file>', 'a .appglass file')
    .action(async (given: string) => {
      const file = path.resolve(given);
      const [{ readTraceFile }, { showDashboard }] = await Promise.all([
        import('../../timeline/trace-file.ts'),
        import('../show.ts'),
      ]);
      const { title } = await readTraceFile(file);
      await showDashboard(
        { [TRACE_PARAMETER]: file },
        ({ dashboardUrl }) => `Showing ${JSON.stringify(title)} at ${dashboardUrl}`,
      );
      process.exit(0);
    });
}
