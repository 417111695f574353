import { AndroidDriver } from '../../devices/android/android-driver.ts';
import type { Driver } from '../../devices/driver.ts';
import { Helpers } from '../../devices/helpers.ts';
import type { Core } from './core.ts';

export function createDeviceServices({ config, devices, programs, metros }: Core) {
  const helpers = new Helpers(programs, config.env);
  const android = new AndroidDriver(config, devices, helpers);
  const portOf = (origin: string) => Number(new URL(origin).port);
  metros.on('up', ({ origin }) => android.shareDevServer(portOf(origin)));
  metros.on('down', ({ origin }) => android.unshareDevServer(portOf(origin)));
  const drivers: Driver[] = [android];
  return { helpers, android, drivers };
}
