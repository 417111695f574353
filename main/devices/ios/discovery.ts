import type { Call } from '../../base/call.ts';
import type { Listing } from '../driver.ts';
import type { Helpers } from '../helpers.ts';
import type { PhoneInfo } from './ios-phone.ts';
import { devicectl } from './phone-apps.ts';
import { jsonOf, outputOf } from './xcode.ts';

interface SimctlDevice {
  udid: string;
  name: string;
  state: string;
  isAvailable?: boolean;
}

interface Hardware {
  udid?: string;
  deviceType?: string;
  platform?: string;
  reality?: string;
  /** Later names of `platform` and `reality`. */
  osPlatform?: string;
  fidelity?: string;
}

interface CoreDevice {
  /** From Xcode 27, which deprecates the other three. */
  properties?: {
    hardware?: Hardware;
    software?: { osVersionNumber?: { stringValue?: string } };
    state?: { name?: string };
    connection?: { state?: string };
  };
  hardwareProperties?: Hardware;
  deviceProperties?: { name?: string; osVersionNumber?: string };
  connectionProperties?: { tunnelState?: string };
}

interface UsbDevice {
  Identifier: string;
  DeviceName?: string;
  DeviceClass?: string;
  ProductVersion?: string;
}

const STATES: Partial<Record<string, string>> = { Booted: 'ready', Shutdown: 'off' };

/** The system and its version are only in the key, which is `iOS 12.1` in old versions of Xcode. */
export async function listSimulators(helpers: Helpers, call: Call): Promise<Listing[]> {
  const output = outputOf(await helpers.run('xcrun', ['simctl', 'list', 'devices', '-j'], call), 'xcrun simctl list');
  return Object.entries(jsonOf<{ devices: Record<string, SimctlDevice[]> }>(output, 'simctl').devices).flatMap(
    ([runtime, devices]) => {
      const version = /\biOS[- ]([\d.-]+)$/.exec(runtime)?.[1]?.replaceAll('-', '.');
      return devices
        .filter(({ isAvailable }) => version && isAvailable !== false)
        .map(({ udid, name, state }): Listing => ({
          id: udid,
          name,
          platform: 'ios',
          kind: 'simulator',
          system: `iOS ${version}`,
          state: STATES[state] ?? state.toLowerCase(),
        }));
    },
  );
}

/** Xcode also lists phones that were paired once and are not here. */
export async function listXcodePhones(helpers: Helpers, call: Call): Promise<PhoneInfo[]> {
  const { devices } = await devicectl<{ devices: CoreDevice[] }>(helpers, ['list', 'devices'], [], call);
  return devices.flatMap(({ properties = {}, hardwareProperties, deviceProperties: about, connectionProperties }) => {
    const hardware = { ...hardwareProperties, ...properties.hardware };
    const { udid, deviceType = 'iPhone', osPlatform = hardware.platform, fidelity = hardware.reality } = hardware;
    const connection = properties.connection?.state ?? connectionProperties?.tunnelState;
    if (!udid || osPlatform !== 'iOS' || fidelity === 'simulated' || connection === 'unavailable') return [];
    return {
      udid,
      name: properties.state?.name ?? about?.name ?? udid,
      deviceClass: deviceType,
      version: properties.software?.osVersionNumber?.stringValue ?? about?.osVersionNumber ?? '17',
      byXcode: true,
    };
  });
}

export async function listUsbPhones(helpers: Helpers, call: Call): Promise<PhoneInfo[]> {
  const output = outputOf(
    await helpers.run('pymobiledevice3', ['usbmux', 'list'], call),
    'pymobiledevice3 usbmux list',
  );
  return jsonOf<UsbDevice[]>(output, 'pymobiledevice3').map(
    ({ Identifier: udid, DeviceName = udid, DeviceClass = 'iPhone', ProductVersion = '0' }) => ({
      udid,
      name: DeviceName,
      deviceClass: DeviceClass,
      version: ProductVersion,
      byUsb: true,
    }),
  );
}
