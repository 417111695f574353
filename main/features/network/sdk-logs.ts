import type { SdkBuffers } from '../../../shared/probe/network.ts';
import type { LogLevel } from '../../../shared/timeline/log.ts';
import type { Call } from '../../base/call.ts';
import type { JsRuntime } from '../../runtimes/js/js-runtime.ts';
import type { Timeline } from '../../timeline/timeline.ts';

const LEVELS: LogLevel[] = ['debug', 'log', 'info', 'warn', 'error'];
/** The SDK and the runtime stamp one line a moment apart. */
const SAME_LINE_MS = 5;

/** Adds the SDK's console lines from before the oldest that the runtime itself replayed. */
export async function importSdkLogs(
  runtime: JsRuntime,
  timeline: Timeline,
  logs: SdkBuffers['logs'],
  call: Call,
): Promise<void> {
  await runtime.connected(call);
  await runtime.flush(call);
  const replayed = timeline
    .list('log', { app: runtime.identity.id })
    .filter(({ epoch, divider }) => epoch === runtime.epoch && !divider);
  const oldest = replayed.reduce((time, log) => Math.min(time, log.time), Infinity);
  for (const { timestamp, level, message } of logs)
    if (
      timestamp < oldest - SAME_LINE_MS &&
      !replayed.some((log) => log.message === message && log.time - timestamp < 1000)
    )
      runtime.log({ level: LEVELS.find((known) => known === level) ?? 'log', message, time: timestamp });
}
