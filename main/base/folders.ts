// Where a folder lies: in which other folder, and in which git checkout.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { ignoring } from './faults.ts';

/** A file or folder has gone, or is not ours to read. */
const ignoringUnreadable = ignoring('ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG');

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    return ignoringUnreadable(error);
  }
}

/** Without a byte order mark. Undefined when the file cannot be read. */
export const readText = (file: string): string | undefined =>
  attempt(() => new TextDecoder().decode(readFileSync(file)));

/** With links resolved, and in the disk's own case. A folder that has gone keeps its name. */
export const realFolder = (folder: string): string => attempt(() => realpathSync.native(folder)) ?? folder;

/** The folder that a server names, unless it is not on this machine, as that of one in a container is not. */
export const localFolder = (folder: string | undefined): string | undefined =>
  folder ? attempt(() => realpathSync.native(folder)) : undefined;

/** A folder is within itself. */
export function isWithin(folder: string, outer: string): boolean {
  const way = path.relative(outer, folder);
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
}

/** The folder and those above it, nearest first. */
export const foldersUpFrom = (folder: string): string[] =>
  folder === path.dirname(folder) ? [folder] : [folder, ...foldersUpFrom(path.dirname(folder))];

function isCheckout(folder: string): boolean {
  const mark = path.join(folder, '.git');
  const found = attempt(() => statSync(mark, { throwIfNoEntry: false }));
  // A worktree and a submodule both have a file there. A submodule is part of the checkout around it.
  return found !== undefined && (found.isDirectory() || !/[\\/]modules[\\/](?!.*worktrees)/.test(readText(mark) ?? ''));
}

/** The top of the clone or worktree that a folder is in. */
export const checkoutOf = (folder: string): string | undefined => foldersUpFrom(folder).find(isCheckout);
