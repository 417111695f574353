import { chmodSync, mkdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { Option, type Command } from 'commander';
import {
  DEFAULT_PACKAGE,
  isWithin,
  parseLocale,
  parseScreen,
  READY_LINE,
  SCREEN_HINT,
  SCREEN_LIMITS,
  SCREENS,
} from '../../../shared/phone.ts';
import { Call } from '../../base/call.ts';
import { parseInteger, takeConfig, type Config } from '../../base/config.ts';
import { hasCode, messageOf, ToolError } from '../../base/errors.ts';
import { packagePath } from '../../base/package.ts';
import { isListening } from '../../base/ports.ts';
import { findEngine } from '../../base/running-engine.ts';
import { ensureAdbKey, readAdbKeys } from '../../devices/android/adb-keys.ts';
import { discoveryFolder, removeStaleAnnouncements } from '../../devices/virtual/discovery.ts';
import { EngineClient, textOf } from '../engine-client.ts';
import type { Version } from '../../phone/debugger/versions.ts';
import { interruptSignal } from '../interrupt.ts';

interface Options {
  metro?: string;
  project?: string;
  adbPort?: number;
  entry: string;
  package?: string;
  component?: string;
  screen: string;
  dark: boolean;
  fontScale: string;
  locale: string;
  check: boolean;
  dataDir?: string;
  edgeToEdge: boolean;
  attach: boolean;
  startScripts: boolean;
  debuggerVersion?: Version;
  newHostOnReload?: 'removed' | 'listed';
  verbose: boolean;
}

const ADB_PORT = 5655;
const SERVER_TIMEOUT_MS = 120_000;
const PRIVATE_FOLDER = 0o700;
/** The mode bit of a folder such as /tmp. */
const STICKY = 0o1000;

function refuse(message: string, hint: string): never {
  throw new ToolError('bad_arguments', message, { hint });
}

function parseVersion(text: string): Version {
  const [, minor, patch = 0] =
    /^0\.(\d{2,3})(?:\.(\d+))?$/.exec(text) ??
    refuse(`--debugger-version ${text} is not a React Native version.`, 'Give it as 0.81 or 0.81.5.');
  return { major: 0, minor: Number(minor), patch: Number(patch) };
}

function hardwareOf({ screen, fontScale, dark, edgeToEdge, locale }: Options) {
  if (!isWithin(Number(fontScale), SCREEN_LIMITS.fontScale))
    refuse(`--font-scale ${fontScale} is out of range.`, `Give a number from ${SCREEN_LIMITS.fontScale.join(' to ')}.`);
  return {
    ...(parseScreen(screen) ?? refuse(`--screen ${screen} is not a screen.`, SCREEN_HINT)),
    fontScale: Number(fontScale),
    night: dark,
    locale: parseLocale(locale) ?? refuse(`--locale ${locale} is not a language tag.`, 'Give it as fr or fr-CA.'),
    edgeToEdge,
  };
}

/** The app's cookies and SecureStore lie in this folder in clear. */
function makePrivate(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
    if (statSync(folder).mode & STICKY) throw new Error('all users share it');
    chmodSync(folder, PRIVATE_FOLDER);
  } catch (error) {
    refuse(
      `--data-dir ${folder} cannot be made private: ${messageOf(error)}.`,
      'Give a folder of your own, or a new one.',
    );
  }
}

/** The dev server that was named, or else the project's own, which is started if need be and stops with this process. */
async function appSource({ metro, project: folder, package: packageName }: Options, { env, metroPorts }: Config) {
  if (metro !== undefined) {
    if (!/^http:\/\/./.test(metro) || !URL.canParse(metro))
      refuse(`--metro ${metro} is not an http URL.`, 'Give it as http://127.0.0.1:8081.');
    return {
      metro: new URL(metro),
      project: folder && path.resolve(folder),
      packageName: packageName ?? DEFAULT_PACKAGE,
    };
  }
  const [{ findProject }, { findOrStartDevServer }] = await Promise.all([
    import('../../devices/virtual/project.ts'),
    import('../../devices/virtual/dev-server.ts'),
  ]);
  using call = new Call(SERVER_TIMEOUT_MS);
  const project = await findProject(folder ?? '.', process.cwd(), env, call);
  const { port, child } = await findOrStartDevServer(project, metroPorts, env, call);
  console.log(
    `${child ? 'Started' : 'Found'} the dev server of ${project.folder} on port ${port}. A first bundle can take a minute.`,
  );
  return {
    metro: new URL(`http://127.0.0.1:${port}`),
    project: project.folder,
    packageName: packageName ?? project.packageName,
  };
}

/** Hands the phone to the engine. With a named dev server, an engine is never started for it. */
async function attach({ home, secrets }: Config, address: string, metro: URL, mayStartEngine: boolean): Promise<void> {
  if (!mayStartEngine && !(await findEngine(home))) return;
  const { isError, content } = await new EngineClient(home, { secrets }).callTool('connect_app', {
    adb: address,
    port: Number(metro.port) || undefined,
  });
  console.log(
    `${isError ? 'Appglass has the phone, but not its app yet' : 'Attached to Appglass'}: ${textOf(content)}`,
  );
}

const cacheFolderOf = ({ home }: Config) => path.join(home, 'cache', 'manifests');

async function check({ project: given = '.' }: Options, config: Config): Promise<void> {
  const [{ readProject }, { printCheck }] = await Promise.all([
    import('../../devices/virtual/project.ts'),
    import('./phone-check.ts'),
  ]);
  using call = new Call(SERVER_TIMEOUT_MS);
  const { folder } = await readProject(given, process.cwd(), config.env, call);
  const canBoot = await printCheck(folder, cacheFolderOf(config));
  // The project's config file may have left a timer or a server running.
  process.stdout.write('', () => process.exit(canBoot ? 0 : 1));
}

async function runPhone(options: Options): Promise<void> {
  const config = takeConfig();
  if (options.check) return check(options, config);
  const hardware = hardwareOf(options);
  interruptSignal().addEventListener('abort', () => process.exit());
  const dataDir = options.dataDir && path.resolve(options.dataDir);
  if (dataDir) makePrivate(dataDir);
  await ensureAdbKey(config.env);
  const source = await appSource(options, config);
  const adbPort = options.adbPort ?? ((await isListening(ADB_PORT)) ? 0 : ADB_PORT);
  removeStaleAnnouncements(discoveryFolder());
  const { startPhone } = await import('../../phone/phone.ts');
  const { address, trouble } = await startPhone({
    ...options,
    ...source,
    hardware,
    adbPort,
    adbKeys: () => readAdbKeys(config.env),
    dataDir,
    discoveryFolder: discoveryFolder(),
    cacheFolder: cacheFolderOf(config),
    workerFile: packagePath('dist', 'phone-app.worker.js'),
  }).catch((cause: unknown) => {
    throw hasCode(cause, 'EADDRINUSE')
      ? new ToolError('port_taken', `Port ${adbPort} is taken.`, {
          hint: 'Choose another with --adb-port, or 0 for a free one.',
          cause,
        })
      : cause;
  });
  console.log(
    `${trouble ? `The app is not running. ${trouble.title}: ${trouble.message}\n` : ''}${READY_LINE} ${address}`,
  );
  if (options.attach)
    await attach(config, address, source.metro, options.metro === undefined).catch((error: unknown) =>
      console.error(`Not attached to Appglass: ${messageOf(error)}`),
    );
}

export function addPhoneCommand(program: Command): void {
  program
    .command('phone')
    .description('run a React Native or Expo app on the virtual phone, with no emulator')
    .option('--project <folder>', "the app's folder; this one by default")
    .option('--check', 'list what the project needs that the phone lacks; exit 1 if it would not boot', false)
    .option('--metro <url>', "a dev server to use; by default the project's is found or started")
    .option(
      '--adb-port <number>',
      `where the phone answers adb; 0 picks a free port (default: ${ADB_PORT} if free)`,
      (text) => parseInteger('--adb-port', text),
    )
    .option('--entry <file>', "the bundle's entry file; Expo names its own", 'index')
    .option('--package <name>', "the Android package name; the project's by default")
    .option('--component <name>', 'the AppRegistry key to run; the first one by default')
    .option('--screen <size>', `${Object.keys(SCREENS).join(', ')}, or WIDTHxHEIGHT@DPI`, 'phone')
    .option('--dark', 'start in dark mode', false)
    .option('--font-scale <factor>', "the user's font size setting", '1')
    .option('--locale <tag>', "the phone's language and region", 'en-US')
    .option('--data-dir <folder>', "keep the app's storage and files here; by default they end with the phone")
    .option('--no-edge-to-edge', 'start window coordinates below the status bar')
    .option('--no-attach', 'do not hand the phone to the Appglass engine')
    .option('--start-scripts', 'let debuggers run a script before the bundle, as React Native 0.87 does', false)
    .option(
      '--debugger-version <version>',
      "the React Native whose debugger to imitate; the bundle's by default",
      parseVersion,
    )
    .addOption(
      new Option('--new-host-on-reload <old page>', 'reload in a new React host, as Expo Go does').choices([
        'removed',
        'listed',
      ]),
    )
    .option('--verbose', 'print the whole device log', false)
    .action(runPhone);
}
