import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { Inputs } from './inputs.ts';
import type { Manifest } from './manifest.ts';

export interface PackageJson {
  version?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  codegenConfig?: { jsSrcsDir?: string; libraries?: { jsSrcsDir?: string }[] };
  expo?: { autolinking?: { nativeModulesDir?: string } };
}

export interface FoundPackage {
  name: string;
  folder: string;
  json: PackageJson;
}

/** The name under which the app's own native code is linked. */
export const OWN_CODE = 'the app';

export const foldersUp = (folder: string): string[] =>
  folder === path.dirname(folder) ? [folder] : [folder, ...foldersUp(path.dirname(folder))];

/** A package's real folder, found as Node would, but whatever its `exports` say. */
export function locate(name: string, from: string): string | undefined {
  const found = foldersUp(from)
    .map((folder) => path.join(folder, 'node_modules', name))
    .find((folder) => existsSync(path.join(folder, 'package.json')));
  return found && realpathSync(found);
}

function namesIn(folder: string, inputs: Inputs): string[] {
  inputs.watch(folder);
  return inputs.entries(folder).flatMap(({ name }) => {
    if (name.startsWith('@')) return namesIn(path.join(folder, name), inputs).map((inner) => `${name}/${inner}`);
    return name.startsWith('.') ? [] : [name];
  });
}

/**
 * Every package that some version of autolinking would look at: the app, its local Expo modules, its dependencies and
 * theirs, and the rest of its own node_modules. Of two with one name, the nearer is taken.
 */
export function findPackages(project: string, inputs: Inputs, manifest: Manifest): FoundPackage[] {
  const found: FoundPackage[] = [];
  const seen = new Set<string>();
  function add(name: string, folder: string | undefined): void {
    if (!folder) return;
    seen.add(name);
    try {
      found.push({ name, folder, json: inputs.json(path.join(folder, 'package.json')) ?? {} });
    } catch (error) {
      inputs.watch(path.join(folder, 'package.json'));
      manifest.skipped.push({ package: name, problem: (error as Error).message });
    }
  }
  function addAll(names: string[], from: string): void {
    for (const name of names) if (!seen.has(name)) add(name, locate(name, from));
  }

  add(OWN_CODE, project);
  const { dependencies = {}, devDependencies, expo } = found[0]?.json ?? {};
  const localModules = path.resolve(project, expo?.autolinking?.nativeModulesDir ?? 'modules');
  for (const { name } of inputs.entries(localModules))
    if (inputs.exists(path.join(localModules, name, 'expo-module.config.json')))
      add(name, path.join(localModules, name));
  addAll(Object.keys({ ...dependencies, ...devDependencies }), project);
  manifest.absent = Object.keys(dependencies).filter((name) => !seen.has(name));
  addAll(namesIn(path.join(project, 'node_modules'), inputs), project);
  // The list grows while it is read.
  for (const { folder, json } of found) addAll(Object.keys({ ...json.dependencies, ...json.peerDependencies }), folder);
  return found;
}
