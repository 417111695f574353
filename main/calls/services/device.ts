import { AndroidDriver } from '../../devices/android/android-driver.ts';
import type { Core } from './core.ts';

export function createDeviceServices({ config, devices }: Core) {
  return { android: new AndroidDriver(config, devices) };
}
