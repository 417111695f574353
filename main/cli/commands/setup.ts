import { Argument, type Command } from 'commander';
import { CLIENTS } from '../setup/clients.ts';
import type { SetupOptions } from '../setup/setup.ts';

export function addSetupCommand(program: Command): void {
  program
    .command('setup')
    .description("add Appglass and its skill to an agent's settings; safe to repeat")
    .addArgument(new Argument('<client>').choices(Object.keys(CLIENTS)))
    .option('--project', "write this folder's shared settings in place of your own")
    .option('--print', 'show the entry and write nothing')
    .option('--json', 'report the files as JSON')
    .action(async (name: keyof typeof CLIENTS, options: SetupOptions & { json?: boolean }) => {
      const { setUp } = await import('../setup/setup.ts');
      const outcome = setUp(CLIENTS[name], options, process.env);
      if (typeof outcome === 'string') return console.log(outcome.trimEnd());
      if (options.json) return console.log(JSON.stringify(outcome));
      for (const { file, changed, kept } of outcome)
        console.log(kept ?? `${changed ? 'Updated' : 'Already set up:'} ${file}`);
      if (outcome.some(({ changed }) => changed))
        console.log(`Restart ${CLIENTS[name].title}, then ask it to call get_apps.`);
    });
}
