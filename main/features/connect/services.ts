import type { Lifetime } from '../../base/lifetime.ts';
import { toolsWith, type CallContext } from '../../calls/tool.ts';
import type { Layers } from '../layers.ts';
import { AndroidDriver } from '../../devices/android/android-driver.ts';
import type { Driver } from '../../devices/driver.ts';
import { Helpers } from '../../devices/helpers.ts';
import { IosDriver } from '../../devices/ios/ios-driver.ts';
import { VirtualPhones } from '../../devices/virtual/virtual-phones.ts';
import { WebPages } from '../../runtimes/web/web-pages.ts';
import type { Terminals } from '../../terminals/terminals.ts';
import type { Builds } from '../builds/builds.ts';
import type { Crashes } from '../logs/crashes.ts';
import type { Mocks } from '../network/mocks.ts';
import { PhoneStarts } from './phone-starts.ts';
import { showReportedNotices } from './reported-notices.ts';

type Needs = Pick<Layers, 'config' | 'programs' | 'vault' | 'timeline' | 'devices' | 'runtimes' | 'metros' | 'apps'> & {
  builds: Builds;
  crashes: Crashes;
  mocks: Mocks;
  terminals: Terminals;
};

/** Finding devices and apps, attaching to them, and managing them. */
export function createServices(needs: Needs, lifetime: Lifetime) {
  const { config, programs, devices, metros, runtimes, apps } = needs;
  const helpers = new Helpers(programs, config.env);
  const android = new AndroidDriver(config, devices, helpers);
  const ios = new IosDriver(config, devices, helpers);
  const web = new WebPages(needs, helpers);
  const drivers: Driver[] = [android, ios, web];
  for (const driver of drivers) {
    lifetime.own(driver);
    lifetime.onStart(() => driver.start?.());
  }
  const portOf = (origin: string) => Number(new URL(origin).port);
  metros.on('up', ({ origin }) => android.shareDevServer(portOf(origin)));
  metros.on('down', ({ origin }) => android.unshareDevServer(portOf(origin)));
  runtimes.on('added', ({ identity: { deviceId, deviceName } }) => {
    if (!deviceId && !devices.list().some(({ metroName }) => metroName === deviceName)) void ios.lookAround();
  });
  showReportedNotices(apps);
  const virtualPhones = lifetime.own(new VirtualPhones(config, needs.terminals));
  const phoneStarts = lifetime.own(new PhoneStarts({ ...needs, virtualPhones, android }));
  return { ...needs, helpers, android, web, drivers, virtualPhones, phoneStarts };
}

export type Services = ReturnType<typeof createServices>;
export type ToolContext = CallContext & Services;
export const defineTool = toolsWith<Services>();
