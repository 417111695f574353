import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse, type ParseError } from 'jsonc-parser';
import { DEFAULT_PACKAGE } from '../../../shared/phone.ts';
import { isTooOld, OLDEST_SUPPORTED } from '../../../shared/react-native.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { checkoutOf, foldersUpFrom, isWithin, realFolder } from '../../base/folders.ts';
import { resolveGiven } from '../../base/paths.ts';
import { readExpoPackage } from './expo-config.ts';

export interface Project {
  folder: string;
  kind: 'expo' | 'react-native';
  /** The script that starts its dev server. */
  cli: string;
  packageName: string;
}

const INSTALLERS = {
  'package-lock.json': 'npm',
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

interface Manifest {
  version?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

interface AppConfig {
  expo?: AppConfig;
  android?: { package?: string };
}

const textOf = (file: string) => (existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : '');

function readJson<T>(file: string): T | undefined {
  const errors: ParseError[] = [];
  // Expo forgives comments and trailing commas in app.json. Node forgives neither in package.json.
  const isStrict = path.basename(file) === 'package.json';
  const value = parse(textOf(file), errors, {
    allowTrailingComma: !isStrict,
    disallowComments: isStrict,
    allowEmptyContent: true,
  }) as T | null | undefined;
  if (errors.length)
    throw new ToolError('bad_project', `${file} is not valid JSON.`, { hint: 'Correct it, or save it as UTF-8.' });
  return value ?? undefined;
}

function packageInAppJson(folder: string): string | undefined {
  const config = readJson<AppConfig>(path.join(folder, 'app.json'));
  return (config?.expo ?? config)?.android?.package;
}

function packageInGradle(folder: string): string | undefined {
  const gradle = ['build.gradle', 'build.gradle.kts']
    .map((name) => textOf(path.join(folder, 'android', 'app', name)))
    .join('\n');
  return /^\s*applicationId[\s=]+["']([\w.]+)["']/m.exec(gradle)?.[1];
}

const hasAppConfig = (folder: string) => readdirSync(folder).some((name) => name.startsWith('app.config.'));

/**
 * The folder of an installed package. Node would go on looking above the checkout, where a worktree that lies inside
 * another finds the other's packages, which Metro then cannot read.
 */
function locate(folder: string, name: string): string {
  const checkout = checkoutOf(folder);
  const found = foldersUpFrom(folder)
    .filter((each) => isWithin(each, checkout ?? each))
    .map((each) => path.join(each, 'node_modules', name))
    .find((each) => existsSync(path.join(each, 'package.json')));
  if (found) return realFolder(found);
  const lockfiles = foldersUpFrom(folder).flatMap((each) =>
    Object.entries(INSTALLERS).filter(([lockfile]) => existsSync(path.join(each, lockfile))),
  );
  throw new ToolError('not_installed', `${name} is not installed in ${folder}.`, {
    hint: `Install the project's packages there (${lockfiles[0]?.[1] ?? 'npm'} install), then try again.`,
  });
}

function needSupportedVersion(folder: string): void {
  const { version } = readJson<Manifest>(path.join(locate(folder, 'react-native'), 'package.json')) ?? {};
  if (isTooOld(version))
    throw new ToolError(
      'unsupported',
      `${folder} has React Native ${version}, and Appglass needs ${OLDEST_SUPPORTED} or later.`,
      {
        hint: 'Upgrade the app. Until then, a device that runs it can still be read and touched.',
      },
    );
}

/** The React Native or Expo project that a folder is, or is inside of. */
export async function readProject(
  given: string,
  relativeTo: string,
  env: NodeJS.ProcessEnv,
  call: Call,
): Promise<Project> {
  const start = resolveGiven(given.trim(), relativeTo);
  if (!existsSync(start))
    throw new ToolError('no_project', `${start} does not exist.`, {
      hint: "Name the app's folder, where its package.json is.",
    });
  for (let folder = realFolder(start); folder !== path.dirname(folder); folder = path.dirname(folder)) {
    const manifest = readJson<Manifest>(path.join(folder, 'package.json'));
    const packages = { ...manifest?.devDependencies, ...manifest?.dependencies };
    if (!packages.expo && !packages['react-native']) continue;
    const kind = packages.expo ? 'expo' : 'react-native';
    const cli = path.join(locate(folder, kind), kind === 'expo' ? 'bin/cli' : 'cli.js');
    // Expo's reader takes a process of its own, which app.json alone does not need.
    const configured =
      kind === 'expo' && hasAppConfig(folder) ? await readExpoPackage(folder, env, call) : packageInAppJson(folder);
    return { folder, kind, cli, packageName: configured ?? packageInGradle(folder) ?? DEFAULT_PACKAGE };
  }
  throw new ToolError('no_project', `No package.json in or above ${start} depends on react-native or expo.`, {
    hint: "Name the app's own folder; in a monorepo that is not the root.",
  });
}

/** The same, for a project that is to be run. */
export async function findProject(...where: Parameters<typeof readProject>): Promise<Project> {
  const project = await readProject(...where);
  needSupportedVersion(project.folder);
  return project;
}
