import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import type { EngineFile } from '../../shared/engine-file.ts';
import { hasCode, ToolError } from './errors.ts';
import { ignoring } from './faults.ts';
import { readEngineFile, unwritableHome } from './home.ts';
import { isUnanswered, requestLocal } from './http.ts';
import { writeWhole } from './whole-file.ts';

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

/**
 * The engine that serves this home now. A process id alone proves nothing, because ids are reused.
 * One that holds its port and says nothing is an error, since a second engine would fight it for the apps.
 */
export async function findEngine(home: string): Promise<EngineFile | undefined> {
  const engine = readEngineFile(home);
  if (!engine || !isAlive(engine.pid)) return undefined;
  const signal = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
  const options = { headers: { authorization: `Bearer ${engine.token}` }, signal };
  const response = await requestLocal(new URL(HEALTH_PATH, engine.url), options).catch(ignoring(isUnanswered));
  if (!response && signal.aborted)
    throw new ToolError('engine_unresponsive', `The engine (process ${engine.pid}) is suspended or stuck.`, {
      hint: `End it with \`appglass stop\`, or else by hand. If that process is not Appglass, delete engine.json in ${home}.`,
    });
  return response?.body === String(engine.pid) ? engine : undefined;
}

const startLockOf = (home: string) => path.join(home, 'starting.lock');

/** A lock holds only while the process that it names lives, and not for long, because ids are reused. */
export function isEngineStarting(home: string): boolean {
  const lock = startLockOf(home);
  try {
    return Date.now() - statSync(lock).mtimeMs < START_LOCK_EXPIRY_MS && isAlive(Number(readFileSync(lock, 'utf8')));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return false;
    throw error;
  }
}

/** Makes this process the only engine of `home`. Hold the result until engine.json is written. */
export async function claimHome(home: string): Promise<Disposable> {
  const lock = startLockOf(home);
  const release = () => rmSync(lock, { force: true });
  const taken = (message: string) =>
    new ToolError('already_running', message, {
      hint: 'Use that engine, end it with `appglass stop`, or set APPGLASS_HOME to another folder.',
    });
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    if (existsSync(lock) && !isEngineStarting(home)) release();
    writeWhole(lock, String(process.pid), { mustBeNew: true });
  } catch (error) {
    if (hasCode(error, 'EEXIST') && statSync(home).isDirectory())
      throw taken(`Another Appglass engine is starting in ${home}.`);
    throw unwritableHome(home, error);
  }
  try {
    const running = await findEngine(home);
    if (running) throw taken(`Appglass already runs for ${home} (process ${running.pid}, ${running.url}).`);
  } catch (error) {
    release();
    throw error;
  }
  return { [Symbol.dispose]: release };
}
