import { createReadStream, statSync } from 'node:fs';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import type { Packages } from '../device.ts';
import { lookUp, findInstalled, refusal } from '../refusal.ts';
import type { AndroidShell, Argv } from './shell.ts';

const INSTALL_HINTS = {
  UPDATE_INCOMPATIBLE: 'The installed copy has another signature. Uninstall it first, which deletes its data.',
  VERSION_DOWNGRADE: 'A newer version is installed. Uninstall it first, which deletes its data.',
  INSUFFICIENT_STORAGE: 'Free some space on the device.',
  NO_MATCHING_ABIS: "Build it for this device's processor.",
  OLDER_SDK: "Use a device with a newer Android, or lower the app's minSdkVersion.",
};

const PERMISSIONS = {
  camera: ['CAMERA'],
  microphone: ['RECORD_AUDIO'],
  location: ['ACCESS_FINE_LOCATION', 'ACCESS_COARSE_LOCATION'],
  'location-always': ['ACCESS_FINE_LOCATION', 'ACCESS_COARSE_LOCATION', 'ACCESS_BACKGROUND_LOCATION'],
  notifications: ['POST_NOTIFICATIONS'],
  photos: ['READ_MEDIA_IMAGES', 'READ_MEDIA_VIDEO', 'READ_EXTERNAL_STORAGE'],
  contacts: ['READ_CONTACTS', 'WRITE_CONTACTS'],
  calendar: ['READ_CALENDAR', 'WRITE_CALENDAR'],
  bluetooth: ['BLUETOOTH_SCAN', 'BLUETOOTH_CONNECT'],
  motion: ['ACTIVITY_RECOGNITION'],
};

/** `am` and `pm` often exit with 0 after a failure, so their text decides. */
export class AndroidPackages implements Packages {
  constructor(
    private readonly shell: AndroidShell,
    private readonly deviceName: string,
  ) {}

  async list(call: Call): Promise<{ id: string; isSystem: boolean }[]> {
    const [all, own] = await Promise.all([this.#ids(call), this.#ids(call, '-3')]);
    return all.map((id) => ({ id, isSystem: !own.includes(id) }));
  }

  async install(file: string, call: Call): Promise<void> {
    if (!/\.apk$/i.test(file) || !statSync(file).isFile())
      throw new ToolError('bad_arguments', `Android installs .apk files, and ${file} is not one.`, {
        hint: 'Build one (./gradlew assembleDebug), or convert an .aab with bundletool.',
      });
    const command = ['cmd', 'package', 'install', '-r', '-t', '-S', statSync(file).size];
    const output = (await this.shell.exec(command, call, createReadStream(file))).toString();
    if (/^Success/m.test(output)) return;
    const [, hint = 'Check that it is a complete, signed APK.'] =
      Object.entries(INSTALL_HINTS).find(([reason]) => output.includes(reason)) ?? [];
    throw refusal(`${this.deviceName} did not install it`, output, hint);
  }

  uninstall(appId: string, call: Call): Promise<void> {
    return this.#pm('uninstall', appId, [], call);
  }

  async clear(appId: string, call: Call): Promise<void> {
    return this.#pm('clear', appId, await this.#forUser(call), call);
  }

  async launch(appId: string, call: Call, activity?: string): Promise<void> {
    if (activity) {
      await this.#needInstalled(appId, call);
      return void (await this.#start(['-n', `${appId}/${activity.includes('.') ? '' : '.'}${activity}`], call));
    }
    const find = async (verb: string) => {
      const intent = ['-a', 'android.intent.action.MAIN', '-c', 'android.intent.category.LAUNCHER', appId];
      const output = await this.shell.output([['cmd', 'package', verb, '--brief', ...intent]], call);
      return output.split(/\s+/).filter((word) => word.startsWith(`${appId}/`));
    };
    const [resolved] = await find('resolve-activity');
    if (resolved) return void (await this.#start(['-n', resolved], call));
    await this.#needInstalled(appId, call);
    // With several launcher activities, as LeakCanary adds, the system resolves to its chooser.
    const all = await find('query-activities');
    const isOwn = (component: string) => component.endsWith('.MainActivity') || component.includes('/.');
    const component = all.find(isOwn) ?? all.find((each) => !each.includes('leakcanary'));
    if (!component)
      throw new ToolError('device_error', `${appId} did not start: it has no launcher activity.`, {
        hint: 'Name its activity: appId "package/.MainActivity".',
      });
    await this.#start(['-n', component], call);
  }

  async terminate(appId: string, call: Call): Promise<boolean> {
    const wasRunning = (await this.pids(appId, call)).length > 0;
    if (!wasRunning) await this.#needInstalled(appId, call);
    await this.shell.text([['am', 'force-stop', appId]], call);
    if (!(await this.pids(appId, call)).length) return wasRunning;
    throw new ToolError('device_error', `${appId} is still running, or started again at once.`, {
      hint: 'The system keeps launchers and persistent apps alive. For another app, try again.',
    });
  }

  async open(url: string, call: Call, appId?: string): Promise<string | undefined> {
    const output = await this.#start(['-a', 'android.intent.action.VIEW', '-d', url, ...(appId ? [appId] : [])], call);
    return /^Activity: ([\w.]+)\//m.exec(output)?.[1];
  }

  async pids(appId: string, call: Call): Promise<number[]> {
    const { stdout } = await this.shell.run([['pidof', appId]], call);
    return (stdout.toString().match(/\d+/g) ?? []).map(Number);
  }

  /** Newer versions ignore a permission that the app does not declare, so the outcome is read back. */
  async setPermission(appId: string, name: string, granted: boolean, call: Call): Promise<string[]> {
    const isSystemName = /^(\w+\.)+\w+$|^[A-Z]+(_[A-Z]+)+$/.test(name);
    const names = (isSystemName ? [name] : lookUp(PERMISSIONS, name, 'permission')).map((each) =>
      each.includes('.') ? each : `android.permission.${each}`,
    );
    await this.#needInstalled(appId, call);
    const forUser = await this.#forUser(call);
    const said = await this.shell.output(
      names.map((each) => ['pm', granted ? 'grant' : 'revoke', ...forUser, appId, each]),
      call,
    );
    const dump = await this.shell.output([['dumpsys', 'package', appId]], call);
    // A permission that is not held may have no line at all.
    const isUnlisted = (each: string) => !granted && !said.trim() && !dump.includes(`${each}: granted=`);
    const changed = names.filter((each) => dump.includes(`${each}: granted=${granted}`) || isUnlisted(each));
    if (changed.length) return changed;
    throw refusal(
      `${names.join(', ')} did not change for ${appId}`,
      said,
      "Only runtime permissions that the app's manifest declares can be set.",
    );
  }

  /**
   * Left to itself, `pm` lists the packages of all users, which a Secure Folder or a work profile forbids, and changes
   * those of user 0, who may not be the one on screen.
   */
  async #forUser(call: Call): Promise<Argv> {
    const output = await this.shell.output([['am', 'get-current-user']], call);
    return ['--user', /^\d+$/m.exec(output)?.[0] ?? 0];
  }

  async #ids(call: Call, ...flags: string[]): Promise<string[]> {
    const output = await this.shell.text([['pm', 'list', 'packages', ...(await this.#forUser(call)), ...flags]], call);
    return [...output.matchAll(/^package:(\S+)/gm)].map(([, id = '']) => id);
  }

  async #needInstalled(appId: string, call: Call): Promise<void> {
    findInstalled(
      (await this.#ids(call)).map((id) => ({ id })),
      appId,
      this.deviceName,
    );
  }

  async #pm(verb: string, appId: string, options: Argv, call: Call): Promise<void> {
    await this.#needInstalled(appId, call);
    const output = await this.shell.output([['pm', verb, ...options, appId]], call);
    if (!/^Success/m.test(output))
      throw refusal(
        `${this.deviceName} did not ${verb} ${appId}`,
        output,
        'A system app or a device policy can forbid it.',
      );
  }

  async #start(intent: Argv, call: Call): Promise<string> {
    const { stdout, stderr, exitCode } = await this.shell.run([['am', 'start', '-W', ...intent]], call);
    const output = `${stdout.toString()}\n${stderr}`.replace(/^Starting: .*/m, '');
    if (exitCode === 0 && !/^(Error|Exception|Security exception|java\.lang\.)/m.test(output)) return output;
    throw refusal(
      `${this.deviceName} did not open it`,
      output,
      output.includes('unable to resolve')
        ? 'No installed app handles this link. Check its scheme; an exp:// link needs Expo Go.'
        : 'Check the name of the activity, and that it is exported.',
    );
  }
}
