import type { NetworkApi } from '../../../shared/probe/network.ts';
import { appGlobal } from '../context.ts';
import { headersOf, textBody } from './bodies.ts';

interface SdkRequest {
  id: string | number;
  timestamp: number;
  method: string;
  url: string;
  completed: boolean;
  requestHeaders?: unknown;
  responseHeaders?: unknown;
  status?: number;
  duration?: number;
  requestBody?: unknown;
  responseBody?: unknown;
  error?: string;
  responseURL?: string;
}

interface Sdk {
  getNetworkEntries?(): SdkRequest[];
}

const bodyOf = (body: unknown) => (typeof body === 'string' ? textBody(body) : undefined);

/** The SDK sees nothing after `since` that our own hooks do not. */
export function readSdkRequests(since: number): ReturnType<NetworkApi['readSdkRequests']> {
  const sdk = appGlobal.__EXECBRO__ as Sdk | undefined;
  if (typeof sdk?.getNetworkEntries !== 'function') return null;
  return sdk
    .getNetworkEntries()
    .filter(({ timestamp }) => timestamp < since)
    .map((entry) => ({
      id: String(entry.id),
      startedAt: entry.timestamp,
      method: entry.method.toUpperCase(),
      url: entry.url,
      state: entry.error ? 'failed' : entry.completed ? 'done' : 'pending',
      status: entry.status || undefined,
      durationMs: entry.duration,
      error: entry.error,
      finalUrl: entry.responseURL,
      requestHeaders: headersOf(entry.requestHeaders),
      responseHeaders: headersOf(entry.responseHeaders),
      requestBody: bodyOf(entry.requestBody),
      responseBody: bodyOf(entry.responseBody),
    }));
}
