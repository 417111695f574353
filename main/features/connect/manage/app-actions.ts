import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Caller } from '../../../../shared/timeline/call.ts';
import { hasAppId, isPageAddress, wrongApp } from '../../../apps/app-id.ts';
import { resolveGiven } from '../../../base/paths.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { need } from '../../../devices/device.ts';
import { untilRendered } from '../app-lines.ts';
import { untilAttached, untilDetached } from './attaching.ts';
import { guardLaunch } from './cold-start.ts';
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
    return { action: 'install', fileName: path.basename(file) };
  },

  async uninstall(input, target, context) {
    const { device } = target;
    const appId = appIdOf(input, target);
    await need(device, 'packages').uninstall(appId, context.call);
    await untilDetached(context, device, appId);
    return { action: 'uninstall', appId };
  },

  async launch(input, target, context) {
    const { device } = target;
    const appId = appIdOf(input, target);
    // An activity comes alone, or as in `am start`: package/activity.
    const activity = input.value?.trim().split('/').at(-1) ?? input.appId?.trim().split('/')[1];
    await guardLaunch(context, target, appId);
    await need(device, 'packages').launch(appId, context.call, activity);
    return { action: 'launch', appId, arrival: await untilAttached(context, device, appId) };
  },

  async terminate(input, target, context) {
    const { device } = target;
    const appId = appIdOf(input, target);
    const wasRunning = await need(device, 'packages').terminate(appId, context.call);
    if (wasRunning) await untilDetached(context, device, appId);
    return { action: 'terminate', appId, wasRunning };
  },

  async clear_data(input, target, context) {
    const { device } = target;
    const appId = appIdOf(input, target);
    const url = device.platform === 'web' ? input.url : undefined;
    if (url && !(isPageAddress(url) && hasAppId(target.app, url))) throw wrongApp(target.app, url);
    await need(device, 'appData').clear(appId, context.call);
    if (url) {
      await need(device, 'links').open(url, context.call);
      await untilRendered(target.app, context);
      return { action: 'clear_data', appId, reloaded: `opened ${url}` };
    }
    if (device.platform === 'web')
      return {
        action: 'clear_data',
        appId,
        reloaded: await target.app.needRuntime().reload({ restart: true }, context.call),
      };
    await untilDetached(context, device, appId);
    return { action: 'clear_data', appId };
  },

  async list_packages({ value }, { device }, { call }) {
    const all = await need(device, 'packages').list(call);
    const filter = value?.trim().toLowerCase();
    const shown = all.filter(({ id, isSystem }) => (filter ? id.toLowerCase().includes(filter) : !isSystem));
    const ids = shown.map(({ id }) => id).sort();
    return { action: 'list_packages', ids, leftOut: all.length - ids.length, isFiltered: Boolean(filter) };
  },
} satisfies Record<string, DeviceAction>;
