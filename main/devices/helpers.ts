import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import type { Platform } from '../../shared/apps.ts';
import type { Call } from '../base/call.ts';
import type { Programs } from '../base/programs.ts';

interface HelperInfo {
  platform: Platform;
  /** What does not work without it. */
  enables: string;
  fix: string;
}

export const HELPERS = {
  adb: {
    platform: 'android',
    enables: 'finding Android emulators and phones',
    fix: "Install Android's platform-tools (Android Studio, `brew install android-platform-tools` or `apt install adb`), or set ANDROID_HOME.",
  },
  emulator: {
    platform: 'android',
    enables: 'booting Android emulators',
    fix: "Install the Android Emulator in Android Studio's SDK Manager, or set ANDROID_HOME.",
  },
  xcrun: {
    platform: 'ios',
    enables: 'iOS simulators, and launching apps on an iPhone',
    fix: 'Install Xcode on a Mac, then run `sudo xcode-select -s /Applications/Xcode.app`.',
  },
  axe: {
    platform: 'ios',
    enables: 'touch, keys and the accessibility tree on iOS simulators',
    fix: 'Install AXe: `brew install cameroncooke/axe/axe`.',
  },
  idb: {
    platform: 'ios',
    enables: 'pinch on iOS simulators, and all input where AXe is missing',
    fix: 'Install idb: `brew install facebook/fb/idb`.',
  },
  idb_companion: {
    platform: 'ios',
    enables: 'idb',
    fix: 'It comes with idb: `brew install facebook/fb/idb`.',
  },
  pymobiledevice3: {
    platform: 'ios',
    enables: 'screenshots and touch on an iPhone or iPad',
    fix: 'Install it: `pipx install pymobiledevice3`.',
  },
  chrome: {
    platform: 'web',
    enables: 'web pages',
    fix: 'Install Chrome, Chromium or Edge, or set APPGLASS_BROWSER to the program.',
  },
} satisfies Record<string, HelperInfo>;

export type HelperName = keyof typeof HELPERS;

export interface HelperStatus extends HelperInfo {
  name: HelperName;
  /** Absent when it was not found. */
  path?: string;
}

export interface Ran {
  ok: boolean;
  stdout: string;
  /** stderr, then stdout. */
  output: string;
}

const BROWSERS = [
  'google-chrome',
  'Google Chrome',
  'chrome',
  'chromium',
  'chromium-browser',
  'Chromium',
  'microsoft-edge',
  'Microsoft Edge',
  'msedge',
];

/** Where installers put a program without adding it to PATH. */
function usualFolders(name: HelperName, env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME ?? homedir();
  const under = (roots: (string | undefined)[], ...folders: string[]) =>
    roots.flatMap((root) => (root ? folders.map((folder) => path.join(root, folder)) : []));
  const sdks = [
    env.ANDROID_HOME,
    env.ANDROID_SDK_ROOT,
    ...under([home], 'Library/Android/sdk', 'Android/Sdk'),
    ...under([env.LOCALAPPDATA], 'Android/Sdk'),
  ];
  if (name === 'adb') return under(sdks, 'platform-tools');
  if (name === 'emulator') return under(sdks, 'emulator');
  if (name !== 'chrome') return ['/opt/homebrew/bin', '/usr/local/bin', path.join(home, '.local/bin')];
  return [
    ...under(
      ['/Applications', path.join(home, 'Applications')],
      ...['Google Chrome', 'Chromium', 'Microsoft Edge'].map((app) => `${app}.app/Contents/MacOS`),
    ),
    ...under(
      [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA],
      'Google/Chrome/Application',
      'Microsoft/Edge/Application',
    ),
  ];
}

/** The outside programs that drivers use. One that is missing is looked for again, so installing it needs no restart. */
export class Helpers {
  readonly #found = new Map<HelperName, string>();

  constructor(
    private readonly programs: Programs,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  async find(name: HelperName): Promise<string | undefined> {
    for (const program of this.#found.has(name) ? [] : this.#programNames(name)) {
      const file = await this.programs.find(program, usualFolders(name, this.env));
      if (file) return this.#found.set(name, file).get(name);
    }
    return this.#found.get(name);
  }

  async require(name: HelperName): Promise<string> {
    const [program = name] = this.#programNames(name);
    return (await this.find(name)) ?? this.programs.require(program, HELPERS[name].fix, usualFolders(name, this.env));
  }

  /** Every helper, found or not. */
  report(): Promise<HelperStatus[]> {
    const names = Object.keys(HELPERS) as HelperName[];
    return Promise.all(names.map(async (name) => ({ name, ...HELPERS[name], path: await this.find(name) })));
  }

  childEnv(): Promise<NodeJS.ProcessEnv> {
    return this.programs.childEnv();
  }

  /** Runs to its end, or until the call does. No shell is involved. */
  async run(name: HelperName, args: readonly (string | number)[], call: Call, input = ''): Promise<Ran> {
    const [file, env] = await call.race(Promise.all([this.require(name), this.childEnv()]));
    // pbcopy reads its input in the locale's encoding, and an app started from the Dock has no locale.
    const child = spawn(file, args.map(String), {
      env: { LANG: 'en_US.UTF-8', ...env },
      signal: call.signal,
      windowsHide: true,
    });
    // A program may exit without reading its input.
    child.stdin.on('error', () => {}).end(input);
    const [stdout, stderr] = await call.race(
      Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]),
    );
    return { ok: child.exitCode === 0, stdout, output: `${stderr}\n${stdout}` };
  }

  #programNames(name: HelperName): string[] {
    if (name !== 'chrome') return [name];
    return this.env.APPGLASS_BROWSER ? [this.env.APPGLASS_BROWSER] : BROWSERS;
  }
}
