import { z } from 'zod';
import { hasAppId, isPageAddress, wrongApp } from '../../../apps/app-id.ts';
import { ToolError } from '../../../base/errors.ts';
import { manageDevice } from '../../connect/tools/manage-device.ts';
import { reloadApp } from '../../connect/tools/reload.ts';
import { coldStart, startRefused } from '../../network/start-guard.ts';
import { interpolate } from '../format/expressions.ts';
import { flag, name, number, text, word } from '../format/fields.ts';
import { LAUNCH_FIRST } from '../run/mocks.ts';
import type { FlowRun } from '../run/run.ts';
import { defineCommand, options } from './command.ts';

const appId = name.optional();
const permissions = z.record(z.string(), word('allow', 'deny', 'unset'));
const ORIENTATIONS = {
  portrait: 'portrait',
  landscape_left: 'landscape',
  landscape_right: 'landscape_right',
  upside_down: 'upside_down',
};

type DeviceAction = z.input<typeof manageDevice.input>['action'];

const manage = (run: FlowRun, action: DeviceAction, args: { appId?: string; value?: string; url?: string }) =>
  run.target.invoke(manageDevice, { action, ...args });

const ATTACH_WAIT_MS = 60_000;

/** A header may give both an appId and a url, of which a page answers to the second. */
const idOf = (input: { appId?: string }, run: FlowRun) =>
  input.appId ?? (run.target.platform === 'web' ? interpolate(run.flow.url, run.variables) : undefined) ?? run.appId;

const activeMockIds = ({ context, target, mockIds }: FlowRun) =>
  context.mocks.inForce(target.app).filter((id) => mockIds.includes(id));

async function reload(run: FlowRun): Promise<void> {
  const isSeen = await run.target.app.can('network')?.mocking?.prepareReload(run.context.call);
  await run.target.invoke(reloadApp, {});
  run.hasUnseenStart = isSeen === false;
}

/** For a page, and for an app with no device that could start it. */
async function relaunchInPlace(run: FlowRun, id: string | undefined, clearsState: boolean): Promise<void> {
  const { app } = run.target;
  const url = id && isPageAddress(id) ? id : undefined;
  if (id && !url && !hasAppId(app, id) && app.runtime?.identity.kind !== 'flutter') throw wrongApp(app, id);
  // Clearing loads the page again, and a second load would send its first requests twice.
  if (clearsState) await manage(run, 'clear_data', { appId: id, url });
  else await (url ? manage(run, 'open_url', { url }) : reload(run));
}

const onApp = (action: DeviceAction) =>
  defineCommand({
    short: 'appId',
    input: options({ appId }),
    run: async (input, run) => void (await manage(run, action, { appId: idOf(input, run) })),
  });

async function setPermissions(
  run: FlowRun,
  wanted: z.output<typeof permissions>,
  id?: string,
): Promise<string | undefined> {
  for (const [value, setting] of Object.entries(wanted))
    if (value !== 'all') await manage(run, setting === 'allow' ? 'grant' : 'revoke', { appId: id, value });
  return wanted.all && 'the permission "all" was left as it is; name each permission';
}

const launchApp = defineCommand({
  short: 'appId',
  input: options({
    appId,
    clearState: flag.default(false),
    stopApp: flag.default(true),
    permissions: permissions.default({}),
    clearKeychain: flag.refine((clears) => !clears, 'is not supported').optional(),
    arguments: z.never('is not supported').optional(),
  }),
  async run(input, run) {
    const { target } = run;
    const id = idOf(input, run);
    if (target.platform === 'web' || !target.app.device) return relaunchInPlace(run, id, input.clearState);
    target.turnTo(id);
    const isAttached = () => target.app.can('debugger') !== undefined && (!id || hasAppId(target.app, id));
    const guards = [...new Set([...run.context.mocks.guards(target.app), ...activeMockIds(run)])];
    // A new process runs its first requests before any debugger can attach. A reload has the probe in place from the start.
    const reloads = input.stopApp && !input.clearState && (run.watchesStart || guards.length > 0) && isAttached();
    const isCold = () => input.clearState || !isAttached() || (input.stopApp && !reloads);
    const isOwn = !id || id === run.appId || hasAppId(target.app, id);
    // Before anything is cleared. manage_device judges the launch of another app, which may be one of the system's.
    if (guards.length && isCold() && isOwn) throw startRefused(coldStart(id ?? 'the app'), guards, LAUNCH_FIRST);
    if (input.clearState) await manage(run, 'clear_data', { appId: id });
    else if (input.stopApp && !reloads) await manage(run, 'terminate', { appId: id });
    const note = await setPermissions(run, input.permissions, id);
    // Changing a permission may have ended the app.
    const startsCold = isCold();
    // An app that is about to be reloaded only has to be in front.
    const screen = reloads && !Object.keys(input.permissions).length ? await target.tryLook() : undefined;
    if (screen?.source !== 'runtime') await manage(run, 'launch', { appId: id });
    if (reloads && !startsCold) await reload(run);
    else run.hasUnseenStart ||= startsCold;
    // manage_device does not wait for an app that has never been attached, and the steps to come need it.
    if (run.watchesStart && isOwn)
      await target.until(() => target.app.runtime?.state === 'connected', ATTACH_WAIT_MS, false);
    if (note) run.outputs.push(`note ${note}`);
  },
});

export const APP_COMMANDS = {
  launchApp,
  stopApp: onApp('terminate'),
  killApp: onApp('terminate'),
  clearState: onApp('clear_data'),
  openLink: defineCommand({
    short: 'link',
    input: options({
      link: name,
      autoVerify: flag.optional(),
      browser: flag.refine((forces) => !forces, 'is not supported').optional(),
    }),
    async run({ link }, run) {
      await manage(run, 'open_url', { url: link });
      run.target.turnTo();
    },
  }),
  setPermissions: defineCommand({
    input: options({ appId, permissions }),
    async run(input, run) {
      const note = await setPermissions(run, input.permissions, idOf(input, run));
      if (note)
        throw new ToolError('unsupported', `In setPermissions, ${note}.`, {
          hint: 'Write, for example, "camera: allow".',
        });
    },
  }),
  setLocation: defineCommand({
    input: options({ latitude: number(-90, 90), longitude: number(-180, 180) }),
    run: async ({ latitude, longitude }, run) =>
      void (await manage(run, 'location', { value: `${latitude},${longitude}` })),
  }),
  setOrientation: defineCommand({
    short: 'orientation',
    input: options({ orientation: text.pipe(word('portrait', 'landscape_left', 'landscape_right', 'upside_down')) }),
    run: async ({ orientation }, run) => void (await manage(run, 'rotate', { value: ORIENTATIONS[orientation] })),
  }),
};
