import { peek } from '../peek.ts';
import { headersOf } from './bodies.ts';
import type { Outgoing } from './exchange.ts';

/** One call of `fetch`: what it asks for, and the arguments that send it. */
export interface FetchCall extends Outgoing {
  args: unknown[];
  signal?: AbortSignal | null;
  /** Its options, for a request that is made in its place. */
  settings: RequestInit;
  /** A browser's Request gives its body only later. */
  laterBody?: Promise<string>;
}

export const absolute = (url: string): string =>
  typeof document === 'undefined' ? url : new URL(url, document.baseURI).href;

const SETTINGS = ['cache', 'credentials', 'keepalive', 'mode', 'redirect', 'referrerPolicy', 'signal'] as const;

function settingsOf(read: (name: keyof Request) => unknown): RequestInit {
  const settings: Record<string, unknown> = {};
  for (const name of SETTINGS) settings[name] = read(name) ?? undefined;
  return settings;
}

/** The call of another request with the same options. */
export function withRequest({ settings, signal }: FetchCall, { method, url, headers, body }: Outgoing): FetchCall {
  return { method, url, headers, body, settings, signal, args: [url, { ...settings, method, headers, body }] };
}

/** The body of a browser's Request that was never sent, as the bytes that its headers describe. */
export function bodyToResend({ args: [input], body }: FetchCall): Promise<Blob> | undefined {
  const isUnread = typeof body !== 'string' && input instanceof Request && input.body && !input.bodyUsed;
  return isUnread ? input.blob() : undefined;
}

/** Multipart bodies are left to the debugger's own record. */
function readLater(request: Request, { headers, body }: Outgoing): Promise<string> | undefined {
  const isText = /json|graphql|urlencoded|^text/.test(headers['content-type'] ?? '');
  return body === undefined && isText && request.body && !request.bodyUsed ? request.clone().text() : undefined;
}

/**
 * For the browser's own `fetch`, whose first step is to make a Request of its arguments. Taking that step for it reads
 * each argument once, at the moment of the call. It throws for the arguments that `fetch` rejects.
 */
export function readBrowserCall(RealRequest: typeof Request, args: unknown[]): FetchCall {
  const request = new RealRequest(...(args as [RequestInfo, RequestInit?]));
  const { method, url, signal } = request;
  const outgoing = { method, url, headers: headersOf(request.headers), body: peek(args[1], 'body') ?? undefined };
  const settings = settingsOf((name) => request[name]);
  return { ...outgoing, signal, settings, args: [request], laterBody: readLater(request, outgoing) };
}

/** For any other `fetch`, which gets the app's very arguments. Undefined when reading them would run the app's code. */
export function readCall(args: unknown[]): FetchCall | undefined {
  const [input, init] = args;
  const request = typeof Request === 'function' && input instanceof Request ? input : undefined;
  const field = <Name extends keyof Request>(name: Name) =>
    (peek(init, name) ?? (request ? request[name] : peek(input, name))) as Request[Name] | undefined;
  const isUrl = typeof URL === 'function' && input instanceof URL;
  const url = typeof input === 'string' ? input : isUrl ? input.href : (request?.url ?? peek(input, 'url'));
  if (typeof url !== 'string') return undefined;
  const outgoing = {
    method: (field('method') ?? 'GET').toUpperCase(),
    url: absolute(url),
    headers: headersOf(field('headers')),
    body: peek(init, 'body') ?? peek(input, '_bodyInit'),
  };
  return {
    ...outgoing,
    args,
    signal: field('signal'),
    settings: settingsOf(field),
    laterBody: request && readLater(request, outgoing),
  };
}
