import type { Entry } from '../../shared/timeline/entry.ts';
import type { Apps } from '../apps/apps.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { CallContext } from './tool.ts';

type HistoryContext = CallContext & { apps: Apps; timeline: Timeline };

export interface HistoryFilter {
  device?: string;
  epoch?: number | 'current' | 'all';
}

/** The entries that the caller has not cleared: of the apps that `device` names, gone ones too, or of all apps. */
export async function readHistory<Kind extends Entry['kind']>(
  kind: Kind,
  { device, epoch }: HistoryFilter,
  { apps, timeline, caller, call }: HistoryContext,
): Promise<Entry<Kind>[]> {
  const chosen = new Map((device ? apps.match(device) : apps.list()).map((app) => [app.id, app]));
  await Promise.all([...chosen.values()].map(async ({ runtime }) => runtime?.flush(call)));
  return timeline.visibleTo(caller, kind).filter((entry) => {
    const app = chosen.get(entry.app ?? '');
    const wanted = epoch === 'current' ? app?.runtime?.epoch : epoch;
    return (app !== undefined || !device) && (wanted === undefined || wanted === 'all' || entry.epoch === wanted);
  });
}

/** Hides what is there now from this caller alone, and returns how many entries that was. */
export async function clearHistory(
  kind: Entry['kind'],
  device: string | undefined,
  context: HistoryContext,
): Promise<number> {
  const { apps, timeline, caller } = context;
  const { length } = await readHistory(kind, { device }, context);
  for (const app of device ? apps.match(device) : [undefined]) timeline.moveCursor(caller, kind, app?.id);
  return length;
}

/** What a reader of history must be told: entries that the buffer dropped, and apps that are no longer heard. */
export function historyNotes(
  kind: Entry['kind'],
  device: string | undefined,
  { apps, timeline, caller }: HistoryContext,
): string[] {
  const evicted = timeline.evicted(kind, timeline.cursor(caller, kind));
  const chosen = (device ? apps.match(device) : apps.list()).filter(({ runtime }) => runtime);
  const silent = chosen.some((app) => app.isLive)
    ? []
    : [
        chosen.length
          ? 'note The app is disconnected; this is its history.'
          : 'note No app has been attached; see get_apps.',
      ];
  return [...(evicted ? [`note ${evicted} older entries were dropped from the buffer.`] : []), ...silent];
}
