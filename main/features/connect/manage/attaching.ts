import type { App } from '../../../apps/app.ts';
import { ToolError } from '../../../base/errors.ts';
import type { ToolContext } from '../services.ts';
import type { Device } from '../../../devices/device.ts';
import { firstScreenLine } from '../tools/apps.ts';

const ATTACH_WAIT_MS = 60_000;
const DETACH_WAIT_MS = 3000;

const isAttached = ({ runtime }: App) => runtime?.state === 'connected';
const runs =
  (device: Device, appId: string) =>
  ({ runtime, deviceId }: App) =>
    runtime?.identity.appName === appId && deviceId === device.id;

/** So that the next call does not talk to a process that has gone. */
export async function untilDetached({ apps, call }: ToolContext, device: Device, appId: string): Promise<void> {
  await call.until(apps, 'changed', () => !apps.list().filter(runs(device, appId)).some(isAttached), DETACH_WAIT_MS);
}

/** The line of the app that passes `test`, once it is attached and shows something. */
export async function untilShown(
  { apps, metros, call }: ToolContext,
  subject: string,
  test: (app: App) => boolean,
): Promise<string> {
  metros.expectApp();
  const app = await call.until(
    apps,
    'changed',
    () => apps.list().find((each) => test(each) && isAttached(each) && !each.pairing),
    ATTACH_WAIT_MS,
  );
  if (app) return firstScreenLine(app, call);
  throw new ToolError('not_attached', `${subject} has not attached after ${ATTACH_WAIT_MS / 1000} s.`, {
    hint: 'It may still be bundling, show a launcher, or have crashed: see get_bundle_status, get_screen_state and get_logs {source: "native"}.',
  });
}

/** Waits for an app that has been attached before; any other may well be a release build, which never attaches. */
export async function untilAttached(context: ToolContext, device: Device, appId: string): Promise<string[]> {
  const known = context.apps.list().filter(runs(device, appId));
  if (!known.some(({ runtime }) => runtime?.state !== 'released' && runtime?.state !== 'yielded')) return [];
  if (!context.metros.list().length) return ['No Metro is running, so it cannot attach.'];
  return [await untilShown(context, `${appId} started on ${device.name}, but`, runs(device, appId))];
}
