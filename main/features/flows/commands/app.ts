import { z } from 'zod';
import { ToolError } from '../../../base/errors.ts';
import { manageDevice } from '../../connect/tools/manage-device.ts';
import { reloadApp } from '../../connect/tools/reload.ts';
import { interpolate } from '../format/expressions.ts';
import { flag, name, number, text, word } from '../format/fields.ts';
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

const onApp = (action: DeviceAction) =>
  defineCommand({
    short: 'appId',
    input: options({ appId }),
    run: async (input, run) => void (await manage(run, action, { appId: input.appId ?? run.appId })),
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
    const id = input.appId ?? run.appId;
    const url = interpolate(run.flow.url, run.variables) ?? (/^https?:/.test(id ?? '') ? id : undefined);
    if (target.platform === 'web' || !target.app.device) {
      if (input.clearState) await manage(run, 'clear_data', {});
      return void (await (url ? manage(run, 'open_url', { url }) : target.invoke(reloadApp, {})));
    }
    const isAttached = () =>
      target.app.can('debugger') !== undefined && (!id || target.app.runtime?.identity.appName === id);
    // A new process runs its first requests before any debugger can attach. A reload has the probe in place from the start.
    const reloadsInstead = run.watchesStart && isAttached();
    if (input.clearState) await manage(run, 'clear_data', { appId: id });
    else if (input.stopApp && !reloadsInstead) await manage(run, 'terminate', { appId: id });
    const note = await setPermissions(run, input.permissions, id);
    // An app that is about to be reloaded only has to be in front. Clearing it, or changing a permission, may have ended it.
    const isUntouched = reloadsInstead && !input.clearState && !Object.keys(input.permissions).length;
    const screen = isUntouched ? await target.tryLook() : undefined;
    if (screen?.source !== 'runtime') await manage(run, 'launch', { appId: id });
    if (run.watchesStart && (input.stopApp || input.clearState) && isAttached()) await target.invoke(reloadApp, {});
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
    run: async ({ link }, run) => void (await manage(run, 'open_url', { url: link })),
  }),
  setPermissions: defineCommand({
    input: options({ appId, permissions }),
    async run(input, run) {
      const note = await setPermissions(run, input.permissions, input.appId ?? run.appId);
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
