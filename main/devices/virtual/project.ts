import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { parse, type ParseError } from 'jsonc-parser';
import { DEFAULT_PACKAGE } from '../../../shared/phone.ts';
import { ToolError } from '../../base/errors.ts';
import { resolveGiven } from '../../base/paths.ts';

export interface Project {
  folder: string;
  kind: 'expo' | 'react-native';
  /** The script that starts its dev server. */
  cli: string;
  packageName: string;
}

interface Manifest {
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

function packageNameOf(folder: string): string {
  const config = readJson<AppConfig>(path.join(folder, 'app.json'));
  const gradle = ['build.gradle', 'build.gradle.kts']
    .map((name) => textOf(path.join(folder, 'android', 'app', name)))
    .join('\n');
  return (
    (config?.expo ?? config)?.android?.package ??
    /^\s*applicationId[\s=]+["']([\w.]+)["']/m.exec(gradle)?.[1] ??
    DEFAULT_PACKAGE
  );
}

function locate(folder: string, name: string, script: string): string {
  try {
    return path.join(
      path.dirname(createRequire(path.join(folder, 'package.json')).resolve(`${name}/package.json`)),
      script,
    );
  } catch (cause) {
    throw new ToolError('not_installed', `${name} is not installed in ${folder}.`, {
      hint: "Install the project's packages (npm install), then try again.",
      cause,
    });
  }
}

/** The React Native or Expo project that a folder is, or is inside of. */
export function findProject(given: string, relativeTo: string): Project {
  const start = resolveGiven(given.trim(), relativeTo);
  if (!existsSync(start))
    throw new ToolError('no_project', `${start} does not exist.`, {
      hint: "Name the app's folder, where its package.json is.",
    });
  for (let folder = realpathSync(start); folder !== path.dirname(folder); folder = path.dirname(folder)) {
    const manifest = readJson<Manifest>(path.join(folder, 'package.json'));
    const packages = { ...manifest?.devDependencies, ...manifest?.dependencies };
    if (packages.expo)
      return { folder, kind: 'expo', cli: locate(folder, 'expo', 'bin/cli'), packageName: packageNameOf(folder) };
    if (packages['react-native'])
      return {
        folder,
        kind: 'react-native',
        cli: locate(folder, 'react-native', 'cli.js'),
        packageName: packageNameOf(folder),
      };
  }
  throw new ToolError('no_project', `No package.json in or above ${start} depends on react-native or expo.`, {
    hint: "Name the app's own folder; in a monorepo that is not the root.",
  });
}
