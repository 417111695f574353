// Every file that is written outside Appglass's home goes through here, so that no work of a user's is ever lost.
import { createHash } from 'node:crypto';
import { accessSync, appendFileSync, constants, existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { addChecksum, matchesChecksum, withPlainLineEnds, type FileFormat } from './checksum.ts';
import { hasCode, ToolError } from './errors.ts';
import { recordFault } from './faults.ts';
import { writePrivate } from './home.ts';
import { firstFreeName, writeFailure, writeWhole, type Content } from './whole-file.ts';

/** What may be replaced, besides an empty file. With nothing set, nothing is. */
export interface SaveRule {
  /** The file gets a checksum, and one that still matches its checksum is replaced. */
  format?: FileFormat;
  /** For a format with no room for a checksum: Appglass's home, where the checksum is kept instead. */
  home?: string;
  /** Allows more, as when the caller asked to overwrite. */
  mayReplace?: (existing: Buffer) => boolean;
  /** A new file gets the usual permissions. Otherwise it is for this user alone, since an app's data can hold secrets. */
  isShared?: boolean;
  /** The next step when the file is in the way. */
  hint?: string;
}

/** Nothing that Appglass writes is larger, so a larger file is not read. */
const MAX_OWN_BYTES = 1024 ** 3;
const OWNER_MAY_WRITE = 0o200;

const cannotWrite = (file: string, reason: string, cause?: unknown) =>
  new ToolError('cannot_write', `Cannot write ${file}: ${reason}. Nothing was changed.`, {
    hint: 'Put that right, or choose another path.',
    cause,
  });

function explained<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof ToolError) throw cause;
    throw cannotWrite(file, writeFailure(cause), cause);
  }
}

function isWritable(file: string, mode: number): boolean {
  try {
    accessSync(file, constants.W_OK);
    // The system lets root write to anything.
    return (mode & OWNER_MAY_WRITE) !== 0;
  } catch (error) {
    if (['EACCES', 'EPERM', 'EROFS'].some((code) => hasCode(error, code))) return false;
    throw error;
  }
}

const sha256 = (content: Content) => createHash('sha256').update(content).digest('hex');
const recordOf = (file: string, home: string) => path.join(home, 'checksums', sha256(path.resolve(file)));

function matchesRecord(file: string, existing: Buffer, home: string): boolean {
  const record = recordOf(file, home);
  return existsSync(record) && readFileSync(record, 'utf8') === sha256(withPlainLineEnds(existing));
}

function keepRecord(file: string, content: Buffer, home: string): void {
  try {
    writePrivate(recordOf(file, home), sha256(withPlainLineEnds(content)));
  } catch (error) {
    // The file itself is saved. With no record it counts as the user's.
    recordFault(error);
  }
}

/** A pipe, a device or our own output holds nothing to lose, and must not be replaced. */
function isStream(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return (
    /^\/dev\/(stdout|stderr|fd\/\d+)$/.test(file) || (stats !== undefined && !stats.isFile() && !stats.isDirectory())
  );
}

function isReplaceable(file: string, { format, home, mayReplace }: SaveRule): boolean {
  const existing = readFileSync(file);
  if (!existing.length || mayReplace?.(existing)) return true;
  if (home) return matchesRecord(file, existing, home);
  return format !== undefined && matchesChecksum(path.basename(file), existing, format);
}

/** Why the file that is there must stay. */
function obstacle(file: string, rule: SaveRule): ToolError | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || isStream(file)) return undefined;
  if (stats.isDirectory()) return cannotWrite(file, 'it is a folder');
  if (!isWritable(file, stats.mode)) return cannotWrite(file, 'it is read-only');
  if (stats.size <= MAX_OWN_BYTES && isReplaceable(file, rule)) return undefined;
  const why = (rule.format ?? rule.home) ? ' Appglass did not write it, or it has been changed since.' : '';
  return new ToolError('exists', `${file} exists, and was left as it is.${why}`, {
    hint: rule.hint ?? 'Choose another path, or delete that file.',
  });
}

/** Throws what `saveFile` would throw for the file that is there now, so that long work need not begin. */
export function checkSavable(file: string, rule: SaveRule): void {
  const problem = explained(file, () => obstacle(file, rule));
  if (problem) throw problem;
}

/** The bytes that `saveFile` writes. */
export const savedBytes = (file: string, content: Content, { format }: SaveRule): Buffer =>
  format ? addChecksum(path.basename(file), Buffer.from(content), format) : Buffer.from(content);

/** Writes a file whole, or throws and leaves what was there. */
export function saveFile(file: string, content: Content, rule: SaveRule): void {
  explained(file, () => {
    if (isStream(file)) return appendFileSync(file, content);
    const [bytes, mustBeNew] = [savedBytes(file, content, rule), !existsSync(file)];
    checkSavable(file, rule);
    writeWhole(file, bytes, { isPrivate: !rule.isShared, mustBeNew });
    if (rule.home) keepRecord(file, bytes, rule.home);
  });
}

/** For a name that Appglass made up: when another file has it, a number is added. Returns the path that was written. */
export function saveBeside(file: string, content: Content, format: FileFormat): string {
  const free = explained(file, () => firstFreeName(file, (candidate) => !obstacle(candidate, { format })));
  saveFile(free, content, { format });
  return free;
}

/** Removes a file only if Appglass wrote it and nobody has changed it. */
export function removeOwnFile(file: string, format: FileFormat): void {
  explained(file, () => obstacle(file, { format }) ?? rmSync(file, { force: true }));
}
