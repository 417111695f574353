import type { Entry } from '../../shared/timeline/entry.ts';
import type { StackFrame } from '../../shared/timeline/log.ts';
import type { Call } from '../base/call.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Runtimes } from './runtimes.ts';

const MAP_TIMEOUT_MS = 8000;

/**
 * An entry's stack in source positions, as far as its dev server can say. Most stacks are mapped only when someone looks.
 * With `keepIn`, the entry keeps the mapped stack, which can then still be read after a reload.
 */
export async function mappedStack(
  { kind, id, app, epoch, stack = [] }: Entry<'log' | 'request'>,
  runtimes: Runtimes,
  call: Call,
  keepIn?: Timeline,
): Promise<StackFrame[]> {
  // A position in an earlier run's bundle would map to the wrong line of today's.
  const runtime = runtimes.list().find(({ origin }) => origin.app === app && origin.epoch === epoch);
  if (!runtime || !stack.length || stack.some(({ mapped }) => mapped)) return stack;
  const mapped = await call.within(MAP_TIMEOUT_MS, runtime.mapStack(stack, call));
  if (mapped) keepIn?.update(kind, id, { stack: mapped });
  return mapped ?? stack;
}
