import type { Call } from '../../base/call.ts';
import { isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Device } from '../../devices/device.ts';
import type { Vm } from './protocol.ts';

/** What the `flutter` tool said about the device. */
export interface DeviceClue {
  deviceId?: string;
  deviceName?: string;
}

/** Flutter shows an Android model's underscores as spaces. */
const fold = (name: string) => name.toLowerCase().replace(/[\s_]+/g, ' ');

/** The device that an app runs on. With doubt left, it is none: a touch must never go to another device. */
export async function findFlutterDevice(
  { deviceId, deviceName }: DeviceClue,
  vm: Vm,
  devices: Device[],
  call: Call,
): Promise<Device | undefined> {
  if (deviceId) return devices.find(({ id }) => id === deviceId);
  const phones = devices.filter(({ platform }) => platform !== 'web');
  const named = phones.filter(({ name, metroName = '' }) =>
    [name, metroName.replace(/ - [^-]+ - API \d+$/, '')].some(
      (known) => deviceName && fold(known) === fold(deviceName),
    ),
  );
  if (named.length === 1) return named[0];

  // Flutter's engine logs under its own process id as it starts.
  const ownLine = new RegExp(String.raw`\s${vm.pid}\s+\d+ [A-Z] flutter\s*:|"processID" ?: ?${vm.pid}\b`);
  const candidates = named.length ? named : phones.filter(({ platform }) => platform === vm.operatingSystem);
  const logs = await Promise.all(
    candidates.map(async (device) =>
      device.nativeLog?.read({ sinceMs: (vm.startTime ?? 0) - 60_000 }, call).catch(ignoring(isToolError)),
    ),
  );
  const proven = candidates.filter((_, index) => ownLine.test(logs[index]?.text ?? ''));
  return proven.length === 1 ? proven[0] : undefined;
}
