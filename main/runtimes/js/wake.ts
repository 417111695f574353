import { WAKE_TOPIC } from '../../../shared/probe/timers.ts';
import { Call } from '../../base/call.ts';
import { isTransient } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Probe } from './probe.ts';

const WAKE_TIMEOUT_MS = 120_000;

async function wake(probe: Probe): Promise<void> {
  using call = new Call(WAKE_TIMEOUT_MS, probe.signal);
  await probe.call('wake', [], call, WAKE_TIMEOUT_MS).catch(ignoring(isTransient));
}

/** Wakes the probe in an app that had replaced its timers before we attached. After each waking it asks for the next. */
export function keepTimeFor(probe: Probe): void {
  let next: { at: number; timer: NodeJS.Timeout } | undefined;
  probe.signal.addEventListener('abort', () => clearTimeout(next?.timer));
  probe.reports.on(WAKE_TOPIC, (delayMs) => {
    if (next && next.at <= performance.now() + delayMs) return;
    clearTimeout(next?.timer);
    const fire = () => {
      next = undefined;
      void wake(probe);
    };
    next = { at: performance.now() + delayMs, timer: setTimeout(fire, Math.max(0, delayMs)).unref() };
  });
}
