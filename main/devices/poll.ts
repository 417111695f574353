import { setTimeout as pause } from 'node:timers/promises';
import type { Call } from '../base/call.ts';

const INTERVAL_MS = 150;

/** Asks again until there is an answer, for a state that a device announces to nobody. Undefined after `timeoutMs`. */
export async function poll<T>(
  ask: () => Promise<T | false | undefined>,
  call: Call,
  timeoutMs = Infinity,
): Promise<T | undefined> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const answer = await ask();
    if (answer !== false && answer !== undefined) return answer;
    if (performance.now() >= deadline) return undefined;
    await call.race(pause(INTERVAL_MS));
  }
}
