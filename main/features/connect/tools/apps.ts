import { z } from 'zod';
import { appLine, summariesOf } from '../app-lines.ts';
import { defineTool } from '../services.ts';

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
    const hasAttached = apps.list().some((app) => app.runtime && app.isLive);
    if (!hasAttached) metros.expectApp();
    return { apps: summariesOf(apps.list()), hasAttached, servers: metros.list().map(({ origin }) => origin) };
  },
  present({ apps, hasAttached, servers }) {
    const lines = apps.map(appLine);
    if (hasAttached) return lines.join('\n');
    const advice = servers.length
      ? `Metro runs at ${servers.join(', ')}, but no app is attached to it. Open the app.`
      : 'No Metro was found. Start the dev server and the app, or call connect_app with its port. list_devices shows what can be booted; with nothing to boot, call manage_device {action: "start_virtual_phone", path}.';
    return [...lines, advice].join('\n');
  },
});
