import { Notification } from 'electron';
import type { Entry } from '../../shared/timeline/entry.ts';
import type { DashboardWindow } from './dashboard-window.ts';
import type { EngineWatch } from './engine-watch.ts';

/** One crash leaves several reports, and a crash loop many. */
const QUIET_MS = 10_000;
const MAX_BODY_CHARS = 200;

function mishapOf({ native, fatal }: Entry<'log'>): string | undefined {
  if (native?.kind === 'anr') return 'stopped responding';
  return fatal || native?.kind === 'crash' ? 'crashed' : undefined;
}

export function notifyOfCrashes(window: DashboardWindow, watch: EngineWatch): void {
  const startedAt = Date.now();
  /** A notification that nothing refers to is collected, and its click is lost. */
  const latest = new Map<string | undefined, { time: number; notification: Notification }>();
  watch.on('entry', (entry) => {
    const mishap = entry.kind === 'log' && mishapOf(entry);
    if (
      !mishap ||
      entry.time < startedAt ||
      entry.time < (latest.get(entry.app)?.time ?? 0) + QUIET_MS ||
      !Notification.isSupported()
    )
      return;
    const name = watch.apps.find(({ id }) => id === entry.app)?.name ?? 'An app';
    const headline = entry.message.split('\n')[0]?.slice(0, MAX_BODY_CHARS) ?? '';
    // Linux notification servers read markup in a body.
    const notification = new Notification({
      title: `${name} ${mishap}`,
      body: process.platform === 'linux' ? headline.replaceAll('<', '‹') : headline,
    });
    notification.on('click', () => window.command({ name: 'show', panel: 'logs', entry: entry.id }));
    notification.show();
    latest.set(entry.app, { time: entry.time, notification });
  });
}
