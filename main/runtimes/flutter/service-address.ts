import type { Call } from '../../base/call.ts';
import { isRequestFailure } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { requestLocal } from '../../base/http.ts';

const PROBE_TIMEOUT_MS = 2000;
const TOKEN_PATH = /^\/[\w-]+=(?=\/|$)/;
const ANY_INTERFACE: Record<string, string> = { '0.0.0.0': '127.0.0.1', '[::]': '[::1]' };

export interface ServiceAddress {
  wsUrl: string;
  httpUrl: string;
  /** Without the token, which lets its holder run code. */
  origin: string;
  isLocal: boolean;
}

/** The service behind any form of its address: HTTP, WebSocket or a DevTools link. */
export function serviceAddress(text: string): ServiceAddress | undefined {
  if (!URL.canParse(text)) return undefined;
  const url = new URL(text);
  const linked = url.searchParams.get('uri') ?? new URLSearchParams(url.hash.split('?')[1]).get('uri');
  if (linked) return serviceAddress(linked);
  if (!/^(http|ws)s?:$/.test(url.protocol)) return undefined;
  url.hostname = ANY_INTERFACE[url.hostname] ?? url.hostname;
  const origin = url.origin.replace(/^ws/, 'http');
  const httpUrl = `${origin}${TOKEN_PATH.exec(url.pathname)?.[0] ?? url.pathname.replace(/\/(ws\/?)?$/, '')}/`;
  return {
    httpUrl,
    wsUrl: `${httpUrl.replace(/^http/, 'ws')}ws`,
    origin,
    isLocal: /^(127(\.\d+){3}|localhost|\[::1\])$/.test(url.hostname),
  };
}

/** Tells a VM service from a web page. One that runs without a token looks like any local server, so it is asked. */
export async function isServiceUrl(url: URL, { httpUrl, isLocal }: ServiceAddress, call: Call): Promise<boolean> {
  const { pathname } = new URL(httpUrl);
  if (url.protocol.startsWith('ws') || (TOKEN_PATH.test(pathname) && pathname.endsWith('=/'))) return true;
  if (!isLocal || pathname !== '/') return false;
  using step = call.step(PROBE_TIMEOUT_MS);
  const answer = await requestLocal(`${httpUrl}getVersion`, { signal: step.signal, agent: false }).catch(
    ignoring(isRequestFailure),
  );
  return /"type": ?"Version"/.test(answer?.body ?? '');
}
