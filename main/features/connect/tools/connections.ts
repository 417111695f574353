import { z } from 'zod';
import type { AppSummary } from '../../../../shared/apps.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import type { App } from '../../../apps/app.ts';
import { ambiguousApps } from '../../../apps/apps.ts';
import type { Call } from '../../../base/call.ts';
import { messageOf, ToolError } from '../../../base/errors.ts';
import { plural } from '../../../base/text.ts';
import { nameGuards } from '../../network/misses.ts';
import { defineTool } from '../services.ts';
import { device, port } from '../../../calls/common-arguments.ts';
import { appLine } from '../app-lines.ts';
import { clock, span } from '../../../base/time-text.ts';

/** Metro learns of an app up to a second late. */
const ARRIVAL_WAIT_MS = 2500;
const BOOT_WAIT_MS = 15_000;

const isOnMetro = ({ runtime }: App) => runtime?.identity.kind === 'react-native';
const portOf = ({ runtime }: App) => Number(new URL(runtime?.identity.origin ?? '').port);

type Health = { answeredInMs: number } | { failure: string };

/** Silence is not a disconnection: a busy or paused app has an open socket. */
async function ping(app: App, call: Call): Promise<Health | undefined> {
  if (app.runtime?.state !== 'connected') return undefined;
  const began = performance.now();
  return app
    .can('debugger')
    ?.check(call)
    .then(
      () => ({ answeredInMs: performance.now() - began }),
      (error: unknown) => ({ failure: messageOf(error) }),
    );
}

const healthText = (health: Health) =>
  'failure' in health ? `status unknown: ${health.failure}` : `answered in ${span(health.answeredInMs)}`;

const checkedLine = ({ app, health }: { app: AppSummary; health?: Health }) =>
  health ? `${appLine(app)}\n  ${healthText(health)}` : appLine(app);

/** Uptime and gaps. A reload is neither: the connection stays. */
function history(events: Entry<'connection'>[]): string {
  const gaps: string[] = [];
  let upSince: number | undefined;
  let downSince: number | undefined;
  for (const { state, time } of events) {
    if (state === 'connected' && downSince !== undefined)
      gaps.push(`${clock(downSince)} for ${span(time - downSince)}`);
    if (state === 'connected') [upSince, downSince] = [upSince ?? time, undefined];
    else if (state !== 'connecting' && upSince !== undefined) [upSince, downSince] = [undefined, time];
  }
  const now = upSince
    ? `up ${span(Date.now() - upSince)}`
    : downSince
      ? `down ${span(Date.now() - downSince)}`
      : 'never connected';
  return `${now}, ${gaps.length ? `${plural(gaps.length, 'gap')} (${gaps.slice(-5).join('; ')})` : 'no earlier gaps'}`;
}

export const getConnectionStatus = defineTool({
  name: 'get_connection_status',
  group: 'connect',
  description: "Each app's connection: whether it answers now, its uptime and its gaps.",
  effect: 'read',
  input: z.strictObject({
    events: z.boolean().default(false).describe('Add the log of state changes'),
    eventLimit: z.int().min(1).default(20),
    eventAppKey: z.string().optional().describe('Only the events of this app id or device name'),
  }),
  async run({ events, eventAppKey }, { apps, metros, timeline, call }) {
    const attached = apps.list().filter(({ runtime }) => runtime);
    const connections = await Promise.all(
      attached.map(async (app) => ({
        app: app.summary(),
        health: await ping(app, call),
        changes: timeline.list('connection', { app: app.id }),
      })),
    );
    const servers = metros.list().map(({ origin }) => origin);
    const ids = eventAppKey ? apps.match(eventAppKey).map(({ id }) => id) : undefined;
    const log = events || ids ? timeline.list('connection').filter(({ app = '' }) => ids?.includes(app) ?? true) : [];
    return { servers, connections, log };
  },
  present({ servers, connections, log }, { eventLimit }) {
    const blocks = connections.map(
      ({ app, health, changes }) => `${appLine(app)}\n  ${health ? `${healthText(health)}, ` : ''}${history(changes)}`,
    );
    return [
      servers.length ? `Metro: ${servers.join(', ')}` : 'No Metro answers on the watched ports.',
      ...(blocks.length ? blocks : ['No app has been attached.']),
      ...(log.length > eventLimit ? [`(${log.length - eventLimit} earlier events not shown)`] : []),
      ...log
        .slice(-eventLimit)
        .map(({ time, app, state, reason }) => `${clock(time)} ${app} ${state}${reason ? `: ${reason}` : ''}`),
    ].join('\n');
  },
});

export const ensureConnection = defineTool({
  name: 'ensure_connection',
  group: 'connect',
  description:
    'Attach if need be, and check that the app answers. It never reloads the app, and takes the debugger slot from the developer only with forceRefresh.',
  effect: 'change',
  openWorld: false,
  input: z.strictObject({
    port: port.optional(),
    healthCheck: z.boolean().default(true),
    forceRefresh: z.boolean().default(false).describe('Set the debugger session up again'),
  }),
  timeoutMs: () => 60_000,
  async run(input, { apps, metros, mocks, caller, call }) {
    const chosen = () =>
      input.port === undefined
        ? apps.covered(caller).filter(({ runtime }) => runtime)
        : apps.list().filter((app) => isOnMetro(app) && portOf(app) === input.port);
    const hasConnected = () => chosen().some(({ runtime }) => runtime?.state === 'connected');
    if (input.forceRefresh)
      await Promise.all(
        chosen().map(async (app) => {
          if (!app.runtime || !app.isLive) return;
          // Letting go would let requests past the mocks meanwhile.
          if (mocks.inForce(app).length) app.can('debugger')?.hooks.emit('stale');
          else await metros.release(app.runtime, 'reconnecting on request');
        }),
      );
    const othersPorts = apps
      .list()
      .filter(
        (app) => isOnMetro(app) && app.runtime?.state !== 'disconnected' && apps.standingOf(app, caller) === 'foreign',
      )
      .map(portOf);
    const ports =
      input.port === undefined ? metros.watchedPorts.filter((each) => !othersPorts.includes(each)) : [input.port];
    const found = (
      await Promise.all(ports.map((each) => metros.connect(each, call, input.forceRefresh ? 'take' : 'resume')))
    ).some(Boolean);
    if (found)
      await call.until(
        apps,
        'changed',
        () => chosen().some((app) => app.isLive || app.runtime?.state === 'yielded'),
        ARRIVAL_WAIT_MS,
      );
    await call.until(
      apps,
      'changed',
      () => chosen().every(({ runtime }) => runtime?.state !== 'connecting'),
      BOOT_WAIT_MS,
    );
    const checked = await Promise.all(
      chosen().map(async (app) => {
        const health = input.healthCheck ? await ping(app, call) : undefined;
        return { app: app.summary(), health };
      }),
    );
    if (hasConnected()) return checked;
    const lines = checked.map(checkedLine);
    const busy = chosen().find(({ runtime }) => runtime?.isBusy)?.runtime;
    if (busy) throw busy.notConnected();
    if (chosen().some(({ runtime }) => runtime?.state === 'yielded'))
      throw new ToolError('yielded', lines.join('\n'), {
        hint: "The developer's debugger has the only slot. Ask them to close it; forceRefresh takes it from them.",
      });
    throw new ToolError(
      found ? 'no_app' : 'no_metro',
      [
        found
          ? 'Metro runs, but no app is connected through it.'
          : `No Metro answers on ${input.port ? `port ${input.port}` : 'the watched ports'}.`,
        ...lines,
      ].join('\n'),
      {
        hint: found ? 'Open a development build of the app.' : 'Start the dev server, or name its port.',
      },
    );
  },
  present: (checked) => ({
    text: checked.map(checkedLine).join('\n'),
    errorCode: checked.some(({ health }) => health && 'failure' in health) ? 'app_unresponsive' : undefined,
  }),
});

export const disconnectMetro = defineTool({
  name: 'disconnect_metro',
  group: 'connect',
  description:
    'Let go of React Native apps, to free the debugger slot. They stay detached until connect_app; history is kept.',
  effect: 'change',
  openWorld: false,
  input: z.strictObject({ device: device.describe('App id or device name; default: all yours') }),
  async run(input, { apps, metros, mocks, caller }) {
    // One that is away now would otherwise be attached again when it returns.
    const chosen = apps
      .covered(caller, input.device)
      .filter((app) => isOnMetro(app) && app.runtime?.state !== 'released');
    const live = chosen.filter(({ isLive }) => isLive);
    if (input.device && new Set(live.map(({ id, deviceId = id }) => deviceId)).size > 1)
      throw ambiguousApps(input.device, live);
    await Promise.all(
      chosen.flatMap(({ runtime }) => (runtime ? metros.release(runtime, 'disconnected on request') : [])),
    );
    return {
      released: chosen.map(({ id, label }) => ({ id, label })),
      ended: chosen.flatMap((app) => mocks.endFor(app)),
    };
  },
  present({ released, ended }) {
    if (!released.length) return 'No React Native app was attached.';
    return [
      `Released ${released.map(({ label }) => label).join(', ')}. connect_app attaches again.`,
      ...(ended.length ? [`Switched off ${nameGuards(ended)}: requests now reach the real server.`] : []),
    ].join('\n');
  },
});
