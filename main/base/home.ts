import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { EngineFile } from '../../shared/engine-file.ts';
import { hasCode, ToolError } from './errors.ts';
import { ignoring } from './faults.ts';
import { firstFreeName, writeFailure, writeWhole, type Content } from './whole-file.ts';

export interface Tokens {
  agent: string;
  viewer: string;
}

const ENGINE_FILE = 'engine.json';
const TOKENS_FILE = 'tokens.json';
const TOKENS_VERSION = 1;

export const unwritableHome = (home: string, cause: unknown): ToolError =>
  new ToolError('bad_home', `Cannot write to ${home}: ${writeFailure(cause)}.`, {
    hint: 'Put that right, or point APPGLASS_HOME at a folder that you can write to.',
    cause,
  });

/** Writes a file that only this user can read, whole or not at all. */
export function writePrivate(file: string, content: Content): void {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeWhole(file, content, { isPrivate: true });
}

/** A file of ours, or undefined when it is missing or damaged. */
export function readOwnJson<T>(file: string): Partial<T> | undefined {
  try {
    return (JSON.parse(readFileSync(file, 'utf8')) as Partial<T> | null) ?? undefined;
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, 'ENOENT')) return undefined;
    throw new ToolError('bad_home', `Cannot read ${file}.`, {
      hint: 'Point APPGLASS_HOME at a folder that you can write to.',
      cause: error,
    });
  }
}

/** Whether a file's content says that a later Appglass wrote it. Such a file is never replaced. */
export const isNewerThan = (version: number, content?: { version?: unknown }): boolean =>
  Number(content?.version) > version;

/** Makes room for a new file of this name, and destroys neither this one nor any that was set aside before. */
export function setAside(file: string): void {
  if (existsSync(file))
    renameSync(
      file,
      firstFreeName(`${file}.unreadable`, (name) => !existsSync(name)),
    );
}

const isToken = (value: unknown): value is string => typeof value === 'string' && value !== '';

/** The tokens outlive the engine, so that a configured client keeps working after a restart. */
export function loadTokens(home: string): Tokens {
  const file = path.join(home, TOKENS_FILE);
  const stored = readOwnJson<Record<'version' | keyof Tokens, unknown>>(file);
  if (isToken(stored?.agent) && isToken(stored.viewer)) return { agent: stored.agent, viewer: stored.viewer };
  if (isNewerThan(TOKENS_VERSION, stored))
    throw new ToolError('bad_home', `${file} is from a newer Appglass, and was left as it is.`, {
      hint: 'Upgrade Appglass, or point APPGLASS_HOME at another folder.',
    });
  const fresh = () => randomBytes(24).toString('base64url');
  const tokens = { agent: fresh(), viewer: fresh() };
  setAside(file);
  writeForEngine(file, { version: TOKENS_VERSION, ...tokens });
  return tokens;
}

function writeForEngine(file: string, content: object): void {
  try {
    writePrivate(file, `${JSON.stringify(content, null, 2)}\n`);
  } catch (cause) {
    throw unwritableHome(path.dirname(file), cause);
  }
}

export const writeEngineFile = (home: string, content: EngineFile): void =>
  writeForEngine(path.join(home, ENGINE_FILE), content);

/** A file that stays behind misleads nobody, because `findEngine` checks it. */
export function removeEngineFile(home: string): void {
  try {
    rmSync(path.join(home, ENGINE_FILE), { force: true });
  } catch (error) {
    ignoring('EACCES', 'EPERM', 'EROFS')(error);
  }
}

/** What engine.json says. The engine that wrote it may be long gone: `findEngine` checks. */
export function readEngineFile(home: string): EngineFile | undefined {
  const content = readOwnJson<EngineFile>(path.join(home, ENGINE_FILE));
  return content?.url && URL.canParse(content.url) && content.token ? (content as EngineFile) : undefined;
}
