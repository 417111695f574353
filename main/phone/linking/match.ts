import { readFileSync } from 'node:fs';
import path from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import type { Library } from '../libraries/library.ts';
import type { InstalledPackage, Manifest } from './manifest.ts';
import { locate } from './packages.ts';

type Ranged = Pick<Library, 'package' | 'versions'>;

export const isWithin = (version: string, range: string): boolean =>
  satisfies(version, range, { includePrerelease: true });

export const fits = (library: Ranged, { packages }: Manifest): boolean =>
  Object.hasOwn(packages, library.package) && isWithin(packages[library.package]!.version, library.versions);

/** A project's own library may be for a package with no native code, which the manifest leaves out. */
export function findInstalled(name: string, project: string): InstalledPackage | undefined {
  const folder = locate(name, project);
  if (!folder) return undefined;
  const { version } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8')) as InstalledPackage;
  return { version, folder };
}

/** Says so if the phone has code for a package, but only for other versions than the project's. */
export function versionProblem(name: string, manifest: Manifest, libraries: readonly Ranged[]): string | undefined {
  const own = libraries.filter((library) => library.package === name);
  if (!own.length || own.some((library) => fits(library, manifest))) return undefined;
  const ranges = [...new Set(own.map(({ versions }) => versions))].join(' and ');
  return `The phone has ${name} in versions ${ranges}, and the project has ${manifest.packages[name]?.version}.`;
}
