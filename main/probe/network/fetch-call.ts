import { peek } from '../peek.ts';
import { headersOf } from './bodies.ts';
import type { Outgoing } from './exchange.ts';

/** One call of `fetch`: what it asks for, and the arguments that send it. */
export interface FetchCall extends Outgoing {
  args: unknown[];
  signal?: AbortSignal | null;
  /** A browser's Request gives its body only later. */
  laterBody?: Promise<string>;
}

export const absolute = (url: string): string =>
  typeof document === 'undefined' ? url : new URL(url, document.baseURI).href;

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
  return { ...outgoing, signal, args: [request], laterBody: readLater(request, outgoing) };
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
  return { ...outgoing, args, signal: field('signal'), laterBody: request && readLater(request, outgoing) };
}
