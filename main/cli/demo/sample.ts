import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { Call } from '../../base/call.ts';
import { Child } from '../../base/child.ts';
import { packagePath } from '../../base/package.ts';
import { firstFreeName, writeWhole } from '../../base/whole-file.ts';
import { startDevServer } from '../../devices/virtual/dev-server.ts';
import { PhoneProcess } from '../../devices/virtual/phone-process.ts';
import { runNpm } from '../steps.ts';

export const SAMPLE_PACKAGE = 'dev.appglass.shop';
const START_TIMEOUT_MS = 120_000;
const FIRST_BUNDLE_TIMEOUT_MS = 600_000;
const API_CONFIG = path.join('src', 'config.json');

const isInstalled = (modules: string) => existsSync(path.join(modules, '.package-lock.json'));
const lockOf = (folder: string) => readFileSync(path.join(folder, 'package-lock.json'), 'utf8');

/** The files of a folder, as paths from it, less its packages. */
const sourcesIn = (root: string, below = ''): string[] =>
  readdirSync(path.join(root, below), { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules')
    .flatMap((entry) =>
      entry.isDirectory() ? sourcesIn(root, path.join(below, entry.name)) : path.join(below, entry.name),
    );

/** The demo's steps need the app as it ships, so files that differ are copied aside before they are reset. */
function keepEdits(source: string, folder: string): void {
  const isEdited = (file: string) =>
    existsSync(path.join(folder, file)) &&
    !readFileSync(path.join(folder, file)).equals(readFileSync(path.join(source, file)));
  const edited = sourcesIn(source).filter((file) => file !== API_CONFIG && isEdited(file));
  if (!edited.length) return;
  const kept = firstFreeName(`${folder}-edits`, (name) => !existsSync(name));
  for (const file of edited) writeWhole(path.join(kept, file), readFileSync(path.join(folder, file)));
  console.log(`Resetting the sample app. The files that differed are kept in ${kept}`);
}

/** Puts a working copy of the sample app in `folder`, so that running or editing it never touches the installed one. */
export async function stageSample(folder: string, signal: AbortSignal): Promise<void> {
  const source = packagePath('resources', 'sample-app');
  const [installed, modules] = [path.join(source, 'node_modules'), path.join(folder, 'node_modules')];
  // Packages that are half installed, of an earlier release, or behind a link to a checkout that has moved.
  if (!isInstalled(modules) || lockOf(folder) !== lockOf(source)) rmSync(modules, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  keepEdits(source, folder);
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
    writeFileSync(path.join(folder, API_CONFIG), JSON.stringify({ apiUrl: api.url }));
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
