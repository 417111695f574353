import { z } from 'zod';
import { defineAlias } from '../../../calls/tool.ts';
import { manageDevice } from './manage-device.ts';

const optional = z.string().optional();
const bundle = z.strictObject({ bundleId: z.string(), udid: optional });

export const deviceAliases = [
  defineAlias(manageDevice, {
    name: 'android_launch_app',
    description: 'Launch an Android app by its package name.',
    input: z.strictObject({ packageName: z.string(), activityName: optional, deviceId: optional }),
    map: ({ packageName, activityName, deviceId }) =>
      ({ action: 'launch', platform: 'android', device: deviceId, appId: packageName, value: activityName }) as const,
  }),
  defineAlias(manageDevice, {
    name: 'android_list_packages',
    description: 'List the packages on an Android device. System packages show when `filter` matches them.',
    effect: 'read',
    input: z.strictObject({ deviceId: optional, filter: optional }),
    map: ({ deviceId, filter }) =>
      ({ action: 'list_packages', platform: 'android', device: deviceId, value: filter }) as const,
  }),
  defineAlias(manageDevice, {
    name: 'ios_boot_simulator',
    description: 'Boot an iOS simulator and wait until it is usable.',
    input: z.strictObject({ udid: z.string() }),
    map: ({ udid }) => ({ action: 'boot', platform: 'ios', device: udid }) as const,
  }),
  defineAlias(manageDevice, {
    name: 'ios_launch_app',
    description: 'Launch an iOS app by its bundle id.',
    input: bundle,
    map: ({ bundleId, udid }) => ({ action: 'launch', platform: 'ios', device: udid, appId: bundleId }) as const,
  }),
  defineAlias(manageDevice, {
    name: 'ios_terminate_app',
    description: 'Stop an iOS app by its bundle id.',
    input: bundle,
    map: ({ bundleId, udid }) => ({ action: 'terminate', platform: 'ios', device: udid, appId: bundleId }) as const,
  }),
  defineAlias(manageDevice, {
    name: 'ios_open_url',
    description: 'Open a deep link or a universal link on an iOS simulator.',
    input: z.strictObject({ url: z.string(), udid: optional }),
    map: ({ url, udid }) => ({ action: 'open_url', platform: 'ios', device: udid, url }) as const,
  }),
];
