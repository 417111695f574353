import type { Entry } from '../../shared/timeline/entry.ts';
import type { StackFrame } from '../../shared/timeline/log.ts';
import type { Call } from '../base/call.ts';
import type { Runtimes } from './runtimes.ts';

const MAP_TIMEOUT_MS = 8000;

const isMapped = (stack: StackFrame[]) => stack.some(({ mapped }) => mapped);

/**
 * An entry's stack in source positions, as far as its dev server can say. Most stacks are mapped only when someone looks,
 * and are then stored, so that they are still known after the app has reloaded.
 */
export async function mappedStack(
  entry: Entry<'log' | 'request'>,
  runtimes: Runtimes,
  call: Call,
  waitMs = MAP_TIMEOUT_MS,
): Promise<StackFrame[]> {
  const { app, epoch, stack = [] } = entry;
  // A position in an earlier run's bundle would map to the wrong line of today's.
  const runtime = runtimes.list().find(({ runStamp }) => runStamp.app === app && runStamp.epoch === epoch);
  if (!runtime || !stack.length || isMapped(stack)) return stack;
  const mapped = (await call.within(waitMs, runtime.mapStack(stack, call))) ?? stack;
  // While a build error lasts, no frame can be mapped. A later look may do better.
  if (isMapped(mapped)) runtime.storeStack(entry, mapped);
  return mapped;
}
