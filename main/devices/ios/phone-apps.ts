import type { Call } from '../../base/call.ts';
import type { Packages } from '../device.ts';
import type { Helpers } from '../helpers.ts';
import { findInstalled } from '../refusal.ts';
import { Command, jsonOf, throughFile, type Args } from './xcode.ts';

interface InstalledApp {
  bundleIdentifier: string;
  url: string;
  defaultApp?: boolean;
}

/** devicectl's only stable output is the JSON file that it writes. */
export async function devicectl<Result>(helpers: Helpers, verbs: Args, args: Args, call: Call): Promise<Result> {
  const json = await throughFile('result.json', (file) =>
    new Command(helpers, 'xcrun', (rest) => ['devicectl', ...verbs, '--json-output', file, ...rest]).run(args, call),
  );
  return jsonOf<{ result: Result }>(json.toString(), 'devicectl').result;
}

/** An iPhone's apps through Xcode, for iOS 17 and later. */
export class XcodeApps implements Packages {
  constructor(
    private readonly helpers: Helpers,
    private readonly udid: string,
    private readonly deviceName: string,
  ) {}

  async list(call: Call): Promise<{ id: string; isSystem: boolean; url: string }[]> {
    const { apps } = await this.#run<{ apps: InstalledApp[] }>(['info', 'apps'], ['--include-all-apps'], call);
    return apps.map(({ bundleIdentifier: id, defaultApp = false, url }) => ({ id, isSystem: defaultApp, url }));
  }

  async install(file: string, call: Call): Promise<void> {
    await this.#run(['install', 'app'], [file], call);
  }

  async uninstall(appId: string, call: Call): Promise<void> {
    findInstalled(await this.list(call), appId, this.deviceName);
    await this.#run(['uninstall', 'app'], [appId], call);
  }

  async launch(appId: string, call: Call): Promise<void> {
    await this.#run(['process', 'launch'], [appId], call);
  }

  /** A link can only be handed to an app, and Safari passes on those that are not its own. */
  async open(url: string, call: Call, appId = 'com.apple.mobilesafari'): Promise<string> {
    await this.#run(['process', 'launch'], ['--payload-url', url, appId], call);
    return appId;
  }

  async terminate(appId: string, call: Call): Promise<boolean> {
    const { url } = findInstalled(await this.list(call), appId, this.deviceName);
    const { runningProcesses } = await this.#run<{
      runningProcesses: { executable?: string; processIdentifier: number }[];
    }>(['info', 'processes'], [], call);
    // Extensions run from folders inside the bundle.
    const main = runningProcesses.find(
      ({ executable }) => executable?.replace(/[^/]+$/, '') === url.replace(/\/?$/, '/'),
    );
    if (main) await this.#run(['process', 'terminate'], ['--pid', main.processIdentifier], call);
    return main !== undefined;
  }

  #run<Result>(verbs: Args, args: Args, call: Call): Promise<Result> {
    return devicectl(this.helpers, ['device', ...verbs], ['--device', this.udid, ...args], call);
  }
}

/** The same through pymobiledevice3, for older phones and for computers without Xcode. */
export class UsbApps implements Packages {
  constructor(
    private readonly usb: Command,
    private readonly deviceName: string,
  ) {}

  async list(call: Call): Promise<{ id: string; isSystem: boolean }[]> {
    const apps = jsonOf<Record<string, { ApplicationType?: string }>>(
      await this.usb.run(['apps', 'list'], call),
      'pymobiledevice3',
    );
    return Object.entries(apps).map(([id, { ApplicationType }]) => ({ id, isSystem: ApplicationType !== 'User' }));
  }

  async install(file: string, call: Call): Promise<void> {
    await this.usb.run(['apps', 'install', file], call);
  }

  async uninstall(appId: string, call: Call): Promise<void> {
    await this.#needInstalled(appId, call);
    await this.usb.run(['apps', 'uninstall', appId], call);
  }

  async launch(appId: string, call: Call): Promise<void> {
    await this.usb.run(['developer', 'dvt', 'launch', appId], call);
  }

  async terminate(appId: string, call: Call): Promise<boolean> {
    await this.#needInstalled(appId, call);
    const pid = Number(await this.usb.run(['developer', 'dvt', 'process-id-for-bundle-id', appId], call));
    if (pid > 0) await this.usb.run(['developer', 'dvt', 'kill', pid], call);
    return pid > 0;
  }

  async #needInstalled(appId: string, call: Call): Promise<void> {
    findInstalled(await this.list(call), appId, this.deviceName);
  }
}
