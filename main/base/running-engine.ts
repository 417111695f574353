import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { EngineFile } from '../../shared/engine-file.ts';
import { hasCode, ToolError } from './errors.ts';
import { ignoring } from './faults.ts';
import { readEngineFile } from './home.ts';
import { isUnanswered, requestLocal } from './http.ts';

export const HEALTH_PATH = '/health';
/** An engine that is only busy must not be taken for dead. */
const HEALTH_TIMEOUT_MS = 10_000;
const START_LOCK_EXPIRY_MS = 20_000;

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** The engine that serves this home now. A process id alone proves nothing, because ids are reused. */
export async function findEngine(home: string): Promise<EngineFile | undefined> {
  const engine = readEngineFile(home);
  if (!engine || !isAlive(engine.pid)) return undefined;
  const options = {
    headers: { authorization: `Bearer ${engine.token}` },
    signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS),
  };
  const response = await requestLocal(new URL(HEALTH_PATH, engine.url), options).catch(ignoring(isUnanswered));
  return response?.body === String(engine.pid) ? engine : undefined;
}

const startLockOf = (home: string) => path.join(home, 'starting.lock');

export const isEngineStarting = (home: string): boolean => existsSync(startLockOf(home));

/** Makes this process the only engine of `home`. Hold the result until engine.json is written. */
export async function claimHome(home: string): Promise<Disposable> {
  const lock = startLockOf(home);
  const taken = (message: string) =>
    new ToolError('already_running', message, {
      hint: 'Use that engine, end it with `appglass stop`, or set APPGLASS_HOME to another folder.',
    });
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const age = Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now() + 1);
    if (age >= 0 && (age > START_LOCK_EXPIRY_MS || !isAlive(Number(readFileSync(lock, 'utf8')) || process.pid)))
      rmSync(lock, { force: true });
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
  } catch (error) {
    if (hasCode(error, 'EEXIST') && statSync(home).isDirectory())
      throw taken(`Another Appglass engine is starting in ${home}.`);
    throw new ToolError('bad_home', `Cannot write to ${home}.`, {
      hint: 'Point APPGLASS_HOME at a folder that you can write to.',
      cause: error,
    });
  }
  const release = () => rmSync(lock, { force: true });
  const running = await findEngine(home);
  if (!running) return { [Symbol.dispose]: release };
  release();
  throw taken(`Appglass already runs for ${home} (process ${running.pid}, ${running.url}).`);
}
