import type { StackFrame } from '../../../shared/timeline/log.ts';
import { Call } from '../../base/call.ts';
import { isTransient, ToolError } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { readProfile, type TimedStack } from '../../runtimes/js/debugging/cpu-profile.ts';
import type { AppDebugger } from './app-debugger.ts';

const COMMAND_TIMEOUT_MS = 20_000;

export interface FunctionTime {
  name: string;
  file: string;
  /** Absent when the file has been edited since its code was loaded. */
  line?: number;
  /** In the function itself, and in the libraries that it calls. */
  selfMs: number;
  /** With the app's other functions that it calls. */
  totalMs: number;
}

export interface CpuProfile {
  busyMs: number;
  /** Slowest first. */
  functions: FunctionTime[];
  /** Time with no function of the app's on the stack, by package. */
  libraries: [name: string, ms: number][];
}

/** Hermes names the body of an async function `?anon_0_`. */
const isNamed = (name: string) => !/^(\?anon.*|\(?anonymous\)?)?$/.test(name);

/** A line moves with every edit, so a function is known by its name and file where it has a name. */
export const identityOf = ({ name, file, line }: Pick<FunctionTime, 'name' | 'file' | 'line'>): string =>
  `${file} ${isNamed(name) ? name : line}`;

const isOwn = ({ mapped, stale, library, file }: StackFrame) =>
  (mapped ?? stale) && !library && !file.startsWith('http');

function packageOf(frames: StackFrame[]): string {
  const file = frames.find((frame) => frame.file.startsWith('node_modules/'))?.file ?? '';
  return /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? 'other';
}

/** Charges each stack's time to the innermost function of the app's own. */
export function summarize(stacks: TimedStack[]): CpuProfile {
  const functions = new Map<string, FunctionTime>();
  const libraries = new Map<string, number>();
  for (const { frames, ms } of stacks) {
    const own = frames.filter(isOwn).map(({ name, file, line, stale }) => {
      const found = { name: isNamed(name) ? name : 'anonymous', file, line: stale ? undefined : line };
      const row = functions.get(identityOf(found)) ?? { ...found, selfMs: 0, totalMs: 0 };
      functions.set(identityOf(found), row);
      // Hermes gives a caller's position as that of its call.
      if (found.line) row.line = Math.min(row.line ?? Infinity, found.line);
      return row;
    });
    for (const row of new Set(own)) row.totalMs += ms;
    if (own[0]) own[0].selfMs += ms;
    else libraries.set(packageOf(frames), (libraries.get(packageOf(frames)) ?? 0) + ms);
  }
  return {
    busyMs: stacks.reduce((sum, { ms }) => sum + ms, 0),
    functions: [...functions.values()].sort((a, b) => b.selfMs - a.selfMs || b.totalMs - a.totalMs),
    libraries: [...libraries].sort((a, b) => b[1] - a[1]),
  };
}

/** Samples the app's JS thread while `steps` run. */
export async function profileCpu(
  { runtime, js }: AppDebugger,
  steps: () => Promise<void>,
  call: Call,
): Promise<CpuProfile> {
  const { thread, signal } = await js.liveProbe(call);
  const { cdp } = thread;
  async function send<Result>(command: () => Promise<Result>): Promise<Result> {
    // A command that is waiting when its run ends is never answered.
    using step = new Call(COMMAND_TIMEOUT_MS, signal);
    return await step.race(js.interrupt(command));
  }
  const stop = () => send(() => cdp.send('Profiler.stop'));
  try {
    // Hermes has no Profiler.enable, and a browser needs it.
    if (runtime.identity.kind === 'web') await cdp.send('Profiler.enable');
    await send(() => cdp.send('Profiler.start'));
    await steps();
  } catch (error) {
    await stop().catch(ignoring(isTransient));
    throw error;
  }
  if (signal.aborted) {
    // A browser's profiler outlives the page.
    if (runtime.identity.kind === 'web') await cdp.send('Profiler.stop').catch(ignoring(isTransient));
    throw new ToolError('app_reloaded', 'The app restarted during the steps, which drops the samples.', {
      hint: 'Bring the app to the screen first, then profile steps that have no launchApp or reload.',
    });
  }
  const stacks = readProfile((await stop()).profile);
  const frames = [...new Set(stacks.flatMap((stack) => stack.frames))];
  const mapped = await runtime.mapStack(frames, call);
  const sources = new Map(frames.map((frame, index) => [frame, mapped[index] ?? frame]));
  return summarize(
    stacks.map(({ frames: raw, ms }) => ({ ms, frames: raw.map((frame) => sources.get(frame) ?? frame) })),
  );
}
