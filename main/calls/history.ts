import type { Entry } from '../../shared/timeline/entry.ts';
import type { App } from '../apps/app.ts';
import type { Apps } from '../apps/apps.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { CallContext } from './tool.ts';

type HistoryContext = CallContext & { apps: Apps; timeline: Timeline };

export interface HistoryFilter {
  device?: string;
  epoch?: number | 'current' | 'all';
}

/** The apps that had stopped before any live one was attached. Their history is of another time, unless it is asked for. */
function formerApps(covered: App[], device: string | undefined, timeline: Timeline): App[] {
  const changesOf = ({ id }: App) => timeline.list('connection', { app: id });
  const stopped = device ? [] : covered.filter(({ runtime }) => runtime?.state === 'disconnected');
  const starts = stopped.length ? covered.flatMap((app) => (app.isLive && changesOf(app)[0]?.seq) || []) : [];
  return starts.length ? stopped.filter((app) => (changesOf(app).at(-1)?.seq ?? 0) < Math.min(...starts)) : [];
}

/** The entries that the caller has not cleared: of the apps that `device` names, gone ones too, or of its own apps. */
export async function readHistory<Kind extends Entry['kind']>(
  kind: Kind,
  { device, epoch }: HistoryFilter,
  { apps, timeline, caller, call }: HistoryContext,
): Promise<Entry<Kind>[]> {
  const covered = apps.covered(caller, device);
  const former = formerApps(covered, device, timeline);
  const chosen = new Map(covered.filter((app) => !former.includes(app)).map((app) => [app.id, app]));
  const listed = new Set(apps.list().map(({ id }) => id));
  await Promise.all([...chosen.values()].map(async ({ runtime }) => runtime?.flush(call)));
  return timeline.visibleTo(caller, kind).filter((entry) => {
    const app = chosen.get(entry.app ?? '');
    const wanted = epoch === 'current' ? app?.runtime?.epoch : epoch;
    const isCovered = app !== undefined || (!device && !listed.has(entry.app ?? ''));
    return isCovered && (wanted === undefined || wanted === 'all' || entry.epoch === wanted);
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
  const covered = apps.covered(caller, device);
  const coversAll = !device && apps.list().every((app) => covered.includes(app));
  for (const app of coversAll ? [undefined] : covered) timeline.moveCursor(caller, kind, app?.id);
  return length;
}

/** What a reader of history must be told: entries that the buffer dropped, and apps that are no longer heard. */
export function historyNotes(
  kind: Entry['kind'],
  device: string | undefined,
  { apps, timeline, caller }: HistoryContext,
): string[] {
  const evicted = timeline.evicted(kind, timeline.cursor(caller, kind));
  const chosen = apps.covered(caller, device).filter(({ runtime }) => runtime);
  const silent = chosen.some((app) => app.isLive)
    ? []
    : [
        chosen.length
          ? 'note The app is disconnected; this is its history.'
          : 'note No app of yours has been attached; see get_apps.',
      ];
  const former = formerApps(chosen, device, timeline).filter(({ id }) => timeline.visibleTo(caller, kind, id).length);
  if (former.length)
    silent.push(
      `note Left out, for having stopped earlier: ${former.map(({ id }) => id).join(', ')}. Name one in \`device\`.`,
    );
  return [...(evicted ? [`note ${evicted} older entries were dropped from the buffer.`] : []), ...silent];
}
