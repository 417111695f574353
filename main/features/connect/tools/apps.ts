import { z } from 'zod';
import type { App } from '../../../apps/app.ts';
import type { Call } from '../../../base/call.ts';
import { defineTool } from '../services.ts';

const FIRST_RENDER_TIMEOUT_MS = 10_000;

export function appLine(app: App): string {
  const { id, name, deviceName, deviceId, platform, runtime, origin, state, reason, epoch, notices } = app.summary();
  const line = runtime
    ? `${id} ${name} on ${deviceName} (${deviceId ?? 'no device to drive'})  ${[...new Set([platform, runtime])].filter(Boolean).join(' ')}  ${origin}  ${state}${reason ? `: ${reason}` : ''}  epoch ${epoch}`
    : `${id} ${deviceName}  ${platform}  no debuggable app attached`;
  return [line, ...notices.map((notice) => `  note ${notice}`)].join('\n');
}

/** The line of an app that has just started, once it shows something. */
export async function firstScreenLine(app: App, call: Call): Promise<string> {
  if (app.pairing) await call.race(app.pairing);
  const rendered = app.js?.ask('rendered', [], call).then(() => true);
  const isBlank = rendered && !(await call.within(FIRST_RENDER_TIMEOUT_MS, rendered));
  return isBlank
    ? `${appLine(app)}\nIt has rendered nothing so far: read get_logs and get_bundle_status.`
    : appLine(app);
}

export const getApps = defineTool({
  name: 'get_apps',
  group: 'connect',
  description: 'Start here. Lists apps and their devices. Running apps attach by themselves.',
  effect: 'read',
  listed: true,
  input: z.strictObject({}),
  phrase: () => ['List the apps'],
  async run(_input, { apps, metros, call }) {
    await call.race(Promise.all(apps.list().map(async (app) => app.pairing)));
    const lines = apps.list().map(appLine);
    if (apps.list().some((app) => app.runtime && app.isLive)) return lines.join('\n');
    metros.expectApp();
    const servers = metros.list().map(({ origin }) => origin);
    const advice = servers.length
      ? `Metro runs at ${servers.join(', ')}, but no app is attached to it. Open the app.`
      : 'No Metro was found. Start the dev server and the app, or call connect_app with its port. list_devices shows what can be booted; with nothing to boot, call manage_device {action: "start_virtual_phone", path}.';
    return [...lines, advice].join('\n');
  },
});
