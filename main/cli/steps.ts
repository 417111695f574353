import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import path from 'node:path';

/** Runs a set-up step with its progress on show, and fails when it does. */
export async function runStep(command: string, args: string[], options: SpawnOptions): Promise<void> {
  const [code] = (await once(
    spawn(command, args, { stdio: ['ignore', 'inherit', 'inherit'], ...options }),
    'exit',
  )) as [number | null];
  if (code !== 0)
    throw new Error(`${path.basename(command)} ${args.map((arg) => path.basename(arg)).join(' ')} failed`);
}

/** npm's cache and temporary files go beside what it installs, and are removed afterwards. */
export async function runNpm(args: string[], cwd: string, signal: AbortSignal): Promise<void> {
  // On Windows npm is a .cmd file, which only a shell can start.
  const shell = process.platform === 'win32';
  const scratch = path.join(cwd, '.npm-scratch');
  const all = [...args, '--cache', scratch, '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'];
  const env = { ...process.env, NODE_COMPILE_CACHE: scratch };
  try {
    await runStep('npm', shell ? all.map((arg) => `"${arg}"`) : all, { cwd, signal, shell, env });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
