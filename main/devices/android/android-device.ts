import type { Point } from '../../../shared/geometry.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { KeyedQueue } from '../../base/queue.ts';
import type { Capture } from '../../imaging/picture.ts';
import {
  isCharacterKey,
  isPlainAscii,
  type Appearance,
  type Device,
  type Display,
  type Orientation,
  type Place,
  type SystemUi,
} from '../device.ts';
import { Gestures, MAX_KEY_MS } from '../gesture.ts';
import { AndroidPackages } from './android-packages.ts';
import { AndroidScreen, DISPLAY_COMMANDS } from './android-screen.ts';
import { mockLocation, setAppearance, setOrientation } from './android-settings.ts';
import { parseDisplay } from './dumpsys.ts';
import { findGrpcEndpoint, touchEmulator } from './emulator-grpc.ts';
import { KEY_CODES, keyCodeOf } from './keys.ts';
import type { AndroidShell, Argv } from './shell.ts';
import { readHierarchy } from './uiautomator.ts';

/** How a driver reaches one device. */
export interface AndroidLink {
  shell: AndroidShell;
  env: NodeJS.ProcessEnv;
  reverse(port: number, call: Call): Promise<void>;
  /** Sends a command to an emulator's console. */
  console?: (args: Argv, call: Call) => Promise<void>;
}

const PROPERTIES = [
  'ro.product.model',
  'ro.build.version.release',
  'ro.build.version.sdk',
  'ro.boot.qemu.avd_name',
  'ro.kernel.qemu.avd_name',
  'ro.build.fingerprint',
];
const LONG_PRESS_MS = 400;
/** An adb service request holds at most 64 KB, and old versions 4 KB. */
const MAX_TYPED_CHARS = 500;
const MAX_CLOCK_NOISE_MS = 2000;
const NO_GRPC = {
  reason: '`adb shell input` has one finger, and only an emulator with its gRPC port open has more',
  hint: 'Use an Android emulator on this computer (started by hand, it needs `-grpc-use-token`).',
};

export class AndroidDevice implements Device {
  readonly platform = 'android';
  readonly id: string;
  readonly metroName: string;
  readonly system: string;
  readonly packages: AndroidPackages;
  readonly power: Device['power'];
  readonly multiTouch: Device['multiTouch'];
  readonly lacks = {
    multiTouch: NO_GRPC,
    power: { reason: 'it is not an emulator of the adb server', hint: 'Switch it off, or stop its process, yourself.' },
  };
  readonly #shell: AndroidShell;
  readonly #turns = new KeyedQueue();
  readonly #gestures = new Gestures();

  private constructor(
    private readonly link: AndroidLink,
    private readonly screen: AndroidScreen,
    readonly name: string,
    [model = '', release, sdk, , , fingerprint]: string[],
    readonly avd?: string,
  ) {
    const { shell, env, console } = link;
    this.#shell = shell;
    this.id = shell.serial;
    // React Native tells Genymotion by its fingerprint, and gives only the model there.
    this.metroName = fingerprint?.includes('vbox') ? model : `${model} - ${release} - API ${sdk}`;
    this.system = `Android ${release}`;
    this.packages = new AndroidPackages(shell, name);
    this.power = console && { shutDown: (call) => console(['kill'], call) };
    const endpoint = findGrpcEndpoint(this.id, env);
    this.multiTouch = endpoint && {
      // These fingers can be lifted at any time, so they follow the call and not the whole gesture.
      perform: (strokes, durationMs, call) =>
        this.#gestures.perform(durationMs, call, async () =>
          touchEmulator(endpoint, await screen.refresh(call), strokes, durationMs, call),
        ),
    };
  }

  /** Fails while the device is still booting. */
  static async describe(link: AndroidLink, call: Call): Promise<AndroidDevice> {
    const { shell } = link;
    const [properties, display] = await Promise.all([
      shell.output(
        PROPERTIES.map((name) => ['getprop', name]),
        call,
      ),
      shell.output(DISPLAY_COMMANDS, call),
    ]);
    const values = properties.split('\n');
    const avd = values[3] || values[4] || undefined;
    const screen = new AndroidScreen(
      shell,
      parseDisplay(display),
      /^(emulator-|127\.0\.0\.1:|localhost:)/.test(shell.serial),
    );
    return new AndroidDevice(link, screen, avd ?? (values[0] || shell.serial), values, avd);
  }

  async display(call: Call, fresh = false): Promise<Display> {
    return fresh ? this.screen.refresh(call) : this.screen.known;
  }

  screenshot(call: Call): Promise<Capture> {
    return this.screen.capture(call);
  }

  systemUi(call: Call): Promise<SystemUi> {
    return this.screen.readWindows(call);
  }

  async hasBooted(call: Call): Promise<boolean> {
    return (await this.#shell.output([['getprop', 'sys.boot_completed']], call)).trim() === '1';
  }

  async hasLogged(text: string, call: Call): Promise<boolean> {
    return (await this.#shell.text([['logcat', '-d', '-s', 'ReactNativeJS:V']], call)).includes(text);
  }

  untilIdle(call: Call): Promise<void> {
    return this.#gestures.untilIdle(call);
  }

  readonly touch = {
    tap: (at: Point, call: Call) => this.#gesture(['tap', ...this.#pixels(at)], 0, call),
    drag: (from: Point, to: Point, durationMs: number, call: Call) =>
      this.#gesture(['swipe', ...this.#pixels(from), ...this.#pixels(to), Math.round(durationMs)], durationMs, call),
  };

  readonly keys = {
    press: async (key: string, call: Call, { durationMs = 0 } = {}) => {
      // Which key makes a punctuation mark is for the device's key map to say.
      if (isCharacterKey(key) && !/[a-z\d]/i.test(key)) return this.keyboard.type(key, call);
      const hold = durationMs >= LONG_PRESS_MS ? ['--longpress'] : [];
      return this.#gesture(['keyevent', ...hold, keyCodeOf(key)], durationMs, call);
    },
  };

  readonly keyboard = {
    canType: isPlainAscii,
    type: async (text: string, call: Call) => {
      if (!isPlainAscii(text))
        throw new ToolError('unsupported', 'adb can type only printable ASCII, so nothing was typed.', {
          hint: 'Attach the app, so that the text can be written through its runtime.',
        });
      // `input text` turns %s into a space and has no escape, so a literal one is typed in two parts.
      const parts = text
        .split(/(?<=%)(?=s)/)
        .flatMap((part) => part.match(new RegExp(`.{1,${MAX_TYPED_CHARS}}`, 'g')) ?? []);
      for (const part of parts) await this.#gesture(['text', part], part.length * MAX_KEY_MS, call);
    },
    erase: async (count: number, call: Call) => {
      const codes = [KEY_CODES.MOVE_END, ...Array<number>(count).fill(KEY_CODES.DEL)];
      while (codes.length) {
        const part = codes.splice(0, MAX_TYPED_CHARS);
        await this.#gesture(['keyevent', ...part], part.length * MAX_KEY_MS, call);
      }
    },
  };

  readonly accessibility = {
    read: async (call: Call) => {
      // The system serves one automation client at a time, and kills the second.
      using _turn = await this.#turns.enter('uiautomator', call);
      return await readHierarchy(this.#shell, this.screen, call);
    },
  };

  readonly nativeLog = {
    read: async ({ sinceMs, appId }: { sinceMs: number; appId?: string }, call: Call) => {
      const [clock, pids] = await Promise.all([
        this.#shell.output([['date', '+%s.%N']], call),
        appId ? this.packages.pids(appId, call) : [],
      ]);
      // The device's clock can be far from ours.
      const aheadMs = Number.parseFloat(clock) * 1000 - Date.now() || 0;
      const since = (Math.max(1, sinceMs + aheadMs) / 1000).toFixed(3);
      const text = await this.#shell.text(
        [['logcat', '-d', '-b', 'main,system,crash', '-v', 'epoch', '-T', since]],
        call,
      );
      return { text: toHostClock(text, aheadMs), pids };
    },
  };

  readonly appData = { clear: (appId: string, call: Call) => this.packages.clear(appId, call) };
  readonly links = { open: (url: string, call: Call, appId?: string) => this.packages.open(url, call, appId) };
  readonly devMenu = { open: (call: Call) => this.keys.press('MENU', call) };
  readonly ports = { reverse: (port: number, call: Call) => this.link.reverse(port, call) };
  readonly appearance = { set: (appearance: Appearance, call: Call) => setAppearance(this.#shell, appearance, call) };
  readonly orientation = {
    set: (orientation: Orientation, call: Call) => setOrientation(this.#shell, this.screen, orientation, call),
  };
  readonly permissions = {
    set: (appId: string, name: string, granted: boolean, call: Call) =>
      this.packages.setPermission(appId, name, granted, call),
  };

  readonly location = {
    set: async (place: Place | undefined, call: Call) => {
      if (!this.link.console) return mockLocation(this.#shell, place, call);
      if (place) return this.link.console(['geo', 'fix', place.longitude, place.latitude], call);
      throw new ToolError('unsupported', 'An emulator has no real location to go back to.', {
        hint: 'Set another one.',
      });
    },
  };

  #pixels({ x, y }: Point): number[] {
    return [x, y].map((points) => Math.round(points * this.screen.known.pixelsPerPoint));
  }

  #gesture(args: Argv, durationMs: number, call: Call): Promise<void> {
    return this.#gestures.perform(durationMs, call, (whole) => this.#shell.text([['input', ...args]], whole));
  }
}

/** Rewrites the stamps of `logcat -v epoch`. A small difference is only the time that asking took. */
function toHostClock(log: string, aheadMs: number): string {
  if (Math.abs(aheadMs) < MAX_CLOCK_NOISE_MS) return log;
  return log.replace(/^ *(\d+\.\d{3})(?= )/gm, (_stamp, seconds: string) =>
    (Number(seconds) - aheadMs / 1000).toFixed(3),
  );
}
