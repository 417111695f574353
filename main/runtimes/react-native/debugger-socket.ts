import { z } from 'zod';
import { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { isRequestFailure } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { requestLocal } from '../../base/http.ts';
import { parseJson } from '../../base/parse-json.ts';
import { CdpError, CdpSocket } from '../js/cdp.ts';
import type { MetroInfo, MetroPage } from './metro-pages.ts';

const MANIFEST_TIMEOUT_MS = 10_000;
const expoManifest = z.object({ launchAsset: z.object({ url: z.url() }) });

/** `REACT_NATIVE_PACKAGER_HOSTNAME` or `EXPO_PACKAGER_PROXY_URL` gives Expo another address, which its manifest tells. */
async function expoOrigin({ origin }: MetroInfo, signal: AbortSignal): Promise<string | undefined> {
  using call = new Call(MANIFEST_TIMEOUT_MS, signal);
  const headers = { 'expo-platform': 'android', accept: 'application/json' };
  const response = await requestLocal(origin, { headers, signal: call.signal }).catch(ignoring(isRequestFailure));
  // React Native's own server answers with a page, and accepts any loopback Origin.
  const { data: manifest } = expoManifest.safeParse(parseJson(response?.body ?? ''));
  return manifest && new URL(manifest.launchAsset.url).origin;
}

/**
 * The Origins that the server may accept, likeliest first; undefined stands for none. The order matters, because Expo
 * refuses only after the app has opened a session, and that displaces another debugger or deletes its breakpoints.
 */
async function originsFor(metro: MetroInfo, page: MetroPage, signal: AbortSignal): Promise<(string | undefined)[]> {
  const { port } = new URL(metro.origin);
  // The link to DevTools leaves the host out when we have reached the server by its own name for itself.
  const isOwnName = /[?&]wss?=%2F/.test(page.devtoolsFrontendUrl ?? '');
  const known = metro.acceptedOrigin ?? (isOwnName ? metro.origin : await expoOrigin(metro, signal));
  const loopback = [`http://127.0.0.1:${port}`, `http://localhost:${port}`];
  return [...new Set([...(known ? [known] : []), ...loopback, undefined])];
}

/** Opens a page's debugger. Some servers refuse by dropping the socket, so only an answer counts. A slow one is waited for. */
export async function openDebugger(metro: MetroInfo, page: MetroPage, signal: AbortSignal): Promise<CdpSocket> {
  const { pathname, search } = new URL(page.webSocketDebuggerUrl);
  const url = `ws://${new URL(metro.origin).host}${pathname}${search}`;
  const origins = await originsFor(metro, page, signal);
  for (const origin of origins) {
    signal.throwIfAborted();
    const socket = new CdpSocket(url, origin, signal);
    // React Native answers this without its JS thread, and then takes us for a supported debugger. A refusal is an answer too.
    const failure = await socket.send('ReactNativeApplication.enable').then(
      () => undefined,
      (error: Error) => (error instanceof CdpError ? undefined : error),
    );
    if (!failure) {
      metro.acceptedOrigin = origin;
      return socket;
    }
    if (!socket.wasRefused) throw failure;
  }
  throw new ToolError(
    'origin_refused',
    `Metro refused the debugger connection with each Origin (${origins.map((origin) => origin ?? 'none').join(', ')})`,
    {
      hint: 'Run Appglass on the machine, WSL distribution or container that runs Metro: Expo lets in only debuggers from its own loopback.',
    },
  );
}
