import { cpSync, existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Call } from '../../base/call.ts';
import { Child } from '../../base/child.ts';
import { untilListening } from '../../base/ports.ts';
import { packagePath } from '../../base/package.ts';
import { runNpm } from '../steps.ts';

export const SAMPLE_PACKAGE = 'dev.appglass.shop';
const START_TIMEOUT_MS = 60_000;
const FIRST_BUNDLE_TIMEOUT_MS = 600_000;

/** Puts a working copy of the sample app in `folder`, so that running or editing it never touches the installed one. */
export async function stageSample(folder: string, signal: AbortSignal): Promise<void> {
  const source = packagePath('resources', 'sample-app');
  const [installed, modules] = [path.join(source, 'node_modules'), path.join(folder, 'node_modules')];
  mkdirSync(folder, { recursive: true });
  cpSync(source, realpathSync(folder), { recursive: true, filter: (file) => file !== installed });
  const isComplete = (packages: string) => existsSync(path.join(packages, '.package-lock.json'));
  if (isComplete(modules)) return;
  if (isComplete(installed)) symlinkSync(realpathSync(installed), modules, 'junction');
  else await runNpm(['ci'], folder, signal);
}

async function whenReady(child: Child, pattern: RegExp, timeoutMs: number, signal?: AbortSignal): Promise<string> {
  return child.prints(pattern, timeoutMs, signal).catch(async (error: unknown) => {
    await child[Symbol.asyncDispose]();
    throw error;
  });
}

/** Starts the shop's API on a free port and points the app in `folder` at it. */
export async function startApi(folder: string, signal?: AbortSignal): Promise<Child & { url: string }> {
  const api = new Child("The shop's API", [path.join(folder, 'api', 'server.mjs'), '0']);
  const url = await whenReady(api, /listening on (\S+)\n/, START_TIMEOUT_MS, signal);
  writeFileSync(path.join(folder, 'src', 'config.json'), JSON.stringify({ apiUrl: url }));
  return Object.assign(api, { url });
}

export async function startMetro(
  folder: string,
  port: number,
  env: NodeJS.ProcessEnv = {},
  signal?: AbortSignal,
): Promise<Child> {
  const args = [
    path.join(folder, 'node_modules', 'react-native', 'cli.js'),
    'start',
    '--host',
    '127.0.0.1',
    '--port',
    String(port),
    '--no-interactive',
  ];
  // Metro does not watch files under CI, and without the last two variables it downloads a shell for React Native DevTools.
  const metro = new Child('Metro', args, {
    cwd: folder,
    env: { CI: undefined, NODE_ENV: undefined, RNDT_DEV: '1', ELECTRON_OVERRIDE_DIST_PATH: folder, ...env },
  });
  await whenReady(metro, /Welcome to Metro/, START_TIMEOUT_MS, signal);
  using call = new Call(START_TIMEOUT_MS, signal);
  await untilListening(port, call);
  return metro;
}

export async function startPhone(
  metroPort: number,
  extraArgs: string[] = [],
  env: NodeJS.ProcessEnv = {},
  signal?: AbortSignal,
): Promise<Child & { address: string }> {
  const args = [
    packagePath('dist', 'cli.js'),
    'phone',
    '--metro',
    `http://127.0.0.1:${metroPort}`,
    '--adb-port',
    '0',
    '--package',
    SAMPLE_PACKAGE,
    '--no-attach',
    ...extraArgs,
  ];
  const phone = new Child('The virtual phone', args, { env });
  return Object.assign(phone, {
    address: await whenReady(phone, /answers adb at (\S+)\n/, FIRST_BUNDLE_TIMEOUT_MS, signal),
  });
}
