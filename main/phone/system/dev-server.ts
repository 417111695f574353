import { text } from 'node:stream/consumers';
import { send } from '../net/http.ts';
import type { ExpoManifest } from '../run/protocol.ts';

/** What a dev server says should be launched. */
export interface Launch {
  bundleUrl: string;
  entry: string;
  manifest?: ExpoManifest;
  projectRoot?: string;
}

/** The project's folder, or '' if the server does not say; undefined if no dev server answers. */
export async function askStatus(metro: URL): Promise<string | undefined> {
  try {
    const response = await send(new URL('/status', metro), {});
    if (!(await text(response)).includes('packager-status:running')) return undefined;
    return decodeURI(String(response.headers['x-react-native-project-root'] ?? ''));
  } catch {
    // Nothing listens, or it is not HTTP: either way there is no dev server.
    return undefined;
  }
}

/** Expo answers with a manifest where React Native's own server answers with a page. */
async function askManifest(metro: URL): Promise<ExpoManifest | undefined> {
  const response = await send(new URL('/', metro), {
    headers: { 'expo-platform': 'android', accept: 'application/expo+json,application/json' },
  });
  const body = await text(response);
  if (!response.headers['content-type']?.includes('json')) return undefined;
  const manifest = JSON.parse(body) as ExpoManifest & { error?: string };
  if (response.statusCode !== 200)
    throw new Error(manifest.error ?? `Expo answered ${response.statusCode} for the manifest.`);
  return manifest;
}

export async function askLaunch(metro: URL, entry: string, packageName: string): Promise<Launch> {
  const projectRoot = await askStatus(metro);
  if (projectRoot === undefined)
    throw new Error(`No dev server answers at ${metro.origin}. Start it; the app then loads by itself.`);
  const manifest = await askManifest(metro);
  if (manifest)
    return { projectRoot, manifest, bundleUrl: manifest.launchAsset.url, entry: manifest.extra.expoGo.mainModuleName };
  const query = new URLSearchParams({
    platform: 'android',
    dev: 'true',
    lazy: 'true',
    minify: 'false',
    app: packageName,
    modulesOnly: 'false',
    runModule: 'true',
    excludeSource: 'true',
    sourcePaths: 'url-server',
  });
  return { projectRoot, entry, bundleUrl: `${metro.origin}/${entry}.bundle?${query.toString()}` };
}
