import type { Insets, Rect, Size } from '../../../shared/geometry.ts';
import { ToolError } from '../../base/errors.ts';
import type { Display, SystemUi } from '../device.ts';

export interface AndroidDisplay extends Display {
  /** Quarter turns from the natural orientation. */
  rotation: number;
  /** The touch panel, which neither rotation nor a size override changes. */
  panelPx: Size;
}

const BASE_DPI = 160;

export const turned = ({ width, height }: Size, quarterTurns: number): Size =>
  quarterTurns % 2 ? { width: height, height: width } : { width, height };

/** `[left,top][right,bottom]` in pixels, as a rectangle in points. */
export function parseBounds(bounds: string, pixelsPerPoint: number): Rect {
  const [x = 0, y = 0, right = 0, bottom = 0] = (bounds.match(/-?\d+/g) ?? []).map((px) => Number(px) / pixelsPerPoint);
  return { x, y, width: right - x, height: bottom - y };
}

/** For hours after any app has stopped responding, the dump opens with a copy of the displays as they were then. */
const livePart = (dump: string) => dump.slice(Math.max(0, dump.lastIndexOf('WINDOW MANAGER DISPLAY CONTENTS')));

/** A window dump repeats its keys for each display, and input goes to display 0. */
function ofDefaultDisplay(dump: string): string {
  const live = livePart(dump);
  const parts = live.split(/^(?= *Display: mDisplayId=|WINDOW MANAGER )/m);
  return parts.find((part) => /^ *Display: mDisplayId=0\b/.test(part)) ?? live;
}

/** Reads `wm size`, `wm density` and `dumpsys window displays`. `wm` prints any override last, and it wins. */
export function parseDisplay(output: string): AndroidDisplay {
  const sizes = [...output.matchAll(/^(?:Physical|Override) size: (\d+)x(\d+)/gm)].map(([, width, height]) => ({
    width: Number(width),
    height: Number(height),
  }));
  const [, dpi] = [...output.matchAll(/^(?:Physical|Override) density: (\d+)/gm)].at(-1) ?? [];
  const [panelPx, natural = panelPx] = sizes;
  if (!panelPx || !natural || !dpi)
    throw new ToolError('device_error', 'The device did not report its display size.', {
      hint: 'Wait until it has finished booting.',
    });
  const dump = ofDefaultDisplay(output);
  const [, currentWidth = natural.width] = /\bcur=(\d+)x\d+/.exec(dump) ?? [];
  const [, turns, degrees] = /\bm(?:Current)?Rotation=(?:([0-3])\b|ROTATION_(\d+))/.exec(dump) ?? [];
  const rotation = degrees ? Number(degrees) / 90 : Number(turns ?? Number(currentWidth) !== natural.width);
  return { sizePx: turned(natural, rotation), pixelsPerPoint: Number(dpi) / BASE_DPI, rotation, panelPx };
}

/** The id that `screencap -d` takes for the panel that is lit, from `dumpsys display`. */
export function parseActiveDisplayId(dump: string): string | undefined {
  const viewport = /DisplayViewport\{[^}]*isActive=true, displayId=0, uniqueId='local:(\d+)'/.exec(dump);
  return (viewport ?? /DisplayDeviceInfo\{.*uniqueId="local:(\d+)".*\bstate ON\b/.exec(dump))?.[1];
}

function parseForeground(dump: string): string | undefined {
  const [, title] = [...dump.matchAll(/mCurrentFocus=Window\{\S+ u\d+ ([^}]+)\}/g)].at(-1) ?? [];
  const [, app] = [...dump.matchAll(/mFocusedApp=.*ActivityRecord\{\S+ u\d+ ([\w.]+)\//g)].at(-1) ?? [];
  if (/^(NotificationShade|StatusBar)$/.test(title ?? '')) return 'com.android.systemui';
  if (/^Application (Error|Not Responding)/.test(title ?? '')) return 'android';
  // A popup's title names no package.
  return /^([\w.]+)\//.exec(title ?? '')?.[1] ?? app;
}

function insetsOf(bars: Rect[], { width, height }: Size): Insets {
  const insets = { top: 0, right: 0, bottom: 0, left: 0 };
  for (const bar of bars) {
    const across = bar.width >= bar.height;
    if (across && bar.y < height / 2) insets.top = Math.max(insets.top, bar.y + bar.height);
    else if (across) insets.bottom = Math.max(insets.bottom, height - bar.y);
    else if (bar.x < width / 2) insets.left = Math.max(insets.left, bar.x + bar.width);
    else insets.right = Math.max(insets.right, width - bar.x);
  }
  return insets;
}

/** Reads `dumpsys window`. API 30 to 33 write ITYPE_STATUS_BAR where later versions write statusBars. */
export function parseSystemUi(dump: string, { sizePx, pixelsPerPoint }: Display): SystemUi {
  const display = ofDefaultDisplay(dump);
  const sources = [
    ...display.matchAll(/InsetsSource .*?\b(?:type|mType)=(\w+) (?:frame|mFrame)=(\S+).*? (?:visible|mVisible)=true/g),
  ]
    .map(([, type = '', frame = '']) => ({ type, frame: parseBounds(frame, pixelsPerPoint) }))
    .filter(({ frame }) => frame.width > 0 && frame.height > 0);
  const framesOf = (types: RegExp) => sources.filter(({ type }) => types.test(type)).map(({ frame }) => frame);
  const bars = framesOf(/status_?bar|navigation_?bar|gestures/i);
  const size = { width: sizePx.width / pixelsPerPoint, height: sizePx.height / pixelsPerPoint };
  return {
    // Before Android 10 the focus is listed with the windows.
    foreground: parseForeground(display) ?? parseForeground(livePart(dump)),
    insets: bars.length ? insetsOf(bars, size) : undefined,
    keyboard: framesOf(/^(ITYPE_)?ime$/i)[0],
  };
}
