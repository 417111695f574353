// JSON, clocks and timers that stay true in an app that fakes or replaces its own, before or after the probe arrives.
// The linter keeps the rest of the probe from using the bare globals.
import { isNative } from './is-native.ts';
import { Timers } from './timers.ts';

type Fields = Record<string, unknown>;

const { stringify, parse } = JSON;
const hasRealStringify = isNative(stringify, 'stringify');
const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff\ue000-\uffff]/g;

/** A fake `Date` is built on the real one, so the real one is somewhere on the prototype chain of its instances. */
function findRealDate(): DateConstructor {
  let found = (Date as { clock?: { _Date?: DateConstructor } }).clock?._Date ?? Date;
  for (let link: unknown = new found(); link; link = Object.getPrototypeOf(link))
    if (isNative((link as object).constructor, 'Date')) found = (link as object).constructor as DateConstructor;
  return found;
}

export const RealDate = findRealDate();
const { getTime, toISOString } = RealDate.prototype;

/** Milliseconds since 1970, by the device's clock. */
export const now: () => number = isNative(RealDate.now, 'now') ? RealDate.now : () => getTime.call(new RealDate());

function findUptime(): () => number {
  const { nativePerformanceNow } = globalThis as { nativePerformanceNow?: () => number };
  if (nativePerformanceNow) return nativePerformanceNow;
  if (typeof document === 'undefined') return now;
  // Fake timers replace `performance`, and leave the time stamps of events alone.
  const RealEvent = Event;
  return () => new RealEvent('').timeStamp;
}

/** Milliseconds on a clock that never jumps. Only differences mean anything. */
export const uptimeMs = findUptime();

export const timers = new Timers(uptimeMs);

/** `setTimeout` in real time. */
export const setTimer = (task: () => void, delayMs: number): number => timers.set(task, delayMs);
export const clearTimer = (id: number | undefined): void => timers.clear(id);

const quote = (text: string) =>
  `"${text.replace(NEEDS_ESCAPE, (unit) =>
    unit === '"' || unit === '\\' ? `\\${unit}` : `\\u${(0x10000 + unit.charCodeAt(0)).toString(16).slice(1)}`,
  )}"`;

/** Undefined for a value that JSON leaves out. */
function write(value: unknown): string | undefined {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'number') return isFinite(value) ? String(value) : 'null';
  if (typeof value === 'boolean' || value === null) return String(value);
  if (typeof value !== 'object') return undefined;
  if (value instanceof RealDate) return isNaN(getTime.call(value)) ? 'null' : quote(toISOString.call(value));
  const parts: string[] = [];
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) parts.push(write(value[at]) ?? 'null');
    return `[${parts.join(',')}]`;
  }
  for (const key of Object.keys(value)) {
    const text = write((value as Fields)[key]);
    if (text !== undefined) parts.push(`${quote(key)}:${text}`);
  }
  return `{${parts.join(',')}}`;
}

/** JSON of plain data. The engine's own serializer is far faster, and is used unless the app has meddled with it. */
export function toJson(value: unknown): string {
  const isSafe = hasRealStringify && !('toJSON' in Array.prototype) && !(value instanceof RealDate);
  return (isSafe ? (stringify(value) as string | undefined) : write(value)) ?? 'null';
}

export const fromJson = (text: string): unknown => parse(text);
