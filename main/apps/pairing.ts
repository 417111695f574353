import { randomUUID } from 'node:crypto';
import { Call } from '../base/call.ts';
import { isToolError } from '../base/expected-errors.ts';
import { ignoring } from '../base/faults.ts';
import type { Device } from '../devices/device.ts';
import { poll } from '../devices/poll.ts';
import type { Runtime } from '../runtimes/runtime.ts';
import type { App } from './app.ts';

const MARK_TIMEOUT_MS = 15_000;
/** A line takes a moment to reach the system's log. */
const LOG_DELAY_MS = 1000;

/** Finds the device that a runtime runs on. With doubt left, it is none: a touch must never go to another device. */
export async function findDevice(
  runtime: Runtime,
  runtimes: Runtime[],
  devices: Device[],
): Promise<string | undefined> {
  const { deviceId, deviceName, appName } = runtime.identity;
  if (deviceId) return deviceId;
  const candidates = devices.filter((device) => device.metroName === deviceName);
  const hasNamesake = runtimes.some(
    (other) =>
      other !== runtime &&
      other.state === 'connected' &&
      other.identity.deviceName === deviceName &&
      other.identity.appName === appName,
  );
  if (candidates.length === 1 && !hasNamesake) return candidates[0]?.id;
  const { debugger: js } = runtime.capabilities;
  if (!candidates.length || !js) return undefined;

  // Metro gives emulators of one model the same name, so the app writes a mark and the device that logs it is the one.
  using call = new Call(MARK_TIMEOUT_MS);
  const mark = `appglass-${randomUUID()}`;
  await js.ask('markDeviceLog', [mark], call);
  const findMark = async () => {
    const logged = await Promise.all(
      candidates.map(async (device) => device.hasLogged?.(mark, call).catch(ignoring(isToolError))),
    );
    return candidates[logged.indexOf(true)]?.id;
  };
  return poll(findMark, call, LOG_DELAY_MS);
}

/**
 * Whether what `findDevice` found, which may be nothing, replaces the app's device. An app whose device has gone keeps
 * that id until it starts again, so that another device of the same name cannot take its place.
 */
export function acceptsDevice({ device, deviceId, runtime, pairedEpoch }: App, foundId: string | undefined): boolean {
  const hasLostDevice = deviceId !== undefined && !device;
  if (!hasLostDevice || runtime?.identity.deviceId) return true;
  return foundId !== undefined && runtime?.epoch !== pairedEpoch;
}
