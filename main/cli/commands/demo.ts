import type { Command } from 'commander';

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('watch a scripted agent shop in the sample app, on the virtual phone')
    .option('--once', 'exit after the script, with 1 if a step failed', false)
    .action(async ({ once }: { once: boolean }) => {
      const { runDemo } = await import('../demo/demo.ts');
      await runDemo({ once });
      process.exit(0);
    });
}
