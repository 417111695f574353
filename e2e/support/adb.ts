import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { freePort, isListening } from '../../main/base/ports.ts';
import { ensureAdbKey } from '../../main/devices/android/adb-keys.ts';
import { programPath } from './programs.ts';
import { scratchFolder } from './scratch.ts';

export const ADB = programPath('adb');

/** The real adb, with a server of its own that looks for no emulator and no network device. It has this user's key, or that of `userHome`. */
export async function startAdb(port?, userHome?) {
  await ensureAdbKey(process.env);
  port ??= await freePort();
  const home = scratchFolder();
  const env = {
    ...process.env,
    HOME: userHome ?? home.path,
    ADB_VENDOR_KEYS: userHome ? undefined : path.join(homedir(), '.android', 'adbkey'),
    ANDROID_ADB_SERVER_PORT: String(port),
    ADB_LOCAL_TRANSPORT_MAX_PORT: '1',
    ADB_MDNS: '0',
    ADB_MDNS_AUTO_CONNECT: '0',
    ADB_USB: '0',
    ADB_EMU: '0',
  };
  const server = spawn(ADB, ['nodaemon', 'server'], { env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  await expect.poll(() => isListening(port)).toBe(true);
  return {
    port,
    pid: server.pid,
    run: async (...args) => (await promisify(execFile)(ADB, args, { env })).stdout,
    async [Symbol.asyncDispose]() {
      server.kill('SIGKILL');
      await exited;
      home[Symbol.dispose]();
    },
  };
}
