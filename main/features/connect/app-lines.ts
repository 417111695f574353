import { oneLine } from '../../base/text.ts';
import type { AppSummary } from '../../../shared/apps.ts';
import type { App } from '../../apps/app.ts';
import type { Call } from '../../base/call.ts';
import type { Crashes } from '../logs/crashes.ts';

const FIRST_RENDER_TIMEOUT_MS = 10_000;

/** An app that has just started. */
export interface StartedApp extends AppSummary {
  /** It rendered nothing in the time that it was given. */
  isBlank?: boolean;
}

export const summariesOf = (apps: App[]): AppSummary[] => apps.map((app) => app.summary());

/** Waits until an app that has just started shows something. If it crashed instead, the error begins with what was `done`. */
export async function untilRendered(
  app: App,
  { crashes, call }: { crashes: Crashes; call: Call },
  done = `${app.label} started`,
): Promise<StartedApp> {
  if (app.pairing) await call.race(app.pairing);
  const rendered = app
    .can('debugger')
    ?.ask('rendered', [], call)
    .then(() => true);
  const isBlank = rendered && !(await call.within(FIRST_RENDER_TIMEOUT_MS, rendered));
  await crashes.needNone(app, done, call);
  return { ...app.summary(), isBlank };
}

export function appLine(app: StartedApp): string {
  const { id, name, deviceName, deviceId, platform, runtime, origin, state, reason, epoch } = app;
  const columns = runtime
    ? [
        `${id} ${name} on ${deviceName} (${deviceId ?? 'no device to drive'})`,
        [...new Set([platform, runtime])].filter(Boolean).join(' '),
        origin,
        reason ? `${state}: ${reason}` : state,
        `epoch ${epoch}`,
      ]
    : [`${id} ${deviceName}`, platform, 'no debuggable app attached'];
  return [
    oneLine(columns.join('  ')),
    ...app.notices.map((notice) => `  note ${notice}`),
    ...(app.isBlank ? ['It has rendered nothing so far: read get_logs and get_bundle_status.'] : []),
  ].join('\n');
}

export const appLines = (apps: StartedApp[]): string => apps.map(appLine).join('\n');
