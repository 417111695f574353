import { z } from 'zod';
import type { NativeLogKind, NativeLogLevel } from '../../../../shared/timeline/log.ts';
import { parseJson } from '../../../base/parse-json.ts';
import { isFatal, mentions, type NativeEvent, type NativeSubject } from './native-event.ts';

const record = z.object({
  timestamp: z.string(),
  eventMessage: z.string(),
  messageType: z.string().optional(),
  subsystem: z.string().optional(),
  category: z.string().optional(),
  processID: z.number().optional(),
  processImagePath: z.string().optional(),
});

const LEVELS: Record<string, NativeLogLevel> = {
  Debug: 'debug',
  Info: 'info',
  Default: 'log',
  Error: 'error',
  Fault: 'fatal',
};
const APP_CRASH = /Terminating app due to|terminating (due to|with) uncaught exception|^(\S+: )?Fatal error: /i;
/** How runningboardd words an exit: by the watchdog, for memory, or by a signal other than a plain kill. */
const HANG = /0x8badf00d|watchdog transgression/i;
const MEMORY_KILL = /jetsam\(1\)|domain:\s*jetsam|EXC_RESOURCE/i;
const FATAL_SIGNAL = /SIG(ABRT|SEGV|BUS|ILL|TRAP|FPE)/;
const LIFECYCLE = /exited|terminat|launch/i;
/** A crash is logged by the app and then by the system, and is one event. */
const SAME_CRASH_MS = 5000;

function readRecord(line: string): z.output<typeof record> | undefined {
  // `log` also prints a heading and a closing count.
  return record.safeParse(parseJson(line)).data;
}

function classify(message: string, isSystem: boolean): { kind: NativeLogKind; prefix?: string } | undefined {
  if (!isSystem)
    return {
      kind: APP_CRASH.test(message) ? 'crash' : /call stack|\n\s*\d+ +\S+ +0x/.test(message) ? 'exception' : 'message',
    };
  if (HANG.test(message)) return { kind: 'anr' };
  if (MEMORY_KILL.test(message)) return { kind: 'crash', prefix: 'killed to free memory: ' };
  if (FATAL_SIGNAL.test(message)) return { kind: 'crash' };
  return LIFECYCLE.test(message) && !/assertion/i.test(message) ? { kind: 'lifecycle' } : undefined;
}

/** The events of one app in `log show --style ndjson` text. */
export function parseOsLog(text: string, { appId, pids }: NativeSubject): NativeEvent[] {
  const events: NativeEvent[] = [];
  let crash: NativeEvent | undefined;
  for (const line of text.split('\n')) {
    const entry = readRecord(line);
    if (!entry) continue;
    const {
      timestamp,
      eventMessage,
      messageType = '',
      subsystem,
      category,
      processID = 0,
      processImagePath = '',
    } = entry;
    const isSystem = processImagePath.endsWith('/runningboardd');
    // The app's console may print the words of a crash.
    const found = category === 'javascript' ? { kind: 'message' as const } : classify(eventMessage, isSystem);
    if (
      !found ||
      !(appId === undefined ? isFatal(found) : isSystem ? mentions(eventMessage, appId) : pids.has(processID))
    )
      continue;
    // `2026-07-16 19:19:06.595808-0400`
    const time = Date.parse(timestamp.replace(' ', 'T').replace(/([+-]\d\d)(\d\d)$/, '$1:$2'));
    if (Number.isNaN(time)) continue;
    const lines = eventMessage.split('\n');
    if (found.kind === 'crash' && crash && time - crash.time < SAME_CRASH_MS) {
      crash.lines.push(...lines);
      continue;
    }
    const tag =
      [subsystem, category].filter(Boolean).join(':') || processImagePath.slice(processImagePath.lastIndexOf('/') + 1);
    const event = {
      time,
      kind: found.kind,
      level: found.kind === 'crash' ? ('fatal' as const) : (LEVELS[messageType] ?? 'log'),
      tag,
      headline: (found.prefix ?? '') + lines[0],
      lines,
    };
    if (found.kind === 'crash') crash = event;
    events.push(event);
  }
  return events;
}
