import { z } from 'zod';
import { parseScreen, SCREEN_HINT } from '../../../../shared/phone.ts';
import type { App } from '../../../apps/app.ts';
import { readScreen } from '../../../apps/screen/screen.ts';
import { ToolError } from '../../../base/errors.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { milliseconds } from '../../../calls/common-arguments.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { appLine, untilRendered } from '../app-lines.ts';
import { findArrived } from '../manage/attaching.ts';
import { reloadApp } from './reload.ts';

/** Many MCP clients give up on a call after a minute. */
const USUAL_WAIT_MS = 45_000;
/** For reading the project's config, and for the app's first screen. */
const OTHER_STEPS_MS = 180_000;
const ATTACH_TIMEOUT_MS = 15_000;
const RELOADS_ITSELF = 'Fix it and save. The phone stays up, and loads the app again by itself.';

interface Phone {
  address: string;
  packageName: string;
  server: { name: string; port: number; terminalId?: string };
}

const phoneText = ({ address, packageName, server: { name, port, terminalId } }: Phone) =>
  `${packageName} on the virtual phone ${address}, from ${name} on port ${port}${terminalId ? ` (started by Appglass) in terminal ${terminalId}` : ''}`;

const notRunning = (phone: Phone, cause: string) =>
  new ToolError('app_not_running', `Could not run ${phoneText(phone)}.\n${cause}`, { hint: RELOADS_ITSELF });

/** A phone whose app does not come shows why. */
async function untilArrived(phone: Phone, { apps, call }: ToolContext): Promise<App> {
  const onPhone = () => apps.list().filter(({ deviceId }) => deviceId === phone.address);
  const app = await call.until(apps, 'changed', () => findArrived(onPhone()), ATTACH_TIMEOUT_MS);
  if (app) return app;
  const { elements } = await readScreen(apps.pick({ device: phone.address }), call, { native: true });
  throw notRunning(
    phone,
    `Its app has not attached. The phone shows: ${elements.map(({ label }) => label).join('\n')}`,
  );
}

export const startVirtualPhone = defineTool({
  name: 'start_virtual_phone',
  group: 'connect',
  description:
    "Run a React Native or Expo project with no emulator: finds or starts its dev server, boots the virtual phone and attaches it. The phone runs the app's JS, but no native code.",
  effect: 'change',
  destructive: false,
  openWorld: true,
  input: z.strictObject({
    cwd: z.string().optional().describe("The project's folder"),
    screen: z.string().default('phone').describe('small, phone, large, tablet, or WIDTHxHEIGHT@DPI'),
    another: z.boolean().default(false).describe('Boot one more, though such a phone runs'),
    waitMs: milliseconds.default(USUAL_WAIT_MS).describe('A slower start returns what it is doing, and goes on'),
  }),
  timeoutMs: ({ waitMs }) => waitMs + OTHER_STEPS_MS,
  async run({ cwd, screen, another, waitMs }, context) {
    const { virtualPhones, phoneStarts, apps, builds, crashes, caller, call } = context;
    if (!parseScreen(screen)) throw badArguments(`${JSON.stringify(screen)} is not a screen.`, SCREEN_HINT);
    const base = caller.cwd;
    if (!base && !/^([\\/~]|[a-z]:)/i.test(cwd?.trim() ?? ''))
      throw badArguments(
        "This client's own folder is not known.",
        "Give cwd as the absolute path of the app's folder.",
      );
    const deadline = performance.now() + waitMs;
    const project = await virtualPhones.findProject(cwd ?? '.', base ?? '', call);
    apps.ownership.claim(caller, project.folder);
    const start = phoneStarts.begin({ project, screen, another });
    const started = await call.within(Math.max(0, deadline - performance.now()), start.done);
    if (!started) throw phoneStarts.stillStarting(start);
    const { address, metroPort: port, child } = started.phone;
    const terminalId = virtualPhones.servers.of(project)?.terminal?.id;
    const server = { name: project.kind === 'expo' ? 'Expo' : 'Metro', port, terminalId };
    const phone: Phone = { address, packageName: project.packageName, server };
    if (started.isNew && child.trouble) throw notRunning(phone, child.trouble);
    const app = await untilArrived(phone, context);
    // Its dev server has been started again, and edits no longer reach it.
    if (builds.of(app.runtime)?.run?.isCutOff && app.isLive) {
      const { error } = await context.invoke(reloadApp, { device: app.id });
      if (error) throw new ToolError(error.code, error.message, { hint: error.hint ?? RELOADS_ITSELF });
    }
    return { phone, app: await untilRendered(app, { crashes, call }, `Started ${phoneText(phone)}`) };
  },
  present: ({ phone, app }) => `Running ${phoneText(phone)}.\n${appLine(app)}`,
});

export const stopVirtualPhone = defineTool({
  name: 'stop_virtual_phone',
  group: 'connect',
  description:
    'Stop a virtual phone that start_virtual_phone booted, and the dev server that it started. The app’s data ends with it.',
  effect: 'change',
  openWorld: false,
  input: z.strictObject({ address: z.string().optional().describe('Needed when several of yours run') }),
  async run({ address }, { virtualPhones, phoneStarts, apps, caller }) {
    const running = virtualPhones.list();
    const phones = running.filter((each) =>
      address ? address === each.address : apps.ownership.standing(caller, each.project.folder) !== 'foreign',
    );
    const [phone] = phones;
    const [start, ...otherStarts] = address || phone ? [] : phoneStarts.list(caller);
    if (start && !otherStarts.length) {
      await phoneStarts.cancel(start);
      apps.ownership.release(caller, start.project.folder);
      return { stopped: `that was starting for ${start.project.folder}` };
    }
    if (!phone || phones.length > 1)
      throw badArguments(
        running.length
          ? `The virtual phones of this engine are ${running.map((each) => `${each.address} for ${each.project.folder}`).join(' and ')}.`
          : 'This engine has no virtual phone that is up.',
        'Give the address of one that start_virtual_phone booted.',
      );
    await virtualPhones.stop(phone);
    if (!virtualPhones.servers.of(phone.project)) apps.ownership.release(caller, phone.project.folder);
    return { stopped: phone.address };
  },
  present: ({ stopped }) => `Stopped the virtual phone ${stopped}.`,
});
