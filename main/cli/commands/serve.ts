import type { Command } from 'commander';
import { parseInteger, takeConfig } from '../../base/config.ts';
import { connectionHelp } from '../connection-help.ts';
import { hostEngine } from '../host.ts';
import { interruptSignal, untilAborted } from '../interrupt.ts';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('run the engine in the foreground, with no window')
    .option('--port <number>', 'the port to listen on; 0 picks a free one', (text) => parseInteger('--port', text))
    .action(async ({ port }: { port?: number }) => {
      const interrupted = interruptSignal();
      const config = takeConfig();
      const engine = await hostEngine({ ...config, port: port ?? config.port });
      console.log(connectionHelp(engine.info, config.home));
      await untilAborted(interrupted);
      await engine[Symbol.asyncDispose]();
      process.exit(0);
    });
}
