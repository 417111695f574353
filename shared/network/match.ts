// Runs in the engine and, lowered to ES5, in the app.
import type { MockSpec } from './mock.ts';

export interface RequestLine {
  method: string;
  url: string;
  operation?: string;
}

/** Bounds the work of a regular expression on the app's thread. */
const MAX_MATCHED_CHARS = 2048;
const DEV_PATH =
  /^\/(symbolicate|hot|message|events|logs|status|onchange|reload|inspector|open-stack-frame|open-url|open-debugger|debugger-proxy|assets|_expo|expo-dev-plugins|[^?]*\.(bundle|map))([/?]|$)/;
const REACT_DEVTOOLS = /^ws:\/\/[^/]+:8097\/?$/;

/** The expression in a slash-wrapped pattern. A path with a star for a whole segment is a glob, however it ends. */
export function regexOf(pattern: string): { source: string; flags: string } | undefined {
  const [, source, flags = ''] = /^\/(.+)\/(i?)$/.exec(pattern) ?? [];
  if (!source || /(^|[^\\])\/\*/.test(pattern)) return undefined;
  return flags && !/[\\^$.*+?()[|]/.test(source) && source.includes('/') ? undefined : { source, flags };
}

/** A glob may begin anywhere in the URL, and must reach its end. */
function matchesGlob(pieces: string[], text: string): boolean {
  let at = 0;
  for (const piece of pieces.slice(0, -1)) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.slice(at).endsWith(pieces[pieces.length - 1] ?? '');
}

function matchesUrl(pattern: string, { url, operation }: RequestLine): boolean {
  const regex = regexOf(pattern);
  if (regex) return new RegExp(regex.source, regex.flags).test(url.slice(0, MAX_MATCHED_CHARS));
  const [wanted, text] = [pattern.toLowerCase(), url.toLowerCase()];
  if (!wanted.includes('*')) return text.includes(wanted) || wanted === operation?.toLowerCase();
  return [text, text.split('?')[0] ?? ''].some((form) => matchesGlob(wanted.split('*'), form));
}

export const matches = ({ url, method, operation }: MockSpec, request: RequestLine): boolean =>
  (!method || method === request.method) &&
  (!operation || (request.operation ?? '').toLowerCase().split(',').indexOf(operation.toLowerCase()) >= 0) &&
  (!url || matchesUrl(url, request));

/** Metro's own traffic. A device reaches Metro under another host name, and Expo serves the app's API routes from the same port. */
export function isDevTraffic(url: string, devPorts: string[]): boolean {
  const [, port = '', path = ''] = /^\w+:\/\/[^/]*?(?::(\d+))?(\/.*)$/.exec(url) ?? [];
  return path === '/symbolicate' || REACT_DEVTOOLS.test(url) || (devPorts.indexOf(port) >= 0 && DEV_PATH.test(path));
}
