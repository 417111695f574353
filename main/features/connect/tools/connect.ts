import { z } from 'zod';
import { MAX_SCANNED_PORTS } from '../../../base/config.ts';
import { ToolError } from '../../../base/errors.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineAlias } from '../../../calls/tool.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { port } from '../../../calls/common-arguments.ts';
import { appLine, appLines, summariesOf, type StartedApp } from '../app-lines.ts';
import { connectUrl } from '../url.ts';
import { after, plain } from '../../../../shared/phrases.ts';

/** Metro learns of a new app up to a second late. */
const LISTING_LAG_MS = 2500;
const BOOT_WAIT_MS = 10_000;
const TIMEOUT_MS = 30_000;
const FIRST_BUNDLE_TIMEOUT_MS = 180_000;

async function connectPorts(ports: number[], { metros, apps, call }: ToolContext): Promise<StartedApp[]> {
  const found = (await Promise.all(ports.map((each) => metros.connect(each, call, 'take')))).filter(
    (each) => each !== undefined,
  );
  if (!found.length) {
    const where = ports.length ? `port ${ports.join(', ')}` : 'any port, as APPGLASS_METRO_PORTS is none';
    throw new ToolError('no_metro', `No Metro answers on ${where}.`, {
      hint: 'Start it (npx expo start, or npx react-native start), or name the port that it uses.',
    });
  }
  const origins = found.map(({ metro }) => metro.origin);
  const served = () => apps.list().filter(({ runtime }) => runtime && origins.includes(runtime.identity.origin));
  await call.until(apps, 'changed', () => served().some((app) => app.isLive), LISTING_LAG_MS);
  await call.until(
    apps,
    'changed',
    () => served().every(({ runtime, pairing }) => runtime?.state !== 'connecting' && !pairing),
    BOOT_WAIT_MS,
  );
  const summaries = summariesOf(served());
  if (served().some(({ runtime }) => runtime?.state === 'connected')) return summaries;
  const runtimes = served().flatMap(({ runtime }) => runtime ?? []);
  const busy = runtimes.find(({ isBusy }) => isBusy);
  if (busy) throw busy.notConnected();
  throw new ToolError(
    'no_app',
    [`Metro runs at ${origins.join(', ')}, but no app is connected through it.`, ...summaries.map(appLine)].join('\n'),
    {
      hint:
        runtimes.find(({ hint }) => hint)?.hint ?? 'Open a development build of the app; it then attaches by itself.',
    },
  );
}

export const connectApp = defineTool({
  name: 'connect_app',
  group: 'connect',
  description: 'Attach to something that was not found by itself. With no arguments, scans the usual Metro ports.',
  effect: 'change',
  listed: true,
  destructive: false,
  openWorld: true,
  input: z.strictObject({
    port: port.optional().describe('Metro port'),
    adb: z
      .string()
      .regex(/^[\w.-]+:\d{1,5}$/, 'expected host:port')
      .optional()
      .describe('adbd host:port'),
    url: z.string().optional().describe('Web page to open, or Dart VM service'),
    viewport: z.string().optional().describe('Page size; default 412x915'),
  }),
  timeoutMs: ({ url }) => (url ? FIRST_BUNDLE_TIMEOUT_MS : TIMEOUT_MS),
  phrase: ({ url, adb, port }) => ['Connect', after('to', plain(url ?? adb ?? port))],
  async run(input, context) {
    const { android, apps, config, call } = context;
    if (input.url === undefined ? input.viewport : (input.port ?? input.adb))
      throw badArguments(
        'These arguments do not go together.',
        'Give url, with viewport if you like; or port, adb or both.',
      );
    if (input.url !== undefined) return [await connectUrl(input.url, input.viewport, context)];
    const device = input.adb === undefined ? undefined : await android.connect(input.adb, call);
    if (!device || input.port) return connectPorts(input.port ? [input.port] : config.metroPorts, context);
    await call.race(Promise.all(apps.list().map(async (app) => app.pairing)));
    return summariesOf(apps.match(device.id));
  },
  present: appLines,
});

export const connectMetro = defineAlias(connectApp, {
  name: 'connect_metro',
  description: 'Attach to the apps of the Metro on one port.',
  input: z.strictObject({ port: port.default(8081) }),
  map: (input) => input,
});

export const scanMetro = defineTool({
  name: 'scan_metro',
  group: 'connect',
  description: 'Look for Metro on a range of ports (by default APPGLASS_METRO_PORTS) and attach to every app.',
  effect: 'change',
  destructive: false,
  input: z.strictObject({ startPort: port.optional(), endPort: port.optional() }),
  async run({ startPort, endPort }, context) {
    const first = startPort ?? 8081;
    const count = (endPort ?? Math.max(first, 8090)) - first + 1;
    if (count < 1 || count > MAX_SCANNED_PORTS)
      throw badArguments(
        `A scan covers 1 to ${MAX_SCANNED_PORTS} ports, not ${count}.`,
        'Give a startPort and a slightly higher endPort.',
      );
    const ports =
      (startPort ?? endPort) ? Array.from({ length: count }, (_, offset) => first + offset) : context.config.metroPorts;
    return connectPorts(ports, context);
  },
  present: appLines,
});
