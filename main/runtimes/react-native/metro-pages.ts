import { unescape } from 'node:querystring';
import { isRequestFailure } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { requestLocal } from '../../base/http.ts';

/** A debuggable page from Metro's `/json/list`. */
export interface MetroPage {
  id: string;
  title?: string;
  description?: string;
  appId?: string;
  deviceName?: string;
  webSocketDebuggerUrl: string;
  devtoolsFrontendUrl?: string;
  reactNative?: {
    logicalDeviceId?: string;
    capabilities?: { nativePageReloads?: boolean; supportsMultipleDebuggers?: boolean };
  };
}

export interface MetroInfo {
  origin: string;
  projectRoot?: string;
  /** The Origin header with which a debugger last got in. */
  acceptedOrigin?: string;
}

/** Asks whether a Metro answers on a port. Some listen on the IPv6 loopback address only. */
export async function findMetro(port: number, signal: AbortSignal): Promise<MetroInfo | undefined> {
  for (const origin of [`http://127.0.0.1:${port}`, `http://[::1]:${port}`]) {
    const response = await requestLocal(`${origin}/status`, { signal, agent: false }).catch(ignoring(isRequestFailure));
    if (!response?.body.includes('packager-status:running')) continue;
    const root = response.headers['x-react-native-project-root'];
    // A % in a folder's name arrives unescaped, on which decodeURI would throw.
    return { origin, projectRoot: typeof root === 'string' ? unescape(root) : undefined };
  }
  return undefined;
}

/** Up to React Native 0.76 the app id is the description. */
export const appNameOf = (page: MetroPage): string => page.appId ?? page.description ?? page.title ?? 'app';

export const deviceKeyOf = (page: MetroPage): string =>
  page.reactNative?.logicalDeviceId ?? page.id.replace(/-+\d+$/, '');

/** The page that Metro makes up for an app with the debugger from before React Native 0.76. */
export const isLegacyPage = (page: MetroPage): boolean => page.title?.includes('Improved Chrome Reloads') === true;

/** The main runtime of each app. Worklet and worker runtimes cannot reload, which is what tells them apart. */
export async function listAppPages({ origin }: MetroInfo, signal: AbortSignal): Promise<MetroPage[]> {
  const pages = JSON.parse((await requestLocal(`${origin}/json/list`, { signal })).body) as MetroPage[];
  const main = [
    ...pages.filter(isLegacyPage),
    ...pages.filter((page) => page.webSocketDebuggerUrl && page.reactNative?.capabilities?.nativePageReloads === true),
  ];
  // An app can list two such pages, of which the later is the live one.
  return [...new Map(main.map((page) => [`${deviceKeyOf(page)} ${appNameOf(page)}`, page])).values()];
}
