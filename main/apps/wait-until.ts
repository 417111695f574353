import { APP_AWAY_CODES } from '../../shared/error-codes.ts';
import type { Call } from '../base/call.ts';
import { hasCode, isTransient, ToolError } from '../base/errors.ts';
import { ignoring } from '../base/faults.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { App } from './app.ts';

/** What leads to the next check. */
export interface Watch {
  /** The app says that its screen may have changed. */
  screen?: boolean;
  /** The app's timeline gains or changes an entry, such as a log line or a request. */
  timeline?: boolean;
  /** Scrolling, native animation and a device with no runtime send no event, so a wait also checks this often. */
  everyMs: number;
}

export interface Wait {
  /** Asked after each check, because a launch may put another app in its place. */
  app: () => App;
  timeline: Timeline;
  call: Call;
  timeoutMs: number;
  /** An earlier end, as a `performance.now()`, that may become known during the wait. */
  giveUpAt?: () => number | undefined;
  /** Asked after each check. Everything is watched by default. */
  watch?: () => Watch;
}

const EVERYTHING: Watch = { screen: true, timeline: true, everyMs: 200 };

/** The app reloaded, died or froze, and may come back. */
export const isAppAway = (error: unknown): error is ToolError =>
  error instanceof ToolError && APP_AWAY_CODES.includes(error.code);

async function nextChange({ app, timeline, call, watch }: Wait, leftMs: number): Promise<void> {
  const [watched, current] = [watch?.() ?? EVERYTHING, app()];
  const waitMs = Math.max(0, Math.min(leftMs, watched.everyMs));
  const screen = watched.screen && current.runtime?.state === 'connected' ? current.can('screen') : undefined;
  let wake = () => {};
  const changed = new Promise<void>((resolve) => (wake = resolve));
  const onEntry = (entry: { kind: string; app?: string }) => entry.app === current.id && wake();
  if (watched.timeline) timeline.on('entry', onEntry);
  screen?.ask('awaitChange', [waitMs], call).then(wake, ignoring(isTransient));
  try {
    await call.within(waitMs, changed);
  } finally {
    timeline.off('entry', onEntry);
  }
}

/**
 * Checks now and whenever the app has changed, until `check` gives a truthy value. Undefined when the time is up.
 * An app that is away fails the wait only if it is paused, or still away at the last check.
 */
export async function waitUntil<T>(check: () => T | Promise<T>, wait: Wait): Promise<T | undefined> {
  const deadline = performance.now() + wait.timeoutMs;
  const leftMs = () => Math.min(deadline, wait.giveUpAt?.() ?? Infinity) - performance.now();
  for (;;) {
    const isLast = leftMs() <= 0;
    try {
      const value = await check();
      if (value || isLast) return value || undefined;
    } catch (error) {
      if (isLast || !isAppAway(error) || hasCode(error, 'app_paused')) throw error;
    }
    await nextChange(wait, leftMs());
  }
}
