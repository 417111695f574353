import type { Platform } from '../../shared/apps.ts';
import type { Insets, Point, Rect, Size } from '../../shared/geometry.ts';
import type { ScreenSnapshot } from '../../shared/screen.ts';
import type { Call } from '../base/call.ts';
import { ToolError } from '../base/errors.ts';
import type { Capture } from '../imaging/picture.ts';

export interface Display {
  sizePx: Size;
  pixelsPerPoint: number;
}

/** The system's own windows, in points. Reading them is slow on a real device, so it stays off the usual path. */
export interface SystemUi {
  /** The package or bundle id that has the focus. */
  foreground?: string;
  /** Where a touch would go to the system and not to the app. */
  insets?: Insets;
  /** Absent when it is down. */
  keyboard?: Rect;
}

export interface Stroke {
  from: Point;
  to: Point;
}

export const ORIENTATIONS = ['portrait', 'landscape', 'upside_down', 'landscape_right'] as const;
export type Orientation = (typeof ORIENTATIONS)[number];
export type Appearance = 'light' | 'dark';

export interface Place {
  latitude: number;
  longitude: number;
}

/** Apps by package name or bundle id. Each method throws unless the device confirmed the outcome. */
export interface Packages {
  list(call: Call): Promise<{ id: string; isSystem: boolean }[]>;
  install(file: string, call: Call): Promise<void>;
  uninstall(appId: string, call: Call): Promise<void>;
  launch(appId: string, call: Call, activity?: string): Promise<void>;
  /** False when it was not running. */
  terminate(appId: string, call: Call): Promise<boolean>;
}

/** Why a device lacks a capability, and what would bring it. */
export interface Lack {
  reason: string;
  hint: string;
}

/** Drivers work in logical points; tools convert to screenshot pixels at the edge. A driver omits what it cannot do. */
export interface Device {
  readonly id: string;
  readonly platform: Platform;
  readonly name: string;
  /** The name that a React Native app on this device gives Metro. */
  readonly metroName?: string;
  /** Cached. Pass `fresh` when there is a sign that the device has rotated or folded. */
  display(call: Call, fresh?: boolean): Promise<Display>;
  /**
   * The bare pixels, secrets included: pictures come from `App.pictures`. `wasRead` says that the screen has just been
   * read, so that `display` knows how it is turned.
   */
  screenshot(call: Call, wasRead?: boolean | Promise<boolean>): Promise<Capture>;
  readonly touch?: {
    tap(at: Point, call: Call): Promise<void>;
    /** Several taps as one gesture, where separate ones would be too far apart for a double tap. */
    multiTap?(at: Point, count: number, call: Call): Promise<void>;
    drag(from: Point, to: Point, durationMs: number, call: Call, options?: { stepPoints?: number }): Promise<void>;
  };
  /** Real fingers moving at once. All are lifted when it ends, however it ends. */
  readonly multiTouch?: { perform(strokes: Stroke[], durationMs: number, call: Call): Promise<void> };
  /** Resolves when input that outlived its cancelled call has ended. */
  untilIdle?(call: Call): Promise<void>;
  /** A character, or a hardware or named key such as BACK or ENTER. An unknown name is refused with the known ones. */
  readonly keys?: { press(key: string, call: Call, options?: { durationMs?: number }): Promise<void> };
  /** The top window as the system describes it. Keys stay the same for as long as an element does. */
  readonly accessibility?: { read(call: Call): Promise<ScreenSnapshot> };
  systemUi?(call: Call): Promise<SystemUi>;
  /** The device's log for the time since `sinceMs` (host clock), unparsed: logcat's `-v epoch` lines, or os_log's ndjson. */
  readonly nativeLog?: {
    read(options: { sinceMs: number; appId?: string }, call: Call): Promise<{ text: string; pids: number[] }>;
  };
  readonly keyboard?: {
    canType(text: string): boolean;
    type(text: string, call: Call): Promise<void>;
    /** Moves the caret to the end of the focused field, and deletes `count` characters there. */
    erase(count: number, call: Call): Promise<void>;
  };
  /** Whether the device's recent log holds this text. */
  hasLogged?(text: string, call: Call): Promise<boolean>;
  readonly packages?: Packages;
  /** On the web the page is the app, and `appId` is ignored. */
  readonly appData?: { clear(appId: string, call: Call): Promise<void> };
  /** `open` gives the app that took the link, where the system says. */
  readonly links?: { open(url: string, call: Call, appId?: string): Promise<string | undefined> };
  readonly devMenu?: { open(call: Call): Promise<void> };
  readonly appearance?: { set(appearance: Appearance, call: Call): Promise<void> };
  readonly orientation?: { set(orientation: Orientation, call: Call): Promise<void> };
  /** `set` gives the system's names of the permissions that it changed. */
  readonly permissions?: { set(appId: string, name: string, granted: boolean, call: Call): Promise<string[]> };
  /** No place ends the simulation. */
  readonly location?: { set(place: Place | undefined, call: Call): Promise<void> };
  /** Makes the device's `localhost:port` reach the same port of this computer. */
  readonly ports?: { reverse(port: number, call: Call): Promise<void> };
  readonly power?: { shutDown(call: Call): Promise<void> };
  readonly lacks?: Partial<Record<Capability, Lack>>;
}

const CAPABILITIES = {
  touch: 'touch input',
  multiTouch: 'multi-touch',
  keyboard: 'typing',
  keys: 'key presses',
  accessibility: 'reading the accessibility tree',
  nativeLog: 'reading the native log',
  packages: 'installing and launching apps',
  appData: "clearing an app's data",
  links: 'opening links',
  devMenu: 'opening the dev menu',
  appearance: 'setting the appearance',
  orientation: 'rotation',
  permissions: 'setting permissions',
  location: 'setting the location',
  ports: 'port reversal',
  power: 'shutting down',
};

type Capability = keyof typeof CAPABILITIES;

/** What the keys of a US keyboard can type without leaving the line. */
export const isPlainAscii = (text: string): boolean => /^[ -~]*$/.test(text);

export const isCharacterKey = (key: string): boolean => /^[!-~]$/.test(key);

export function need<Name extends Capability>(device: Device, capability: Name): NonNullable<Device[Name]> {
  const found = device[capability];
  if (found) return found;
  const lack = device.lacks?.[capability];
  throw new ToolError(
    'unsupported',
    `${device.name} does not support ${CAPABILITIES[capability]}${lack ? `: ${lack.reason}` : ''}.`,
    { hint: lack?.hint ?? 'Use another device; list_devices shows them.' },
  );
}
