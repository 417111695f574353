import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { oneLine } from '../../base/text.ts';
import { parseStack, withoutProbe } from '../../runtimes/js/stacks.ts';
import type { AppDebugger } from './app-debugger.ts';

const FREE_WITHIN_MS = 1500;
const STACK_TIMEOUT_MS = 3000;
const MAX_FRAMES = 6;

/** Says what code keeps an app's thread. It interrupts the app, and so only one that has stopped answering. */
export async function findStuck({ runtime, js, pauses }: AppDebugger, call: Call): Promise<string> {
  const { probe } = js;
  if (!probe) throw runtime.notConnected();
  if (await call.within(FREE_WITHIN_MS, probe.thread.evaluate('1')))
    return 'The app is running, and its JS thread is free.';
  if (pauses.description) return pauses.description;
  const stack = await call.within(STACK_TIMEOUT_MS, js.readStack());
  if (!stack)
    throw new ToolError('app_unresponsive', "The app's JS thread is stuck, and its debugger cannot break in.", {
      hint: 'Restart the app, add a logpoint in the loop that you suspect, and do it again.',
    });
  const frames = await runtime.mapStack(withoutProbe(parseStack(stack).frames), call);
  const own = frames.filter(({ mapped, stale, library }) => (mapped ?? stale) && !library);
  const shown = (own.length ? own : frames.filter(({ mapped }) => mapped)).slice(0, MAX_FRAMES);
  const lines = shown.map(({ name, file, line, stale }) => `  ${oneLine(name)}  ${file}${stale ? '' : `:${line}`}`);
  const where = lines.length ? ', at:' : ', in code that has no source file.';
  return [`The app's JS thread is busy, in a loop, or paused in another debugger${where}`, ...lines].join('\n');
}
