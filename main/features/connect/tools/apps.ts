import { z } from 'zod';
import { oneLine } from '../../../base/text.ts';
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
  async run(_input, { apps, metros, phoneStarts, caller, call }) {
    await call.race(Promise.all(apps.list().map(async (app) => app.pairing)));
    const own = apps.covered(caller);
    const hasAttached = own.some((app) => app.runtime && app.isLive);
    const all = summariesOf(apps.list());
    const hasSeveralProjects = new Set(all.flatMap(({ projectRoot }) => projectRoot ?? [])).size > 1;
    const othersOrigins = apps.list().flatMap((app) => (own.includes(app) ? [] : (app.runtime?.identity.origin ?? [])));
    if (!hasAttached) metros.expectApp();
    return {
      apps: all.map((app) => ({ ...app, isOthers: !own.some(({ id }) => id === app.id) })),
      hasAttached,
      hasSeveralProjects,
      starts: phoneStarts.list(caller).map((start) => phoneStarts.describe(start)),
      servers: metros.list().flatMap(({ origin }) => (othersOrigins.includes(origin) ? [] : origin)),
    };
  },
  present({ apps, hasAttached, hasSeveralProjects, starts, servers }) {
    const lines = apps.map((app) =>
      app.projectRoot && (hasSeveralProjects || app.isOthers)
        ? `${appLine(app)}\n  from ${oneLine(app.projectRoot)}${app.isOthers ? ', which is not your project' : ''}`
        : appLine(app),
    );
    if (hasAttached || starts.length) return [...lines, ...starts].join('\n');
    const advice = servers.length
      ? `Metro runs at ${servers.join(', ')}, but no app is attached to it. Open the app.`
      : 'No Metro was found. Start the dev server and the app, or call connect_app with its port. list_devices shows what can be booted; with nothing to boot, call manage_device {action: "start_virtual_phone", path}.';
    return [...lines, advice].join('\n');
  },
});
