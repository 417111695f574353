import { execFileSync } from 'node:child_process';
import { test as base } from 'vitest';
import { startEngine } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { perFile } from '../support/test.ts';

/** Starts a program, and gives the start's result with the terminal tools bound to its session. */
export async function startProgram(mcp, command, args = [], options = {}) {
  const started = await mcp.json('rc_start', { command, args, ...options });
  const call = (tool, more = {}) => mcp.json(tool, { session_id: started.session_id, ...more });
  return {
    ...started,
    call,
    send: (keys, more = {}) => call('rc_send_keys', { keys, ...more }),
    wait: (pattern, more = {}) => call('rc_wait_for', { pattern, ...more }),
    read: async (more = {}) => (await call('rc_read_screen', more)).text,
    exited: () => call('rc_wait_for', { pattern: 'text that no program prints' }),
  };
}

/** Tests that share one engine. `sh` and `node` run a script in a terminal. */
export const test = base.extend({
  engine: perFile(() => startEngine()),
  mcp: ({ engine }, use) => use(engine.mcp),
  sh: ({ mcp }, use) => use((script, options) => startProgram(mcp, 'sh', ['-c', script], options)),
  node: ({ mcp }, use) => use((script, options) => startProgram(mcp, process.execPath, ['-e', script], options)),
  folder: async ({}, use) => {
    using folder = scratchFolder();
    await use(folder.path);
  },
});

export function isAlive(pid) {
  try {
    return !execFileSync('ps', ['-o', 'state=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z');
  } catch {
    return false;
  }
}
