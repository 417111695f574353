import path from 'node:path';
import type { Command } from 'commander';
import { isWithin, parseScreen, SCREEN_HINT, SCREEN_LIMITS, SCREENS } from '../../../shared/phone.ts';
import { parseInteger } from '../../base/config.ts';
import { hasCode, ToolError } from '../../base/errors.ts';
import { packagePath } from '../../base/package.ts';
import { discoveryFolder } from '../../devices/virtual/discovery.ts';
import { interruptSignal } from '../interrupt.ts';

interface Options {
  metro: string;
  project?: string;
  adbPort: number;
  entry: string;
  package: string;
  component?: string;
  screen: string;
  dark: boolean;
  fontScale: string;
  dataDir?: string;
  edgeToEdge: boolean;
  startScripts: boolean;
  verbose: boolean;
}

function refuse(message: string, hint: string): never {
  throw new ToolError('bad_arguments', message, { hint });
}

function hardwareOf({ screen, fontScale, dark, edgeToEdge }: Options) {
  if (!isWithin(Number(fontScale), SCREEN_LIMITS.fontScale))
    refuse(`--font-scale ${fontScale} is out of range.`, `Give a number from ${SCREEN_LIMITS.fontScale.join(' to ')}.`);
  return {
    ...(parseScreen(screen) ?? refuse(`--screen ${screen} is not a screen.`, SCREEN_HINT)),
    fontScale: Number(fontScale),
    night: dark,
    edgeToEdge,
  };
}

export function addPhoneCommand(program: Command): void {
  program
    .command('phone')
    .description('run a React Native or Expo app on the virtual phone, with no emulator')
    .option('--metro <url>', 'the dev server', 'http://127.0.0.1:8081')
    .option('--project <folder>', "the app's folder")
    .option(
      '--adb-port <number>',
      'where the phone answers adb; 0 picks a free port',
      (text) => parseInteger('--adb-port', text),
      5655,
    )
    .option('--entry <file>', "the bundle's entry file", 'index')
    .option('--package <name>', 'the Android package name', 'dev.appglass.app')
    .option('--component <name>', 'the AppRegistry key to run; the first one by default')
    .option('--screen <size>', `${Object.keys(SCREENS).join(', ')}, or WIDTHxHEIGHT@DPI`, 'phone')
    .option('--dark', 'start in dark mode', false)
    .option('--font-scale <factor>', "the user's font size setting", '1')
    .option('--data-dir <folder>', "keep the app's storage and files here; by default they end with the phone")
    .option('--no-edge-to-edge', 'start window coordinates below the status bar')
    .option('--start-scripts', 'let debuggers run a script before the bundle, as React Native 0.87 does', false)
    .option('--verbose', 'print the whole device log', false)
    .action(async (options: Options) => {
      if (!/^http:\/\/./.test(options.metro) || !URL.canParse(options.metro))
        refuse(`--metro ${options.metro} is not an http URL.`, 'Give it as http://127.0.0.1:8081.');
      const hardware = hardwareOf(options);
      interruptSignal().addEventListener('abort', () => process.exit());
      const { startPhone } = await import('../../phone/phone.ts');
      const { address } = await startPhone({
        ...options,
        hardware,
        metro: new URL(options.metro),
        packageName: options.package,
        dataDir: options.dataDir && path.resolve(options.dataDir),
        discoveryFolder: discoveryFolder(),
        workerFile: packagePath('dist', 'phone-app.worker.js'),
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
