import type { Point } from '../../../shared/geometry.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import type { Capture } from '../../imaging/picture.ts';
import type { Device, Display, Packages } from '../device.ts';
import { Gestures } from '../gesture.ts';
import { HELPERS, type Helpers } from '../helpers.ts';
import { pngSize } from '../png.ts';
import { lookUp } from '../refusal.ts';
import { UsbApps, XcodeApps } from './phone-apps.ts';
import { usualScale } from './simulator-screen.ts';
import { throughFile, withUdid, type Command } from './xcode.ts';

export interface PhoneInfo {
  udid: string;
  name: string;
  /** `iPhone` or `iPad`. */
  deviceClass: string;
  version: string;
  /** Which programs can see it. */
  byXcode?: boolean;
  byUsb?: boolean;
}

const HID_RANGE = 65_535;
const FIRST_WITH_TOUCH = 17;
const FIRST_WITH_PRIVATE_NAME = 16;
const CORE_DEVICE = ['developer', 'core-device'];
const FROM_INSIDE = {
  reason: 'iOS offers it only on a simulator',
  hint: 'Attach the app through Metro, which reads the screen and writes text from inside.',
};
const BY_HAND = { reason: 'iOS offers it only on a simulator', hint: 'Do it on the device, or use a simulator.' };

/** A physical iPhone or iPad. */
export class IosPhone implements Device {
  readonly platform = 'ios';
  readonly id: string;
  readonly name: string;
  readonly metroName: string;
  readonly packages: Packages;
  readonly links: Device['links'];
  readonly touch: Device['touch'];
  readonly keys: Device['keys'];
  readonly lacks: Device['lacks'];
  readonly #usb: Command;
  readonly #gestures = new Gestures();
  #known?: Display;

  constructor({ udid, name, deviceClass, version, byXcode, byUsb }: PhoneInfo, helpers: Helpers) {
    const major = Number.parseInt(version);
    this.id = udid;
    this.name = name;
    this.metroName = major >= FIRST_WITH_PRIVATE_NAME ? deviceClass : name;
    this.#usb = withUdid(helpers, 'pymobiledevice3', udid);
    const xcode = byXcode ? new XcodeApps(helpers, udid, name) : undefined;
    this.packages = xcode ?? new UsbApps(this.#usb, name);
    this.links = xcode;
    const noTouch = byUsb
      ? {
          reason: `iOS ${version} takes no input from a computer`,
          hint: `Use iOS ${FIRST_WITH_TOUCH} or later, or a simulator.`,
        }
      : {
          reason: 'pymobiledevice3 does not see it',
          hint: `${HELPERS.pymobiledevice3.fix} Plug the device in, then call list_devices.`,
        };
    this.lacks = {
      touch: noTouch,
      keys: noTouch,
      keyboard: FROM_INSIDE,
      accessibility: FROM_INSIDE,
      multiTouch: BY_HAND,
      appearance: BY_HAND,
      permissions: BY_HAND,
      location: BY_HAND,
      orientation: BY_HAND,
      devMenu: BY_HAND,
      appData: BY_HAND,
      links: { reason: 'Xcode does not see it', hint: 'Links need Xcode 15 and iOS 17, or later.' },
    };
    if (!byUsb || major < FIRST_WITH_TOUCH) return;
    this.touch = {
      tap: (at, call) => this.#touch('tap', [at], call),
      drag: async (from, to, _durationMs, call) => {
        if (from.x !== to.x || from.y !== to.y) return this.#touch('drag', [from, to], call);
        throw new ToolError('unsupported', `pymobiledevice3 cannot hold a touch on ${name}. No touch was sent.`, {
          hint: BY_HAND.hint,
        });
      },
    };
    this.keys = {
      press: async (key, call) =>
        void (await this.#usb.run(
          [...CORE_DEVICE, 'hid', 'button', lookUp({ HOME: 'home' }, key, 'key'), 'press'],
          call,
        )),
    };
  }

  async display(call: Call, fresh = false): Promise<Display> {
    return this.#known && !fresh ? this.#known : (await this.#capture(call)).display;
  }

  untilIdle(call: Call): Promise<void> {
    return this.#gestures.untilIdle(call);
  }

  async screenshot(call: Call): Promise<Capture> {
    return { data: (await this.#capture(call)).png };
  }

  async #capture(call: Call): Promise<{ png: Buffer; display: Display }> {
    const png = await throughFile('screenshot.png', (file) =>
      this.#usb.run(['developer', 'dvt', 'screenshot', file], call),
    );
    const sizePx = pngSize(png);
    this.#known = { sizePx, pixelsPerPoint: usualScale(sizePx) };
    return { png, display: this.#known };
  }

  async #touch(verb: string, points: Point[], call: Call): Promise<void> {
    const {
      sizePx: { width, height },
      pixelsPerPoint,
    } = await this.display(call);
    if (width > height)
      throw new ToolError(
        'unknown_orientation',
        `${this.name} is in landscape, and does not say which way it is turned. No touch was sent.`,
        {
          hint: 'Turn it upright, then take a screenshot.',
        },
      );
    const shares = points
      .flatMap(({ x, y }) => [x / width, y / height])
      .map((share) => Math.round(share * pixelsPerPoint * HID_RANGE));
    await this.#gestures.perform(0, call, (whole) =>
      this.#usb.run([...CORE_DEVICE, 'universal-hid-service', verb, '--', ...shares], whole),
    );
  }
}
