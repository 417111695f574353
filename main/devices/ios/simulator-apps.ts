import { statSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import type { Packages } from '../device.ts';
import { lookUp, findInstalled } from '../refusal.ts';
import { outputOf, type Command } from './xcode.ts';

const SERVICES = [
  'all',
  'calendar',
  'camera',
  'contacts',
  'contacts-limited',
  'location',
  'location-always',
  'media-library',
  'microphone',
  'motion',
  'photos',
  'photos-add',
  'reminders',
  'siri',
];

/** A field of simctl's old-style plist text, which quotes only some values. */
const fieldOf = (plist: string, name: string) => new RegExp(`^\\s*${name} = "?(.*?)"?;$`, 'm').exec(plist)?.[1];

const localTime = (ms: number) =>
  new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');

export class SimulatorApps implements Packages {
  constructor(
    private readonly simctl: Command,
    private readonly deviceName: string,
  ) {}

  async list(call: Call): Promise<{ id: string; isSystem: boolean }[]> {
    const entries = (await this.simctl.run(['listapps'], call)).split(/^ {4}\};$/m);
    return entries.flatMap((entry) => {
      const id = fieldOf(entry, 'CFBundleIdentifier');
      return id ? { id, isSystem: fieldOf(entry, 'ApplicationType') === 'System' } : [];
    });
  }

  async install(file: string, call: Call): Promise<void> {
    const hint = 'Give the .app folder of a build for the simulator; an .ipa or a device build does not run there.';
    if (!file.endsWith('.app') || !statSync(file).isDirectory())
      throw new ToolError('bad_arguments', `${file} is not a .app folder.`, { hint });
    await this.simctl.run(['install', file], call, { hint });
  }

  async uninstall(appId: string, call: Call): Promise<void> {
    await this.#needInstalled(appId, call);
    await this.simctl.run(['uninstall', appId], call);
  }

  async launch(appId: string, call: Call): Promise<void> {
    const ran = await this.simctl.attempt(['launch', appId], call);
    if (!ran.ok) await this.#needInstalled(appId, call);
    outputOf(ran, `Launching ${appId}`, 'Read get_logs {source: "native"} for the reason.');
  }

  /** simctl says the same of an app that has quit and of one that is not installed. */
  async terminate(appId: string, call: Call): Promise<boolean> {
    const ran = await this.simctl.attempt(['terminate', appId], call);
    if (ran.output.includes('found nothing to terminate')) await this.#needInstalled(appId, call);
    else outputOf(ran, `Stopping ${appId}`);
    return ran.ok;
  }

  /** Emptying the data folder would leave the preferences that the system caches, so the app is installed afresh. */
  async clear(appId: string, call: Call): Promise<void> {
    await this.#needInstalled(appId, call);
    const bundle = (await this.simctl.run(['get_app_container', appId, 'app'], call)).trim();
    const folder = await mkdtemp(path.join(tmpdir(), 'appglass-'));
    const copy = path.join(folder, path.basename(bundle));
    await cp(bundle, copy, { recursive: true, verbatimSymlinks: true });
    await this.simctl.run(['uninstall', appId], call);
    await this.simctl.run(['install', copy], call, {
      hint: `The app is uninstalled now. Its copy is kept: install ${copy}.`,
    });
    await rm(folder, { recursive: true });
  }

  async setPermission(appId: string, name: string, granted: boolean, call: Call): Promise<string[]> {
    const service = lookUp(Object.fromEntries(SERVICES.map((each) => [each, each])), name, 'permission');
    await this.#needInstalled(appId, call);
    await this.simctl.run(['privacy', granted ? 'grant' : 'revoke', service, appId], call, {
      hint: "This Xcode cannot set it. Answer the app's prompt with tap.",
    });
    return [service];
  }

  /** An unfiltered log is huge, so without an app it holds only what React Native and Flutter apps log, and faults. */
  async readLog(sinceMs: number, appId: string | undefined, call: Call): Promise<{ text: string; pids: number[] }> {
    const executable =
      appId && fieldOf((await this.simctl.attempt(['appinfo', appId], call)).stdout, 'CFBundleExecutable');
    // Memory kills and launch failures are logged by runningboardd, not by the app.
    const predicate = executable
      ? `process == ${JSON.stringify(executable)} OR (process == "runningboardd" AND eventMessage CONTAINS ${JSON.stringify(appId)})`
      : 'subsystem == "com.facebook.react.log" OR senderImagePath ENDSWITH "/Flutter" OR messageType == fault';
    const text = await this.simctl.run(
      ['spawn', 'log', 'show', '--style', 'ndjson', '--info', '--start', localTime(sinceMs), '--predicate', predicate],
      call,
    );
    const own = text.split('\n').filter((line) => executable && line.includes(`/${executable}"`));
    return {
      text,
      pids: [...new Set(own.flatMap((line) => /"processID" ?: ?(\d+)/.exec(line)?.[1] ?? []).map(Number))],
    };
  }

  async #needInstalled(appId: string, call: Call): Promise<void> {
    findInstalled(await this.list(call), appId, this.deviceName);
  }
}
