import { execFile } from 'node:child_process';
import { Child } from '../../main/base/child.ts';
import { packagePath } from '../../main/base/package.ts';

export const CLI = packagePath('dist', 'cli.js');

/** Runs a program to its end, whatever its exit code. */
export const runProgram = (command, args, options = {}) =>
  new Promise((resolve) => {
    execFile(command, args, { maxBuffer: 64 * 1024 * 1024, ...options }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

export const runCli = (args, env, options = {}) => runProgram(process.execPath, [CLI, ...args], { env, ...options });

/** `appglass serve` in a process of its own. */
export async function serve(env, args = []) {
  const engine = new Child('The engine', [CLI, 'serve', ...args], { env });
  await engine.prints(/MCP endpoint/, 60_000);
  return engine;
}
