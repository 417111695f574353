import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import stubbornFs from 'stubborn-fs';
import { hasCode, messageOf } from './errors.ts';

export type Content = string | Uint8Array;

export interface WriteOptions {
  /** A new file is for this user alone. */
  isPrivate?: boolean;
  /** Fails with EEXIST when the file is there, even if another process made it a moment ago. */
  mustBeNew?: boolean;
}

const PRIVATE_MODE = 0o600;
/** Windows's virus scanner or indexer may hold a file for a moment. */
const LOCKED_RETRY = { timeout: 1000 };

/** The file that a write to `file` reaches, through links too that lead to nothing yet. */
function linkTarget(file: string): string {
  if (fs.statSync(file, { throwIfNoEntry: false })) return fs.realpathSync(file);
  if (!fs.lstatSync(file, { throwIfNoEntry: false })) return file;
  return linkTarget(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

function writeDraft(draft: string, content: Content, isPrivate: boolean, replaced?: fs.Stats): void {
  const descriptor = fs.openSync(draft, 'wx', isPrivate || replaced ? PRIVATE_MODE : undefined);
  try {
    // On a disk that fills up, one `write` stores a part and reports no error. This goes on until it gets one.
    fs.writeFileSync(descriptor, content);
    if (replaced) {
      // Both pass over what this user or this file system cannot set.
      stubbornFs.attempt.chownSync(draft, replaced.uid, replaced.gid);
      stubbornFs.attempt.chmodSync(draft, replaced.mode);
    }
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function publishNew(draft: string, target: string): void {
  try {
    fs.linkSync(draft, target);
  } catch (error) {
    if (hasCode(error, 'EEXIST')) throw error;
    // exFAT and some shared folders have no hard links.
    fs.copyFileSync(draft, target, fs.constants.COPYFILE_EXCL);
  }
}

/**
 * Writes a file whole or not at all. One that is replaced keeps its owner, its permissions and the links to it.
 * This asks nothing about what was there: a path that a user chose goes through `user-files.ts`.
 */
export function writeWhole(file: string, content: Content, { isPrivate = false, mustBeNew }: WriteOptions = {}): void {
  const target = linkTarget(file);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  const draft = path.join(path.dirname(target), `.appglass-${randomBytes(6).toString('hex')}.tmp`);
  try {
    writeDraft(draft, content, isPrivate, fs.statSync(target, { throwIfNoEntry: false }));
    if (mustBeNew) publishNew(draft, target);
    else stubbornFs.retry.renameSync(LOCKED_RETRY)(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Why a write failed, to end a sentence with. */
export const writeFailure = (error: unknown): string =>
  hasCode(error, 'ENOSPC') ? 'the disk is full' : messageOf(error);

/** `file`, then `name-2.ext`, `name-3.ext` and so on: the first that `isFree` takes. */
export function firstFreeName(file: string, isFree: (candidate: string) => boolean): string {
  const { dir, name, ext } = path.parse(file);
  let candidate = file;
  for (let number = 2; !isFree(candidate); number++) candidate = path.join(dir, `${name}-${number}${ext}`);
  return candidate;
}
