import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { EngineFile } from '../../shared/engine-file.ts';
import { hasCode, ToolError } from './errors.ts';
import { writeWhole, type Content } from './whole-file.ts';

export interface Tokens {
  agent: string;
  viewer: string;
}

export const ENGINE_FILE = 'engine.json';
const TOKENS_FILE = 'tokens.json';
const TOKENS_VERSION = 1;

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

/** The tokens outlive the engine, so that a configured client keeps working after a restart. */
export function loadTokens(home: string): Tokens {
  const file = path.join(home, TOKENS_FILE);
  const { agent, viewer } = readOwnJson<Tokens>(file) ?? {};
  if (agent && viewer) return { agent, viewer };
  const fresh = () => randomBytes(24).toString('base64url');
  const tokens = { agent: fresh(), viewer: fresh() };
  writePrivate(file, JSON.stringify({ version: TOKENS_VERSION, ...tokens }));
  return tokens;
}

export const writeEngineFile = (home: string, content: EngineFile): void =>
  writePrivate(path.join(home, ENGINE_FILE), `${JSON.stringify(content, null, 2)}\n`);

export const removeEngineFile = (home: string): void => rmSync(path.join(home, ENGINE_FILE), { force: true });

/** What engine.json says. The engine that wrote it may be long gone: `findEngine` checks. */
export function readEngineFile(home: string): EngineFile | undefined {
  const content = readOwnJson<EngineFile>(path.join(home, ENGINE_FILE));
  return content?.url && URL.canParse(content.url) && content.token ? (content as EngineFile) : undefined;
}
