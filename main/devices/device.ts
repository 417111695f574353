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

/** Drivers work in logical points; tools convert to screenshot pixels at the edge. A driver omits what it cannot do. */
export interface Device {
  readonly id: string;
  readonly platform: Platform;
  readonly name: string;
  /** The name that a React Native app on this device gives Metro. */
  readonly metroName?: string;
  /** Cached. Pass `fresh` when there is a sign that the device has rotated or folded. */
  display(call: Call, fresh?: boolean): Promise<Display>;
  screenshot(call: Call): Promise<Capture>;
  readonly touch?: {
    tap(at: Point, call: Call): Promise<void>;
    drag(from: Point, to: Point, durationMs: number, call: Call, options?: { stepPoints?: number }): Promise<void>;
  };
  /** Real fingers moving at once. All are lifted when it ends, however it ends. */
  readonly multiTouch?: { perform(strokes: Stroke[], durationMs: number, call: Call): Promise<void> };
  /** Hardware and named keys, such as BACK or ENTER. An unknown name is refused with the known ones. */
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
    /** Deletes characters from the end of the focused field. */
    erase(count: number, call: Call): Promise<void>;
  };
  /** Whether the device's recent log holds this text. */
  hasLogged?(text: string, call: Call): Promise<boolean>;
}

export function need<Name extends 'touch' | 'keyboard' | 'multiTouch' | 'keys' | 'accessibility' | 'nativeLog'>(
  device: Device,
  capability: Name,
): NonNullable<Device[Name]> {
  const found = device[capability];
  if (found) return found;
  throw new ToolError('unsupported', `${device.name} has no ${capability} support.`, {
    hint: 'Use another device; get_apps lists them.',
  });
}
