import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { LiveApi } from '../../../shared/probe/api.ts';
import { PROBE_GLOBAL } from '../../../shared/probe/wire.ts';
import { isTransient } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { unlessBetweenContexts } from './cdp.ts';
import type { Probe } from './probe.ts';

/** The longest that the app is kept waiting: when the thread will be given back, and when it cannot be. */
const HOLD_MS = 1000;
const LAST_HOLD_MS = 250;

/** The declaration that `Runtime.callFunctionOn` needs to reach one of the probe's live methods. */
export const liveMethod = (name: keyof LiveApi): string =>
  `function(){return ${PROBE_GLOBAL}.${name}.apply(null,arguments)}`;

/**
 * Runs `send`, which may use commands other than `Runtime.evaluate`. Hermes serves those by interrupting whatever runs,
 * and Hermes V1 crashes when that is its own Promise code (facebook/hermes#2118). So the probe takes the thread first,
 * and is what gets interrupted. With a `contextId` the thread is given back as soon as `send` is done.
 */
export async function interruptSafely<T>(
  probe: Probe | undefined,
  send: () => Promise<T>,
  contextId?: () => number | undefined,
): Promise<T> {
  if (probe?.greeting?.engine !== 'hermes-v1' || probe.thread.isStopped) return send();
  const { thread } = probe;
  const topic = randomUUID();
  const release = () => {
    const executionContextId = contextId?.();
    if (executionContextId === undefined) return;
    const request = { functionDeclaration: liveMethod('release'), arguments: [{ value: topic }], executionContextId };
    // If it fails, the hold runs out by itself.
    thread.cdp.send('Runtime.callFunctionOn', request).catch(ignoring(isTransient));
  };
  let isHeld = true;
  const holding = probe
    .callWhenFree('hold', [topic, contextId ? HOLD_MS : LAST_HOLD_MS])
    .catch(unlessBetweenContexts)
    .finally(() => (isHeld = false));
  await thread.unlessStopped(() => Promise.race([once(probe.reports, topic), holding]));
  if (thread.isStopped) {
    // A pause is as safe as a hold, which is called off before it begins.
    release();
    return send();
  }
  const heldAt = performance.now();
  const result = await send();
  // A release that came after the hold had run out would itself be an unsafe interrupt.
  if (isHeld && performance.now() - heldAt < HOLD_MS / 2) release();
  return result;
}
