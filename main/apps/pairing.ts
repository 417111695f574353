import { randomUUID } from 'node:crypto';
import { Call } from '../base/call.ts';
import type { Device } from '../devices/device.ts';
import { poll } from '../devices/poll.ts';
import { JsRuntime } from '../runtimes/js/js-runtime.ts';
import type { Runtime } from '../runtimes/runtime.ts';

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
  const hasTwin = runtimes.some(
    (other) =>
      other !== runtime &&
      other.state === 'connected' &&
      other.identity.deviceName === deviceName &&
      other.identity.appName === appName,
  );
  if (candidates.length === 1 && !hasTwin) return candidates[0]?.id;
  if (!candidates.length || !(runtime instanceof JsRuntime)) return undefined;

  // Metro gives twin emulators the same name, so the app writes a mark and the device that logs it is the one.
  using call = new Call(MARK_TIMEOUT_MS);
  const mark = `appglass-${randomUUID()}`;
  await runtime.ask('markDeviceLog', [mark], call);
  const findMark = async () => {
    const logged = await Promise.all(
      candidates.map(async (device) => device.hasLogged?.(mark, call).catch(() => false)),
    );
    return candidates[logged.indexOf(true)]?.id;
  };
  return poll(findMark, call, LOG_DELAY_MS);
}
