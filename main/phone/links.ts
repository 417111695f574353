import type { ExpoManifest } from './run/protocol.ts';

/** Only an Expo manifest says which schemes are the app's; without one, any scheme is, but those of a phone's other apps. */
export function isOwnLink(url: string, packageName: string, manifest?: ExpoManifest): boolean {
  const scheme = /^([a-z][\w+.-]*):/i.exec(url)?.[1];
  if (!scheme) return false;
  if (manifest) return [manifest.extra.expoClient?.scheme, packageName, 'exp'].flat().includes(scheme);
  return !/^(https?|mailto|tel|sms|geo|market|package)$/.test(scheme);
}
