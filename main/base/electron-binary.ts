import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { packagePath } from './package.ts';

/** A checkout has the `electron` package among its own; an installed Appglass keeps one under its home. */
export function electronFolder(home: string): string {
  const own = packagePath('node_modules', 'electron');
  return existsSync(own) ? own : path.join(home, 'electron', 'node_modules', 'electron');
}

/** Requiring `electron` under Node starts a download with no deadline, so its files are read instead. */
export function electronBinary(home: string): string | undefined {
  if (process.versions.electron) return process.execPath;
  const folder = electronFolder(home);
  const pointer = path.join(folder, 'path.txt');
  const binary = existsSync(pointer) ? path.join(folder, 'dist', readFileSync(pointer, 'utf8').trim()) : undefined;
  return binary && existsSync(binary) ? binary : undefined;
}
