import { execFile } from 'node:child_process';
import { promisify, stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { Call } from '../../base/call.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { packagePath } from '../../base/package.ts';
import { cut } from '../../base/text.ts';

const TIMEOUT_MS = 60_000;
const MAX_PROBLEM_CHARS = 2000;

const configAnswer = z.object({ packageName: z.string().optional(), problem: z.string().optional() });
export type ConfigAnswer = z.output<typeof configAnswer>;

async function askConfig(folder: string, env: NodeJS.ProcessEnv, call: Call): Promise<ConfigAnswer> {
  const { stdout } = await promisify(execFile)(process.execPath, [packagePath('dist', 'expo-config.worker.js')], {
    cwd: folder,
    env: { ...env, NODE_ENV: 'development', ELECTRON_RUN_AS_NODE: '1' },
    signal: call.signal,
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
    windowsHide: true,
  });
  return configAnswer.parse(JSON.parse(stdout.slice(stdout.lastIndexOf('\n') + 1)));
}

/** The Android package in an Expo project's config, as the project's own `@expo/config` reads it. */
export async function readExpoPackage(folder: string, env: NodeJS.ProcessEnv, call: Call): Promise<string | undefined> {
  const { packageName, problem } = await askConfig(folder, env, call).catch((error: unknown): ConfigAnswer => {
    call.signal.throwIfAborted();
    return { problem: messageOf(error) };
  });
  if (problem === undefined) return packageName;
  const words = cut(stripVTControlCharacters(problem), MAX_PROBLEM_CHARS);
  throw new ToolError('bad_project', `The Expo config in ${folder} cannot be read: ${words}`, {
    hint: 'Correct it until `npx expo config` prints it.',
  });
}
