import type { Size } from './geometry.ts';

/** The virtual phone's named screens, as WIDTHxHEIGHT@DPI. */
export const SCREENS: Record<string, string> = {
  small: '720x1280@320',
  phone: '1080x2400@420',
  large: '1344x2992@480',
  tablet: '1600x2560@320',
};

export const SCREEN_LIMITS = { sidePx: [240, 4096], densityDpi: [120, 640], fontScale: [0.5, 3] } as const;

export const isWithin = (value: number, [least, most]: readonly [number, number]): boolean =>
  value >= least && value <= most;

export function parsePanel(text: string): Size | undefined {
  const [width = 0, height = 0] = /^(\d+)[x×](\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
  return [width, height].every((side) => isWithin(side, SCREEN_LIMITS.sidePx)) ? { width, height } : undefined;
}

/** A name from SCREENS, or WIDTHxHEIGHT@DPI. */
export function parseScreen(text: string): { panelPx: Size; densityDpi: number } | undefined {
  const name = text.replaceAll(/\s/g, '').toLowerCase();
  const [size = '', dpi = '420'] = (Object.hasOwn(SCREENS, name) ? (SCREENS[name] ?? '') : name).split('@');
  const panelPx = parsePanel(size);
  return panelPx && isWithin(Number(dpi), SCREEN_LIMITS.densityDpi) ? { panelPx, densityDpi: Number(dpi) } : undefined;
}

export const SCREEN_HINT = `Use ${Object.keys(SCREENS).join(', ')}, or WIDTHxHEIGHT@DPI with sides of ${SCREEN_LIMITS.sidePx.join(' to ')} px and ${SCREEN_LIMITS.densityDpi.join(' to ')} dpi.`;

/** What `appglass phone` prints before its address, once the app has had its first run. */
export const READY_LINE = 'The virtual phone answers adb at';

export const DEFAULT_PACKAGE = 'dev.appglass.app';

/** The key that tells a virtual phone's discovery file from an emulator's. */
export const DISCOVERY_MARK = 'appglass.phone';

/** A language tag such as `fr-CA` in its canonical form, if it is one. */
export function parseLocale(tag: string): string | undefined {
  try {
    return /^[a-z]{2,3}([-_]|$)/i.test(tag) ? new Intl.Locale(tag.replaceAll('_', '-')).toString() : undefined;
  } catch {
    // Intl throws only for a text that is no tag.
    return undefined;
  }
}
