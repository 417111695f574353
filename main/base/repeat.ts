import { setTimeout as pause } from 'node:timers/promises';

/** Looks again and again for something that sends no event when it appears, such as a server on a port. A failed round is simply tried again. */
export function repeat(intervalMs: number, signal: AbortSignal, round: () => Promise<void>): void {
  const ignore = () => {};
  void (async () => {
    while (!signal.aborted) {
      await round().catch(ignore);
      await pause(intervalMs, undefined, { signal, ref: false }).catch(ignore);
    }
  })();
}
