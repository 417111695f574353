import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { App } from '../../apps/app.ts';
import { plural } from '../../base/text.ts';
import { badArguments } from '../../calls/arguments.ts';
import type { ToolContext } from '../../calls/tool.ts';
import { need, type Device } from '../../devices/device.ts';
import { firstScreenLine } from '../connect/apps.ts';
import { appIdOf, required, type DeviceAction } from './request.ts';

const ATTACH_WAIT_MS = 45_000;
const DETACH_WAIT_MS = 3000;

const appsOf = ({ apps }: ToolContext, device: Device, appId: string): App[] =>
  apps.list().filter(({ runtime, deviceId }) => runtime?.identity.appName === appId && deviceId === device.id);

const isAttached = ({ runtime }: App) => runtime?.state === 'connected';

/** So that the next call does not talk to a process that has gone. */
async function untilDetached(context: ToolContext, device: Device, appId: string): Promise<void> {
  await context.call.until(
    context.apps,
    'changed',
    () => !appsOf(context, device, appId).some(isAttached),
    DETACH_WAIT_MS,
  );
}

/** Waits for an app that has been attached before; any other may well be a release build, which never attaches. */
export async function untilAttached(context: ToolContext, device: Device, appId: string): Promise<string[]> {
  const { apps, call, metros } = context;
  const isExpected = appsOf(context, device, appId).some(
    ({ runtime }) => runtime?.state !== 'released' && runtime?.state !== 'yielded',
  );
  if (!isExpected) return [];
  if (!metros.list().length) return ['No Metro is running, so it cannot attach.'];
  const attached = () => appsOf(context, device, appId).find((app) => isAttached(app) && !app.pairing);
  const app = await call.until(apps, 'changed', attached, ATTACH_WAIT_MS);
  return [
    app
      ? await firstScreenLine(app, call)
      : `It has not attached after ${ATTACH_WAIT_MS / 1000} s: see get_bundle_status and get_screen_state.`,
  ];
}

export function existingPath(given: string): string {
  const file = path.resolve(given.replace(/^~(?=$|[/\\])/, homedir()));
  if (existsSync(file)) return file;
  throw badArguments(`${file} does not exist.`, 'Give an absolute path.');
}

export const appActions = {
  async install(input, { device }, { call }) {
    const file = existingPath(required(input, 'path', '/project/app-debug.apk'));
    await need(device, 'packages').install(file, call);
    return `installed ${path.basename(file)} on ${device.name}`;
  },

  async uninstall(input, target, context) {
    const { device } = target;
    const appId = appIdOf(input, target);
    await need(device, 'packages').uninstall(appId, context.call);
    await untilDetached(context, device, appId);
    return `uninstalled ${appId} from ${device.name}`;
  },

  async launch(input, target, context) {
    const { device } = target;
    const appId = appIdOf(input, target);
    const activity = (input.value ?? input.appId)?.trim().split('/')[input.value?.includes('/') === false ? 0 : 1];
    await need(device, 'packages').launch(appId, context.call, activity);
    return [`launched ${appId} on ${device.name}`, ...(await untilAttached(context, device, appId))].join('\n');
  },

  async terminate(input, target, context) {
    const { device } = target;
    const appId = appIdOf(input, target);
    if (!(await need(device, 'packages').terminate(appId, context.call)))
      return `${appId} is stopped on ${device.name}: it was not running`;
    await untilDetached(context, device, appId);
    return `terminated ${appId} on ${device.name}`;
  },

  async clear_data(input, target, context) {
    const { device } = target;
    const appId = appIdOf(input, target);
    await need(device, 'appData').clear(appId, context.call);
    if (device.platform === 'web')
      return `cleared the cookies and storage of ${appId}. ${await target.app.needRuntime().reload({ restart: true }, context.call)}`;
    await untilDetached(context, device, appId);
    return `cleared the data of ${appId} on ${device.name}; it is stopped until you launch it`;
  },

  async list_packages({ value }, { device }, { call }) {
    const all = await need(device, 'packages').list(call);
    const filter = value?.trim().toLowerCase();
    const shown = all.filter(({ id, isSystem }) => (filter ? id.toLowerCase().includes(filter) : !isSystem));
    const rest = all.length - shown.length;
    const others = filter
      ? `${rest} more do not match`
      : `and ${plural(rest, 'system package')}, which a filter such as "." shows`;
    return [
      `${plural(shown.length, 'package')} on ${device.name}${rest ? ` (${others})` : ''}`,
      ...shown.map(({ id }) => id).sort(),
    ].join('\n');
  },
} satisfies Record<string, DeviceAction>;
