import { z } from 'zod';
import { hasAppId, wrongApp } from '../../../apps/app-id.ts';
import { quote } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import type { ToolContext } from '../services.ts';
import type { Change } from './report.ts';
import type { Target } from './target.ts';

export const manageInput = z.strictObject({
  action: z.enum([
    'boot',
    'shutdown',
    'install',
    'uninstall',
    'launch',
    'terminate',
    'clear_data',
    'list_packages',
    'open_url',
    'dev_menu',
    'appearance',
    'rotate',
    'grant',
    'revoke',
    'location',
    'reverse_port',
    'start_virtual_phone',
  ]),
  device: z.string().optional(),
  platform: z.enum(['android', 'ios', 'web']).optional(),
  appId: z.string().optional().describe('Package or bundle id; default: the attached app'),
  url: z.string().optional(),
  path: z.string().optional().describe('.apk, .app or project folder'),
  value: z.string().optional().describe('dark, landscape, camera, "lat,lon", port or filter'),
});

export type ManageInput = z.output<typeof manageInput>;

/** One action of manage_device on a device that is ready. */
export type DeviceAction = (input: ManageInput, target: Target, context: ToolContext) => Promise<Change>;

export function required(input: ManageInput, name: 'url' | 'path' | 'value', example: string): string {
  const given = input[name]?.trim();
  if (given) return given;
  throw badArguments(
    `${input.action} needs \`${name}\`.`,
    `For example: {action: "${input.action}", ${name}: ${quote(example)}}.`,
  );
}

export function oneOf<Choice extends string>(input: ManageInput, choices: readonly Choice[]): Choice {
  const wanted = input.value?.trim().toLowerCase().replace(/[\s-]/g, '_');
  const found = choices.find((choice) => choice === wanted);
  if (found) return found;
  throw badArguments(
    `${input.action} cannot take ${input.value ? quote(input.value) : 'an empty `value`'}.`,
    `Give \`value\` as one of ${choices.join(', ')}.`,
  );
}

const APP_ID = /^\w[\w-]*(\.[\w-]+)*$/;

/** The app that an action is for: the one named, or the only one that has been attached on the device. */
export function appIdOf(input: ManageInput, { app, device }: Target): string {
  if (device.platform === 'web') {
    if (input.appId !== undefined && !hasAppId(app, input.appId.trim())) throw wrongApp(app, input.appId);
    return app.runtime?.identity.appName ?? device.name;
  }
  if (input.appId !== undefined) {
    const [appId = ''] = input.appId.trim().split('/');
    if (APP_ID.test(appId)) return appId;
    throw badArguments(
      `${quote(input.appId)} is not a package name or bundle id.`,
      'list_packages shows the ids, such as com.example.shop.',
    );
  }
  const here =
    input.device === app.id && app.runtime ? [app] : app.apps.list().filter((other) => other.device === device);
  const live = here.filter(({ isLive }) => isLive);
  const names = (live.length ? live : here).flatMap(({ runtime }) =>
    runtime?.identity.kind === 'react-native' ? runtime.identity.appName : [],
  );
  const [only, ...others] = new Set(names.filter((name) => APP_ID.test(name)));
  if (only && !others.length) return only;
  throw badArguments(
    `${input.action} needs \`appId\`: ${only ? `${device.name} runs ${[only, ...others].join(' and ')}` : `no attached app on ${device.name} gives one`}.`,
    'list_packages shows the ids.',
  );
}
