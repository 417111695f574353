import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

function findRoot(folder: string): string {
  return existsSync(path.join(folder, 'package.json')) ? folder : findRoot(path.dirname(folder));
}

/** This file sits at a different depth in the source and in the build. */
const ROOT = findRoot(path.dirname(fileURLToPath(import.meta.url)));

/** A file that ships with Appglass, such as `packagePath('dist', 'probe.js')`. */
export function packagePath(...parts: string[]): string {
  // Other programs cannot read inside the desktop app's archive, so its resources lie unpacked beside it.
  return path.join(parts[0] === 'resources' ? ROOT.replace(/\.asar$/, '.asar.unpacked') : ROOT, ...parts);
}
