import type { App } from '../../../apps/app.ts';
import { ToolError } from '../../../base/errors.ts';
import type { ToolContext } from '../services.ts';
import type { Device } from '../../../devices/device.ts';
import { untilRendered, type StartedApp } from '../app-lines.ts';
import type { Arrival } from './report.ts';

const ATTACH_WAIT_MS = 60_000;
const DETACH_WAIT_MS = 3000;

const isAttached = ({ runtime }: App) => runtime?.state === 'connected';
const isLeftAlone = ({ runtime }: App) => runtime?.state === 'released' || runtime?.state === 'yielded';
const runs =
  (device: Device, appId: string) =>
  ({ runtime, deviceId }: App) =>
    runtime?.identity.appName === appId && deviceId === device.id;

/** Waits until a stopped app has detached, so that the next call does not talk to a process that has gone. */
export async function untilDetached({ apps, call }: ToolContext, device: Device, appId: string): Promise<void> {
  await call.until(apps, 'changed', () => !apps.list().filter(runs(device, appId)).some(isAttached), DETACH_WAIT_MS);
}

/** The app that has attached. If all of them were released or yielded there is nothing to wait for, so it is one of those. */
export const findArrived = (apps: App[]): App | undefined =>
  apps.find((app) => isAttached(app) && !app.pairing) ?? (apps.every(isLeftAlone) ? apps[0] : undefined);

/** The app that passes `test`, once it is attached and shows something. */
export async function untilShown(
  { apps, metros, crashes, call, leaveTurn }: ToolContext,
  subject: string,
  test: (app: App) => boolean,
): Promise<StartedApp> {
  // The app may be behind a launcher or a system prompt that somebody has to tap.
  leaveTurn();
  metros.expectApp();
  const app = await call.until(apps, 'changed', () => findArrived(apps.list().filter(test)), ATTACH_WAIT_MS);
  if (app) return untilRendered(app, { crashes, call });
  throw new ToolError('not_attached', `${subject} has not attached after ${ATTACH_WAIT_MS / 1000} s.`, {
    hint: 'It may still be bundling, show a launcher, or have crashed: see get_bundle_status, get_screen_state and get_logs {source: "native"}.',
  });
}

/** Waits for an app that has been attached before; any other may well be a release build, which never attaches. */
export async function untilAttached(context: ToolContext, device: Device, appId: string): Promise<Arrival> {
  if (context.apps.list().filter(runs(device, appId)).every(isLeftAlone)) return {};
  if (!context.metros.list().length) return { lacksMetro: true };
  return { app: await untilShown(context, `${appId} started on ${device.name}, but`, runs(device, appId)) };
}
