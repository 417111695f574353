import type { Point } from '../../../shared/geometry.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import type { Capture } from '../../imaging/picture.ts';
import {
  isCharacterKey,
  isPlainAscii,
  type Appearance,
  type Device,
  type Display,
  type Place,
  type Stroke,
} from '../device.ts';
import { Gestures, MAX_KEY_MS } from '../gesture.ts';
import { HELPERS, type Helpers } from '../helpers.ts';
import { lookUp } from '../refusal.ts';
import { NO_HELPER, type InputHelpers } from './input-helpers.ts';
import { SimulatorApps } from './simulator-apps.ts';
import { axeInput, idbInput, type SimulatorInput } from './simulator-input.ts';
import { SimulatorScreen } from './simulator-screen.ts';
import { simctlFor, withUdid, type Command } from './xcode.ts';

const HID = { a: 4, backspace: 42, down: 81, command: 227 };
/** Hardware buttons by name, and keyboard keys by their USB HID code. */
const KEYS = {
  HOME: 'HOME',
  LOCK: 'LOCK',
  POWER: 'LOCK',
  SIDE_BUTTON: 'SIDE_BUTTON',
  SIRI: 'SIRI',
  APPLE_PAY: 'APPLE_PAY',
  ENTER: 40,
  RETURN: 40,
  ESCAPE: 41,
  DEL: HID.backspace,
  BACKSPACE: HID.backspace,
  FORWARD_DEL: 76,
  TAB: 43,
  SPACE: 44,
  RIGHT: 79,
  LEFT: 80,
  DOWN: HID.down,
  UP: 82,
};
const MAX_KEY_SEQUENCE = 100;
const LACKS = {
  accessibility: NO_HELPER,
  multiTouch: {
    reason: 'only idb 1.5 or later can pinch a simulator',
    hint: `${HELPERS.idb.fix} Then call list_devices {refresh: true}.`,
  },
  orientation: { reason: 'simctl cannot turn a simulator', hint: 'Press Cmd+Left or Cmd+Right in its window.' },
  ports: { reason: "it shares this computer's network", hint: 'Use localhost as it is.' },
};

/** The code of a letter's or digit's key. They run from A to Z, and then from 1 to 0. */
function characterCode(key: string): number | undefined {
  const at = key.length === 1 ? 'abcdefghijklmnopqrstuvwxyz1234567890'.indexOf(key.toLowerCase()) : -1;
  return at < 0 ? undefined : HID.a + at;
}

/** idb takes a centre, a starting radius and a ratio, and moves its fingers horizontally. */
function pinchArguments([first, second, ...more]: Stroke[], durationMs: number): (string | number)[] {
  if (!first || !second || more.length || Math.abs(first.from.y - second.from.y) >= 1)
    throw new ToolError('unsupported', 'idb moves only two fingers that lie side by side. No touch was sent.', {
      hint: 'Pinch with no angle.',
    });
  const gap = (end: keyof Stroke) => Math.hypot(first[end].x - second[end].x, first[end].y - second[end].y);
  const centre = (['x', 'y'] as const).map((axis) => Math.round((first.from[axis] + second.from[axis]) / 2));
  return [
    'ui',
    'pinch',
    ...centre,
    (gap('to') / gap('from')).toFixed(3),
    '--duration',
    durationMs / 1000,
    '--radius',
    Math.round(gap('from') / 2),
  ];
}

export class Simulator implements Device {
  readonly platform = 'ios';
  readonly metroName: string;
  readonly packages: SimulatorApps;
  touch: Device['touch'];
  keys: Device['keys'];
  keyboard: Device['keyboard'];
  accessibility: Device['accessibility'];
  multiTouch: Device['multiTouch'];
  readonly lacks: Device['lacks'];
  readonly #simctl: Command;
  readonly #screen: SimulatorScreen;
  readonly #gestures = new Gestures();

  constructor(
    readonly id: string,
    readonly name: string,
    helpers: Helpers,
    found: InputHelpers,
    private readonly onShutDown: (call: Call) => Promise<unknown>,
  ) {
    const { main, noInput } = found;
    const input = main && (main === 'axe' ? axeInput : idbInput)(helpers, id);
    this.metroName = name;
    this.#simctl = simctlFor(helpers, id);
    this.#screen = new SimulatorScreen(this.#simctl, input);
    this.packages = new SimulatorApps(this.#simctl, name);
    this.lacks = { ...LACKS, touch: noInput, keys: noInput, keyboard: noInput };
    this.accessibility = input && { read: (call) => this.#screen.read(input, call) };
    if (input && !noInput) {
      this.#useTouch(input, found.multiTap ? idbInput(helpers, id) : undefined);
      this.#useKeys(input);
    }
    if (found.pinch)
      this.multiTouch = {
        perform: async (strokes, durationMs, call) => {
          const args = pinchArguments(strokes, durationMs);
          await this.#screen.checkTouchable(idbInput(helpers, id), call);
          await this.#gestures.perform(durationMs, call, (whole) => withUdid(helpers, 'idb', id).run(args, whole));
        },
      };
  }

  display(call: Call, fresh?: boolean): Promise<Display> {
    return this.#screen.display(call, fresh);
  }

  screenshot(call: Call, wasRead?: boolean | Promise<boolean>): Promise<Capture> {
    return this.#screen.capture(call, wasRead);
  }

  untilIdle(call: Call): Promise<void> {
    return this.#gestures.untilIdle(call);
  }

  async hasLogged(text: string, call: Call): Promise<boolean> {
    const predicate = `subsystem == "com.facebook.react.log" AND eventMessage CONTAINS ${JSON.stringify(text)}`;
    const log = await this.#simctl.run(
      ['spawn', 'log', 'show', '--style', 'ndjson', '--info', '--last', '1m', '--predicate', predicate],
      call,
    );
    // `log` begins by repeating the predicate.
    return log.split('\n').some((line) => line.startsWith('{') && line.includes(text));
  }

  readonly nativeLog = {
    read: ({ sinceMs, appId }: { sinceMs: number; appId?: string }, call: Call) =>
      this.packages.readLog(sinceMs, appId, call),
  };
  readonly appData = { clear: (appId: string, call: Call) => this.packages.clear(appId, call) };
  readonly links = { open: (url: string, call: Call) => this.#do(['openurl', url], call) };
  readonly devMenu = {
    open: (call: Call) => this.#do(['spawn', 'notifyutil', '-p', 'com.apple.UIKit.SimulatorShake'], call),
  };
  readonly appearance = {
    set: (appearance: Appearance, call: Call) => this.#do(['ui', 'appearance', appearance], call),
  };
  readonly permissions = {
    set: (appId: string, name: string, granted: boolean, call: Call) =>
      this.packages.setPermission(appId, name, granted, call),
  };
  readonly location = {
    set: (place: Place | undefined, call: Call) =>
      this.#do(['location', ...(place ? ['set', `${place.latitude},${place.longitude}`] : ['clear'])], call),
  };

  readonly power = {
    shutDown: async (call: Call) => {
      await this.#do(['shutdown'], call);
      await this.onShutDown(call);
    },
  };

  async #do(args: string[], call: Call): Promise<undefined> {
    await this.#simctl.run(args, call);
  }

  /** `recentIdb` is an idb that has `multi-tap`. */
  #useTouch(input: SimulatorInput, recentIdb?: SimulatorInput): void {
    const gesture = async (durationMs: number, call: Call, send: (whole: Call) => Promise<unknown>) => {
      await this.#screen.checkTouchable(input, call);
      await this.#gestures.perform(durationMs, call, send);
    };
    const isSame = (a: Point, b: Point) => a.x === b.x && a.y === b.y;
    this.touch = {
      tap: (at, call) => gesture(0, call, (whole) => input.tap(at, whole)),
      multiTap: async (at, count, call) => {
        // AXe reads the whole tree between two taps, so idb's are closer together. But idb does not follow rotation.
        if (recentIdb && !(await this.#screen.isLandscape(input, call)))
          return gesture(0, call, (whole) => recentIdb.multiTap(at, count, whole));
        return gesture(0, call, (whole) => input.multiTap(at, count, whole));
      },
      drag: (from, to, durationMs, call, { stepPoints } = {}) =>
        gesture(durationMs, call, (whole) =>
          isSame(from, to) ? input.hold(from, durationMs, whole) : input.swipe(from, to, durationMs, stepPoints, whole),
        ),
    };
  }

  #useKeys(input: SimulatorInput): void {
    const send = (keys: number, call: Call, work: (whole: Call) => Promise<unknown>) =>
      this.#gestures.perform(keys * MAX_KEY_MS, call, work);
    const type = async (text: string, call: Call) => {
      if (text) await send(text.length, call, (whole) => input.type(text, whole));
    };
    this.keys = {
      press: async (key, call, { durationMs } = {}) => {
        if (isCharacterKey(key) && !characterCode(key)) return type(key, call);
        const code = characterCode(key) ?? lookUp(KEYS, key, 'key');
        await this.#gestures.perform(durationMs ?? 0, call, (whole) =>
          typeof code === 'string' ? input.button(code, durationMs, whole) : input.key(code, durationMs, whole),
        );
      },
    };
    this.keyboard = {
      canType: isPlainAscii,
      type,
      erase: async (count, call) => {
        await send(
          1,
          call,
          (whole) => input.combo?.([HID.command], HID.down, whole) ?? input.key(HID.down, undefined, whole),
        );
        for (let left = count; left > 0; left -= MAX_KEY_SEQUENCE) {
          const codes = Array<number>(Math.min(left, MAX_KEY_SEQUENCE)).fill(HID.backspace);
          await send(codes.length, call, (whole) => input.keys(codes, whole));
        }
      },
    };
  }
}
