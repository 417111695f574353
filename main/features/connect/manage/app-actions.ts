import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Caller } from '../../../../shared/timeline/call.ts';
import { resolveGiven } from '../../../base/paths.ts';
import { plural } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { need } from '../../../devices/device.ts';
import { untilAttached, untilDetached } from './attaching.ts';
import { appIdOf, required, type DeviceAction } from './request.ts';

export function existingPath(given: string, { cwd }: Caller): string {
  const file = resolveGiven(given, cwd);
  if (existsSync(file)) return file;
  throw badArguments(`${file} does not exist.`, 'Give an absolute path.');
}

export const appActions = {
  async install(input, { device }, { call, caller }) {
    const file = existingPath(required(input, 'path', '/project/app-debug.apk'), caller);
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
    // An activity comes alone, or as in `am start`: package/activity.
    const activity = input.value?.trim().split('/').at(-1) ?? input.appId?.trim().split('/')[1];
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
