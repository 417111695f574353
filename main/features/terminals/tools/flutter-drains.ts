import { z } from 'zod';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import { cut } from '../../../base/text.ts';
import { defineTool, type ToolContext } from '../services.ts';
import type { DartLogs } from '../../../runtimes/flutter/dart-logs.ts';
import { ownFrame } from '../../../timeline/logs.ts';
import { runtimeIn } from './flutter.ts';
import { asUncutJson, MAX_TEXT_CHARS, session_id } from '../result.ts';

const MAX_MESSAGE_CHARS = 2000;

function describe(
  { id, time, level, message, count, stack }: Entry<'log'>,
  logs: DartLogs,
  includeRaw: boolean,
  { vault }: ToolContext,
) {
  const place = ownFrame(stack);
  const { summary, ...detail } = logs.details.get(id) ?? {};
  const raw = includeRaw ? (logs.rawEvents.get(id) ?? 'no longer kept') : undefined;
  return vault.redactData({
    id,
    timestamp: new Date(time).toISOString(),
    ...detail,
    level: level === 'error' ? undefined : level,
    summary: summary && cut(vault.redact(summary), MAX_MESSAGE_CHARS),
    message: cut(vault.redact(message), MAX_MESSAGE_CHARS, 'get_log_details has the rest'),
    file: place?.file,
    line: place?.line,
    repeats: count > 1 ? count : undefined,
    // Encoded bytes would carry a secret past redaction, and the message already holds their text.
    raw:
      typeof raw === 'object'
        ? { ...raw, bytes: undefined, logRecord: raw.logRecord && { level: raw.logRecord.level } }
        : raw,
  });
}

/** Gives the caller what is new to it, oldest first, and moves only that caller's cursor. */
async function drain(kind: 'errors' | 'logs', id: string, includeRaw: boolean, context: ToolContext) {
  const { terminals, dartApps, timeline, caller, call } = context;
  const runtime = await runtimeIn(id, 0, context);
  await runtime.flush(call);
  const app = runtime.identity.id;
  const stream = `flutter-${kind}`;
  const after = Math.max(timeline.cursor(caller, stream, app), dartApps.sessionOf(terminals.get(id)).firstSeq);
  const waiting = timeline
    .list('log', { app, after })
    .filter(({ level, divider }) => !divider && (level === 'error') === (kind === 'errors'));
  const items: object[] = [];
  let chars = 0;
  for (const log of waiting) {
    const item = describe(log, runtime.logs, includeRaw, context);
    chars += JSON.stringify(item).length + 1;
    if (items.length && chars > MAX_TEXT_CHARS) break;
    items.push(item);
  }
  const remaining = waiting.length - items.length;
  const dropped = timeline.evicted('log', after);
  if (after !== Infinity)
    timeline.moveCursor(caller, stream, app, remaining ? waiting[items.length - 1]?.seq : undefined);
  const notes = [
    after === Infinity && 'You connected with subscribe: false.',
    dropped > 0 && 'Older entries were dropped from the buffer.',
    runtime.state === 'disconnected' && 'The app has ended; this is its history.',
  ];
  return {
    count: items.length,
    remaining: remaining || undefined,
    note: notes.filter(Boolean).join(' ') || undefined,
    [kind]: items,
  };
}

export const rcFlutterDrainErrors = defineTool({
  name: 'rc_flutter_drain_errors',
  group: 'flutter',
  description: 'The errors of the app in a terminal since your last drain, with widget, file and line.',
  effect: 'read',
  readOnly: false,
  input: z.strictObject({ session_id, include_raw: z.boolean().default(false).describe("Add the VM service's event") }),
  run: (input, context) => drain('errors', input.session_id, input.include_raw, context),
  present: asUncutJson,
});

export const rcFlutterDrainLogs = defineTool({
  name: 'rc_flutter_drain_logs',
  group: 'flutter',
  description: 'What the app in a terminal printed or logged since your last drain, other than errors.',
  effect: 'read',
  readOnly: false,
  input: z.strictObject({ session_id }),
  run: (input, context) => drain('logs', input.session_id, false, context),
  present: asUncutJson,
});
