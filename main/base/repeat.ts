import { setTimeout as pause } from 'node:timers/promises';
import { ToolError } from './errors.ts';
import { ignoring } from './faults.ts';

/** Looks again and again for something that sends no event when it appears, such as a server on a port. A failed round is tried again. */
export function repeat(intervalMs: number, signal: AbortSignal, round: () => Promise<void>): void {
  // A `ToolError` is a failure that we know by name, such as a device that does not answer yet.
  const failed = ignoring((error) => error instanceof ToolError || signal.aborted);
  void (async () => {
    while (!signal.aborted) {
      await round().catch(failed);
      await pause(intervalMs, undefined, { signal, ref: false }).catch(failed);
    }
  })();
}
