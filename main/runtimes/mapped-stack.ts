import type { Entry } from '../../shared/timeline/entry.ts';
import type { StackFrame } from '../../shared/timeline/log.ts';
import type { Call } from '../base/call.ts';
import type { Runtimes } from './runtimes.ts';

const MAP_TIMEOUT_MS = 8000;

/** An entry's stack in source positions, as far as its dev server can say. Most stacks are mapped only when someone looks. */
export async function mappedStack(
  { app, epoch, stack = [] }: Entry<'log' | 'request'>,
  runtimes: Runtimes,
  call: Call,
): Promise<StackFrame[]> {
  // A position in an earlier run's bundle would map to the wrong line of today's.
  const runtime = runtimes.list().find(({ origin }) => origin.app === app && origin.epoch === epoch);
  return (runtime && (await call.within(MAP_TIMEOUT_MS, runtime.mapStack(stack, call)))) ?? stack;
}
