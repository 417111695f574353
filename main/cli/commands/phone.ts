import type { Command } from 'commander';
import { parseInteger } from '../../base/config.ts';
import { hasCode, ToolError } from '../../base/errors.ts';

interface Options {
  metro: string;
  adbPort: number;
  entry: string;
  package: string;
  component?: string;
  edgeToEdge: boolean;
  verbose: boolean;
}

export function addPhoneCommand(program: Command): void {
  program
    .command('phone')
    .description('run a React Native app on the virtual phone, with no emulator')
    .option('--metro <url>', 'the dev server', 'http://127.0.0.1:8081')
    .option(
      '--adb-port <number>',
      'where the phone answers adb; 0 picks a free port',
      (text) => parseInteger('--adb-port', text),
      5655,
    )
    .option('--entry <file>', "the bundle's entry file", 'index')
    .option('--package <name>', 'the Android package name', 'dev.appglass.app')
    .option('--component <name>', 'the AppRegistry key to run; the first one by default')
    .option('--no-edge-to-edge', 'start window coordinates below the status bar')
    .option('--verbose', 'print the whole device log', false)
    .action(async (options: Options) => {
      if (!/^http:\/\/./.test(options.metro) || !URL.canParse(options.metro))
        throw new ToolError('bad_arguments', `--metro ${options.metro} is not an http URL.`, {
          hint: 'Give it as http://127.0.0.1:8081.',
        });
      const { startPhone } = await import('../../phone/phone.ts');
      const address = await startPhone({
        ...options,
        metro: new URL(options.metro),
        packageName: options.package,
      }).catch((cause: unknown) => {
        throw hasCode(cause, 'EADDRINUSE')
          ? new ToolError('port_taken', `Port ${options.adbPort} is taken.`, {
              hint: 'Choose another with --adb-port, or 0 for a free one.',
              cause,
            })
          : cause;
      });
      console.log(`The virtual phone answers adb at ${address}`);
    });
}
