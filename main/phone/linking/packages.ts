import { existsSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';

export interface InstalledPackage {
  version: string;
  folder: string;
}

/** Finds a package as Node would, but whatever its `exports` say. */
export function findPackage(name: string, from: string): InstalledPackage | undefined {
  const file = path.join(from, 'node_modules', name, 'package.json');
  if (!existsSync(file)) return from === path.dirname(from) ? undefined : findPackage(name, path.dirname(from));
  const { version } = JSON.parse(readFileSync(file, 'utf8')) as InstalledPackage;
  return { version, folder: realpathSync(path.dirname(file)) };
}
