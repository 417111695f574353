import { AndroidDriver } from '../../devices/android/android-driver.ts';
import type { Driver } from '../../devices/driver.ts';
import { Helpers } from '../../devices/helpers.ts';
import { IosDriver } from '../../devices/ios/ios-driver.ts';
import { WebPages } from '../../runtimes/web/web-pages.ts';
import type { Core } from '../core.ts';

export function createDeviceServices(core: Core) {
  const { config, devices, programs, metros, runtimes } = core;
  const helpers = new Helpers(programs, config.env);
  const android = new AndroidDriver(config, devices, helpers);
  const portOf = (origin: string) => Number(new URL(origin).port);
  metros.on('up', ({ origin }) => android.shareDevServer(portOf(origin)));
  metros.on('down', ({ origin }) => android.unshareDevServer(portOf(origin)));
  const web = new WebPages(core, helpers);
  const ios = new IosDriver(config, devices, helpers);
  runtimes.on('added', ({ identity: { deviceId, deviceName } }) => {
    if (!deviceId && !devices.list().some(({ metroName }) => metroName === deviceName)) void ios.lookAround();
  });
  const drivers: Driver[] = [android, ios, web];
  return { helpers, android, ios, web, drivers };
}
