import { HEARTBEAT_MS, LAPSED_TOPIC } from '../../shared/probe/lifecycle.ts';
import { clearTimer, setTimer } from './builtins.ts';
import type { ProbeContext } from './context.ts';

const MAX_MISSED_BEATS = 3;

/**
 * Takes the hooks out of an app whose engine has died. It counts ticks and not time, so a pause at a breakpoint is one
 * tick. Returns the function that says that the engine is there.
 */
export function keepLease({ hooks, whenBooted, report }: ProbeContext): () => void {
  let missed = 0;
  let timer: number | undefined;
  function tick(): void {
    if (++missed > MAX_MISSED_BEATS) hooks.takeOut();
    else timer = setTimer(tick, HEARTBEAT_MS);
  }
  whenBooted(() =>
    hooks.add(() => {
      tick();
      return () => clearTimer(timer);
    }),
  );
  return () => {
    if (missed > MAX_MISSED_BEATS) report(LAPSED_TOPIC, null);
    missed = 0;
    hooks.putBack();
  };
}
