import type { Entry } from '../../../../shared/timeline/entry.ts';
import type { LogLevel, NativeLogKind, NativeLogLevel } from '../../../../shared/timeline/log.ts';
import type { App } from '../../../apps/app.ts';
import { isFatal, NATIVE_LEVELS, type NativeEvent } from './native-event.ts';
import { isIdentified } from './native-logs.ts';
import { messageOf, ToolError } from '../../../base/errors.ts';
import { quote } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import type { ToolContext } from '../services.ts';
import type { HistoryFilter } from '../../../calls/history.ts';

export interface NativeFilter extends HistoryFilter {
  source: 'js' | 'native' | 'all';
  level: LogLevel | 'all';
  minLevel: NativeLogLevel;
  kind?: NativeLogKind;
  since?: string;
}

/** An event that is not on the timeline yet. `keep` puts it there. */
export interface NativeLine {
  app: App;
  event: NativeEvent;
}

const DEFAULT_SPAN = '10m';
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const CONSOLE_TAGS = /^(ReactNativeJS|com\.facebook\.react\.log:javascript)$/;

export function parseSince(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)(?:ec|in|r|our|ay)?s?$/i.exec(text.trim()) ?? [];
  const time = amount
    ? Date.now() - Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0)
    : /^\d{4}-\d\d-\d\d/.test(text.trim())
      ? Date.parse(text.trim())
      : NaN;
  if (Number.isNaN(time))
    throw badArguments(
      `since: ${quote(text)} is neither a span nor a time.`,
      'Write it like 30s, 5m, 2h or 2026-05-01T10:00:00Z.',
    );
  return time;
}

/** When the caller last cleared this app's logs. Lines that are read later can be older than that. */
function clearedAt({ timeline, caller }: ToolContext, app: App): number {
  const cursor = timeline.cursor(caller, 'log', app.id);
  return timeline.list('call').findLast(({ seq }) => seq <= cursor)?.time ?? 0;
}

/** Oldest first. A device that cannot be read is a note, unless nothing else was asked for. */
export async function readNative(
  filter: NativeFilter,
  context: ToolContext,
): Promise<{ lines: NativeLine[]; notes: string[] }> {
  const { apps, nativeLogs, caller, call } = context;
  const { source, level, minLevel, kind, epoch } = filter;
  const sinceMs = parseSince(filter.since ?? DEFAULT_SPAN);
  const chosen = apps
    .covered(caller, filter.device)
    .filter((app) => filter.device !== undefined || app.device?.nativeLog);
  const notes = chosen.length ? [] : ['note No attached device has a native log; see get_apps.'];
  const isWanted = (app: App, event: NativeEvent) => {
    const wantedEpoch = epoch === 'current' ? app.runtime?.epoch : epoch;
    if (
      (kind && event.kind !== kind) ||
      (typeof wantedEpoch === 'number' && nativeLogs.epochAt(app, event.time) !== wantedEpoch)
    )
      return false;
    if (isFatal(event)) return true;
    // With both sources, the console's lines would show twice.
    if (source === 'all' && CONSOLE_TAGS.test(event.tag)) return false;
    if (level !== 'all') return level === (event.level === 'fatal' ? 'error' : event.level);
    return kind === 'lifecycle' || NATIVE_LEVELS.indexOf(event.level) >= NATIVE_LEVELS.indexOf(minLevel);
  };
  const read = await Promise.all(
    chosen.map(async (app) => {
      try {
        const events = await nativeLogs.read(app, Math.max(sinceMs, clearedAt(context, app)), call);
        if (!isIdentified(app))
          notes.push(`note The package of ${app.label} is not known, so only crashes and ANRs are shown, of any app.`);
        return events.filter((event) => isWanted(app, event)).map((event) => ({ app, event }));
      } catch (error) {
        if (source === 'native' && chosen.length === 1) throw error;
        notes.push(`note The native log of ${app.label} could not be read: ${messageOf(error)}`);
        return [];
      }
    }),
  );
  if (!chosen.length && source === 'native')
    throw new ToolError('no_device', 'No attached device has a native log.', {
      hint: 'Attach an Android device or an iOS simulator; see list_devices.',
    });
  return { lines: read.flat().sort((a, b) => a.event.time - b.event.time), notes };
}

/** A stand-in for filtering and counting, before it is known whether the line will be shown. */
export const draftOf = ({ app, event: { time, kind, level, tag, headline } }: NativeLine): Entry<'log'> => ({
  kind: 'log',
  id: '',
  seq: 0,
  time,
  app: app.id,
  level: level === 'fatal' ? 'error' : level,
  message: headline,
  count: 1,
  native: { kind, level, tag },
});

/** Gives the drafts among `logs` their ids. */
export function keepNative(
  logs: Entry<'log'>[],
  drafts: Map<Entry<'log'>, NativeLine>,
  { nativeLogs }: ToolContext,
): Entry<'log'>[] {
  // Folding copies an entry, but not its `native`.
  const lines = new Map([...drafts].map(([{ native }, line]) => [native, line]));
  const shown = logs.flatMap(({ native }) => lines.get(native) ?? []);
  const ids = new Map<NativeLine | undefined, string | undefined>();
  for (const app of new Set(shown.map((line) => line.app))) {
    const own = shown.filter((line) => line.app === app);
    const kept = nativeLogs.keep(
      app,
      own.map(({ event }) => event),
    );
    own.forEach((line, at) => ids.set(line, kept[at]?.id));
  }
  return logs.map((log) => ({ ...log, id: ids.get(lines.get(log.native)) ?? log.id }));
}
