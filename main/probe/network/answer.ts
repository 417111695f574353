// A mock's answer, and what a network stack would do with the same answer from a server.
import { isRedirect } from '../../../shared/network/content.ts';
import { partsOf, resolveUrl } from '../../../shared/network/url.ts';
import type { ArmedRule } from '../../../shared/probe/network.ts';
import { quietly } from '../quietly.ts';
import { sizeOf } from './bodies.ts';
import type { Outgoing } from './exchange.ts';

/** A response that a mock made or changed. The body is the real one's own value where the mock left it alone. */
export interface Answer {
  status: number;
  statusText: string;
  headers: Record<string, string>;
  body: string | Blob | ArrayBuffer;
}

/** The limit of browsers and of OkHttp. */
export const MAX_REDIRECTS = 20;
/** The other headers may hold a credential, and a mock must not take one to another origin. */
const HARMLESS_HEADER = /^(accept|accept-language|content-language|content-type|range|user-agent)$/;

export const isBodiless = (method: string, status: number): boolean =>
  method === 'HEAD' || [204, 205, 304].indexOf(status) >= 0;

export const withBody = (answer: Answer, body: string): Answer => ({
  ...answer,
  body,
  headers: { ...answer.headers, 'content-length': String(sizeOf(body)) },
});

export function answerOf({ spec: { status = 200, headers, body = '' }, statusText }: ArmedRule): Answer {
  const type = /^\s*[[{]/.test(body) ? 'application/json' : 'text/plain';
  return withBody({ status, statusText, body, headers: { 'content-type': type, ...headers } }, body);
}

/** Only a page's own cookies can be stored from JavaScript. False for any other. */
function storeCookie(cookie: string, url: string): boolean {
  if (typeof document === 'undefined' || new URL(url).hostname !== location.hostname) return false;
  const folder = partsOf(url).path.replace(/\/[^/]*$/, '') || '/';
  document.cookie =
    cookie.replace(/;\s*httponly\s*(?=;|$)/i, '') + (/;\s*path=/i.test(cookie) ? '' : `; path=${folder}`);
  return true;
}

/** Stores the cookies that a mock sets. Returns a note if that cannot be done. */
export function storeCookies(header: string, url: string): string | undefined {
  // Cookies are joined by commas, and an Expires date holds one too.
  const cookies = header.split(/,(?=\s*[^=;,\s]+=)/);
  const areStored = cookies.every((cookie) => quietly(() => storeCookie(cookie, url)));
  return areStored ? undefined : "its cookie is not stored, because JavaScript cannot reach the app's cookie store";
}

/** What the app is shown of an answer. Some carry no body whatever the server wrote, and a browser hides cookies. */
export function asReceived(answer: Answer, method: string): Answer {
  const headers = { ...answer.headers };
  if (typeof document !== 'undefined') delete headers['set-cookie'];
  if (!isBodiless(method, answer.status)) return { ...answer, headers };
  if (isBodiless('GET', answer.status)) delete headers['content-length'];
  return { ...answer, headers, body: '' };
}

/** The request that a redirect asks for. Undefined for any other answer. */
export function redirectOf({ status, headers: { location } }: Answer, request: Outgoing): Outgoing | undefined {
  if (!isRedirect(status) || location === undefined) return undefined;
  const url = resolveUrl(location, request.url);
  const leaves = partsOf(url).origin !== partsOf(request.url).origin;
  // A browser keeps PUT and DELETE through 301 and 302. OkHttp does not.
  const keepsMethod = status >= 307 || (status < 303 && request.method !== 'POST' && typeof document !== 'undefined');
  const becomesGet = !keepsMethod && request.method !== 'HEAD';
  const headers: Record<string, string> = {};
  for (const name of Object.keys(request.headers))
    if (!(leaves && !HARMLESS_HEADER.test(name)) && !(becomesGet && name.startsWith('content-')))
      headers[name] = request.headers[name] ?? '';
  return becomesGet ? { url, headers, method: 'GET' } : { url, headers, method: request.method, body: request.body };
}
