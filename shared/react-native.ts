/** The first with React Native DevTools, whose debugger is the one that Appglass speaks to. */
export const OLDEST_SUPPORTED = 'React Native 0.76 (Expo SDK 52)';
const OLDEST_MINOR = 76;

/** Undefined for a version that is not 0.x, such as a nightly build's 1000.0.0 or 0.0.0. */
export function minorOf(version = ''): number | undefined {
  return Number(/^0\.(\d+)\./.exec(version)?.[1]) || undefined;
}

export const isTooOld = (version?: string): boolean => (minorOf(version) ?? OLDEST_MINOR) < OLDEST_MINOR;
