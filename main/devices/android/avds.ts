import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Call } from '../../base/call.ts';
import type { Helpers } from '../helpers.ts';
import { refusal } from '../refusal.ts';

/** Log lines can be mixed in with the names, which never hold a space. */
export async function listAvds(helpers: Helpers, call: Call): Promise<string[]> {
  if (!(await helpers.find('emulator'))) return [];
  const { stdout } = await helpers.run('emulator', ['-list-avds'], call);
  return stdout.split(/\r?\n/).filter((line) => /^\S+$/.test(line));
}

/** Starts an emulator that outlives the engine. If it exits, `booting` is cancelled with what it printed. */
export async function launchAvd(name: string, helpers: Helpers, home: string, booting: Call): Promise<void> {
  const [program, env] = await Promise.all([helpers.require('emulator'), helpers.childEnv()]);
  const logFile = path.join(home, 'emulators', `${name}.log`);
  mkdirSync(path.dirname(logFile), { recursive: true, mode: 0o700 });
  const log = openSync(logFile, 'w', 0o600);
  const isHeadless = process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY;
  const child = spawn(program, ['-avd', name, ...(isHeadless ? ['-no-window'] : [])], {
    env,
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  const fail = (said: string) =>
    booting.cancel(refusal(`The emulator ${name} stopped`, said, `Its whole output is in ${logFile}.`));
  child.on('error', (error) => fail(error.message));
  child.on('exit', () => {
    void readFile(logFile, 'utf8').then(
      (said) => fail(said.trim().split('\n').slice(-3).join('\n')),
      () => fail(''),
    );
  });
  child.unref();
}
