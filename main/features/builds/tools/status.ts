import { z } from 'zod';
import type { BuildError, FileVerdict, Freshness } from '../../../../shared/dashboard/builds.ts';
import type { App } from '../../../apps/app.ts';
import { errorText } from '../build-error.ts';
import type { MetroEvents } from '../metro-events.ts';
import { localFolder } from '../../../base/folders.ts';
import { logText } from '../../../timeline/log-lines.ts';
import { ToolError } from '../../../base/errors.ts';
import { hang, plural, quote } from '../../../base/text.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { device, milliseconds } from '../../../calls/common-arguments.ts';
import { clock } from '../../../base/time-text.ts';

const SETTLE_MS = 15_000;
const MAX_FILES = 15;
const MAX_ERROR_LOGS = 3;
const ERROR_SCREEN =
  /Unable to (load script|resolve)|(Syntax|Transform)Error|Failed to compile|development server returned|Could not connect to development server|Bundling failed/i;

interface Assessed {
  app: App;
  freshness: Freshness;
}

/** What needs attention comes before the cut. */
function fileLines(files: FileVerdict[]): string[] {
  const rank = ({ state }: FileVerdict) => (state === 'applied' ? 1 : state === 'unused' ? 2 : 0);
  const lines = files
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, MAX_FILES)
    .map(({ file, savedAt, reason }) => `  ${file} (${clock(savedAt)}) ${reason}`);
  return files.length > MAX_FILES
    ? [...lines, `  and ${plural(files.length - MAX_FILES, 'more file')}; get_refresh_status {sincePath} narrows them`]
    : lines;
}

function answerOf(app: App, { isCurrent, files }: Freshness): string {
  if (isCurrent) return `runs what is on disk${files.length ? '' : '; nothing was edited since it loaded'}`;
  if (isCurrent === false) return 'does NOT run what is on disk';
  return app.runtime?.state === 'connected'
    ? 'may not run what is on disk'
    : `is ${app.runtime?.state}${app.runtime?.reason ? `: ${app.runtime.reason}` : ''}`;
}

const noteLines = ({ app, freshness }: Assessed, { builds }: ToolContext) =>
  [freshness.notes, builds.of(app.runtime)?.staleNotice ?? []].flat().map((note) => `note ${note}`);

/** The apps that Metro bundled. Those that are gone count only when none is live. */
async function assessAll({ apps, builds, caller, call }: ToolContext, name?: string): Promise<Assessed[]> {
  const bundled = apps.covered(caller, name).filter(({ runtime }) => builds.of(runtime)?.symbolicator);
  const chosen = bundled.some((app) => app.isLive) ? bundled.filter((app) => app.isLive) : bundled;
  const assessed = await Promise.all(
    chosen.map(async (app) => ({ app, freshness: await builds.of(app.runtime)?.freshness(call, SETTLE_MS) })),
  );
  return assessed.flatMap(({ app, freshness }) => (freshness ? { app, freshness } : []));
}

/** The Metros of the caller's own project, and of the apps that it names. */
function metrosOf({ apps, builds, caller }: ToolContext, name?: string): MetroEvents[] {
  const named = name ? apps.match(name).map(({ runtime }) => builds.of(runtime)) : [];
  return builds.metros().filter(({ metro }) => {
    const root = localFolder(metro.projectRoot);
    const isOthers = root !== undefined && apps.ownership.standing(caller, root) === 'foreign';
    return !isOthers || builds.servedBy(metro).some((build) => named.includes(build));
  });
}

/** The errors of Metros that have no running app to speak for them. */
const metroErrors = (context: ToolContext, name?: string): BuildError[] =>
  metrosOf(context, name).flatMap(({ metro, error }) =>
    error && !context.builds.servedBy(metro).some(({ run }) => run) ? error : [],
  );

export const getBundleStatus = defineTool({
  name: 'get_bundle_status',
  group: 'connect',
  description:
    'Call after editing. Waits for the edit to land, then says if the app runs what is on disk, file by file, with any build error.',
  effect: 'read',
  listed: true,
  input: z.strictObject({ device }),
  timeoutMs: () => 60_000,
  async run(input, context) {
    const { apps, builds, caller } = context;
    const assessed = await assessAll(context, input.device);
    const metros = metrosOf(context, input.device).map(({ metro, building }) => ({
      origin: metro.origin,
      building: [...building.values()],
    }));
    const unbundled = apps
      .covered(caller, input.device)
      .filter((app) => app.isLive && app.runtime && !builds.of(app.runtime)?.symbolicator);
    return { metros, errors: metroErrors(context, input.device), assessed, unbundled };
  },
  present({ metros, errors, assessed, unbundled }, _input, context) {
    const servers = metros.map(
      ({ origin, building }) =>
        `Metro is up at ${origin}${building.length ? `, building (${building.join('; ')})` : ''}`,
    );
    const hasOtherServer = unbundled.length > 0 || assessed.some(({ app }) => app.isLive);
    return [
      ...(servers.length || hasOtherServer
        ? servers
        : [
            'Metro is down: none of your project answers on the watched ports. Start it, or name its port with connect_app.',
          ]),
      ...errors.map(errorText),
      ...unbundled.map(
        ({ label }) =>
          `${label} is not bundled by Metro: reload_app applies edits (Flutter: hot reload) and reports errors.`,
      ),
      ...assessed.flatMap(({ app, freshness }) => [
        `${app.label} ${answerOf(app, freshness)}`,
        ...(freshness.error ? [errorText(freshness.error)] : []),
        ...fileLines(freshness.files),
        ...noteLines({ app, freshness }, context),
      ]),
      ...(servers.length && !assessed.length ? ['No app has loaded a bundle from it.'] : []),
    ].join('\n');
  },
});

const pathPart = (sincePath: string) => sincePath.replaceAll('\\', '/').replace(/^\.\//, '');

export const getRefreshStatus = defineTool({
  name: 'get_refresh_status',
  group: 'connect',
  description:
    'Which edits the running app has accepted. With timeoutMs it waits for one to land, and fails if it does not.',
  effect: 'read',
  input: z.strictObject({
    since: z.number().min(0).optional().describe('Epoch ms; default: since the app was attached'),
    sincePath: z.string().optional().describe('Part of a file path'),
    timeoutMs: milliseconds.optional(),
    device,
  }),
  timeoutMs: ({ timeoutMs = SETTLE_MS }) => timeoutMs + 30_000,
  async run({ since = 0, sincePath = '', timeoutMs }, { app, builds, timeline, call }) {
    const build = builds.of(app().runtime ?? app().needRuntime());
    if (!build)
      throw new ToolError('unsupported', `${app().label} is not bundled by Metro.`, {
        hint: 'reload_app hot reloads a Flutter app and reports the outcome.',
      });
    const part = pathPart(sincePath);
    const isWanted = (file: string) => file.includes(part) || part.endsWith(`/${file}`);
    // A file's time comes from a coarser clock than the caller's, and can read a tick earlier.
    const matching = (files: FileVerdict[]) =>
      files.filter(({ file, savedAt }) => isWanted(file) && savedAt >= since - 20);
    const hasLanded = (files: FileVerdict[]) =>
      files.some(({ state }) => state === 'applied' || state === 'failed') ||
      (build.error !== undefined && files.some(({ state }) => state === 'missed'));
    const freshness = await build.freshness(call, timeoutMs ?? SETTLE_MS, (all) => {
      const files = matching(all);
      const isAwaited = ({ state, mayStillArrive }: FileVerdict) =>
        state === 'pending' || (timeoutMs !== undefined && mayStillArrive);
      return (
        !files.some(isAwaited) &&
        (timeoutMs === undefined || hasLanded(files) || files.some(({ state }) => state === 'missed'))
      );
    });
    const files = matching(freshness.files);
    const accepted = timeline
      .list('build', { app: app().id })
      .filter((event) => event.ok && event.time >= since && event.files?.some(isWanted));
    await build.runtime.flush(call);
    const errors = timeline
      .list('log', { app: app().id, after: timeline.list('build', { app: app().id }).at(-1)?.seq ?? Infinity })
      .filter(({ level }) => level === 'error' && !freshness.error);
    const hasFailed = files.some(({ state }) => state !== 'applied' && state !== 'unused') || !hasLanded(files);
    return { app: app(), freshness, files, updateCount: accepted.length, errors, hasFailed };
  },
  present({ app, freshness, files, updateCount, errors, hasFailed }, { since, sincePath = '', timeoutMs }, context) {
    const part = pathPart(sincePath);
    const none = `No file${part ? ` with ${quote(part)} in its path` : ''} was saved since ${since ? clock(since) : 'the app was attached'}.`;
    return {
      text: [
        `updateCount ${updateCount}. ${app.label} ${answerOf(app, freshness)}`,
        ...(freshness.error ? [errorText(freshness.error)] : []),
        ...(files.length ? fileLines(files) : [none]),
        ...errors.slice(0, MAX_ERROR_LOGS).map((log) => `since then: ${logText(log, context.vault, 200)} (${log.id})`),
        ...noteLines({ app, freshness }, context),
      ].join('\n'),
      errorCode: timeoutMs !== undefined && hasFailed ? 'not_applied' : undefined,
    };
  },
});

/** An app that failed to load has no debugger, but shows the error. */
async function readErrorScreens({ apps, ocr, caller, call }: ToolContext, platform?: string, name?: string) {
  const byDevice = new Map(
    apps
      .covered(caller, name)
      .filter(({ runtime, device }) => runtime?.state !== 'connected' && device)
      .map((app) => [app.device, app]),
  );
  return Promise.all(
    [...byDevice.values()]
      .filter((each) => !platform || each.device?.platform === platform)
      .map(async (each) => {
        const text = (await ocr.read(await each.pictures.take(call), call)).map((line) => line.text).join('\n');
        return { deviceName: each.deviceName, errorShown: ERROR_SCREEN.test(text) ? text : undefined };
      }),
  );
}

export const getBundleErrors = defineTool({
  name: 'get_bundle_errors',
  group: 'connect',
  description: "Build errors with file, line and code frame. With no debugger attached, it reads the device's screen.",
  effect: 'read',
  readOnly: false,
  input: z.strictObject({
    maxErrors: z.int().min(1).default(10),
    clear: z.boolean().default(false).describe('Forget the fixed ones after reading'),
    platform: z.enum(['ios', 'android']).optional(),
    deviceId: z.string().optional(),
  }),
  timeoutMs: () => 90_000,
  async run({ clear, platform, deviceId }, context) {
    const { timeline, caller } = context;
    const assessed = (await assessAll(context, deviceId)).filter(
      ({ app }) => !platform || app.summary().platform === platform,
    );
    const errors = [...assessed.flatMap(({ freshness }) => freshness.error ?? []), ...metroErrors(context, deviceId)];
    const fixed = assessed
      .flatMap(({ app }) => timeline.visibleTo(caller, 'build', app.id))
      .filter(({ status }) => status === 'build error').length;
    if (clear) timeline.moveCursor(caller, 'build');
    const screens = errors.length ? [] : await readErrorScreens(context, platform, deviceId);
    const isConnected = assessed.some(({ app }) => app.runtime?.state === 'connected');
    return { errors, fixed, screens, isConnected, isMetroUp: metrosOf(context, deviceId).length > 0 };
  },
  present({ errors, fixed, screens, isConnected, isMetroUp }, { maxErrors }) {
    const texts = [...new Set(errors.map(errorText))];
    const more = texts.length > maxErrors ? [`and ${texts.length - maxErrors} more`] : [];
    if (texts.length) return [...texts.slice(0, maxErrors), ...more].join('\n');
    const verdict = isConnected
      ? `No build errors.${fixed ? ` ${fixed} earlier ${fixed === 1 ? 'one is' : 'ones are'} fixed.` : ''}`
      : isMetroUp
        ? 'Metro has reported no build error since Appglass found it.'
        : 'Metro is down, so build errors are not known.';
    const screenLines = screens.map(({ deviceName, errorShown }) =>
      errorShown
        ? `${deviceName} shows an error (read by OCR, so characters may be wrong):${hang(`\n${errorShown}`)}`
        : `${deviceName} has no debugger attached, and its screen shows no build error.`,
    );
    return [verdict, ...screenLines].join('\n');
  },
});
