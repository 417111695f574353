import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Call } from '../../base/call.ts';
import { Child } from '../../base/child.ts';
import { packagePath } from '../../base/package.ts';
import { startDevServer } from '../../devices/virtual/dev-server.ts';
import { PhoneProcess } from '../../devices/virtual/phone-process.ts';
import { runNpm } from '../steps.ts';

export const SAMPLE_PACKAGE = 'dev.appglass.shop';
const START_TIMEOUT_MS = 120_000;
const FIRST_BUNDLE_TIMEOUT_MS = 600_000;

const isInstalled = (modules: string) => existsSync(path.join(modules, '.package-lock.json'));
const lockOf = (folder: string) => readFileSync(path.join(folder, 'package-lock.json'), 'utf8');

/** Puts a working copy of the sample app in `folder`, so that running or editing it never touches the installed one. */
export async function stageSample(folder: string, signal: AbortSignal): Promise<void> {
  const source = packagePath('resources', 'sample-app');
  const [installed, modules] = [path.join(source, 'node_modules'), path.join(folder, 'node_modules')];
  // Packages that are half installed, of an earlier release, or behind a link to a checkout that has moved.
  if (!isInstalled(modules) || lockOf(folder) !== lockOf(source)) rmSync(modules, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  cpSync(source, realpathSync(folder), { recursive: true, filter: (file) => file !== installed });
  if (isInstalled(modules)) return;
  if (isInstalled(installed)) return symlinkSync(realpathSync(installed), modules, 'junction');
  console.log("Installing the sample app's packages, once; this takes a minute or two");
  await runNpm(['ci', '--include=dev'], folder, signal);
}

/** Starts the shop's API on a free port and points the app in `folder` at it. */
export async function startApi(folder: string, signal?: AbortSignal): Promise<Child & { url: string }> {
  const api = Object.assign(new Child("The shop's API", [path.join(folder, 'api', 'server.mjs'), '0']), { url: '' });
  return api.start(async () => {
    api.url = await api.prints(/listening on (\S+)\n/, START_TIMEOUT_MS, signal);
    writeFileSync(path.join(folder, 'src', 'config.json'), JSON.stringify({ apiUrl: api.url }));
  });
}

export async function startMetro(
  folder: string,
  port: number,
  env: NodeJS.ProcessEnv = {},
  signal?: AbortSignal,
): Promise<Child> {
  using call = new Call(START_TIMEOUT_MS, signal);
  const cli = path.join(folder, 'node_modules', 'react-native', 'cli.js');
  return await startDevServer({ kind: 'react-native', cli, folder }, port, env, call);
}

export function startPhone(
  metroPort: number,
  args: string[] = [],
  env: NodeJS.ProcessEnv = {},
  signal?: AbortSignal,
): Promise<PhoneProcess> {
  return new PhoneProcess(metroPort, ['--package', SAMPLE_PACKAGE, ...args], env).ready(
    FIRST_BUNDLE_TIMEOUT_MS,
    signal,
  );
}
