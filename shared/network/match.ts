// Runs in the engine and, lowered to ES5, in the app.
import type { MockSpec } from './mock.ts';
import { partsOf, percentDecoded } from './url.ts';

export interface RequestLine {
  method: string;
  url: string;
  /** The names of its GraphQL operations, joined by commas. */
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

/** A glob may begin anywhere in the text, and must reach its end. */
function matchesGlob(pieces: string[], text: string): boolean {
  let at = 0;
  for (const piece of pieces.slice(0, -1)) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.slice(at).endsWith(pieces[pieces.length - 1] ?? '');
}

/** Text as a person would write it. An accented letter can be one character or two. */
const decoded = (text: string) => (/[^ -$&-~]/.test(text) ? percentDecoded(text).normalize() : text);
const withSpaces = (query: string) => query.replace(/\+/g, ' ');

/**
 * The ways to write a URL: as the app did, and decoded. With `keepsSlashes`, those in the query stay escaped, so that
 * the path `/orders` is not found in `?next=%2Forders`.
 */
function spellingsOf(url: string, keepsSlashes: boolean): string[] {
  const { origin, path, query } = partsOf(url);
  const escaped = keepsSlashes ? query.replace(/%2f/gi, (slash) => `%25${slash.slice(1)}`) : query;
  const all = [url].concat([escaped, withSpaces(escaped)].map((form) => origin + decoded(path + form)));
  return all.filter((spelling, at) => all.indexOf(spelling) === at);
}

/** The order of a query's parameters means nothing. A glob must name them all. */
function matchesParameters(pattern: string, url: string): boolean {
  const { origin, path, query } = partsOf(url);
  const at = pattern.indexOf('?');
  const pairsOf = (text: string) => text.split('&').map((pair) => decoded(withSpaces(pair)).toLowerCase());
  const [wanted, given] = [pairsOf(pattern.slice(at + 1)), pairsOf(query.slice(1))];
  return (
    at >= 0 &&
    (!pattern.includes('*') || wanted.length === given.length) &&
    wanted.every((pair) => given.indexOf(pair) >= 0) &&
    matchesGlob(piecesOf(pattern.slice(0, at)), (origin + decoded(path)).toLowerCase())
  );
}

const piecesOf = (pattern: string) => pattern.split('*').map((piece) => decoded(piece).toLowerCase());

function matchesUrl(given: string, url: string): boolean {
  const regex = regexOf(given);
  if (regex) {
    const expression = new RegExp(regex.source, regex.flags);
    return spellingsOf(url, true).some((text) => expression.test(text.slice(0, MAX_MATCHED_CHARS)));
  }
  const pattern = given.replace(/^(http:\/\/[^/]*):80(?=\/|$)|^(https:\/\/[^/]*):443(?=\/|$)/i, '$1$2');
  const texts = spellingsOf(url, /^(\*?\/|\w+:\/\/)[^?=]*$/.test(pattern)).map((text) => text.toLowerCase());
  const fits = (pieces: string[]) =>
    pieces.length === 1
      ? texts.some((text) => text.includes(pieces[0] ?? ''))
      : texts.some((text) => matchesGlob(pieces, text) || matchesGlob(pieces, text.split('?')[0] ?? ''));
  return fits(given.toLowerCase().split('*')) || fits(piecesOf(pattern)) || matchesParameters(pattern, url);
}

const hasOperation = (name: string, { operation = '' }: RequestLine) =>
  operation.toLowerCase().split(',').indexOf(name.toLowerCase()) >= 0;

export const matches = ({ url, method, operation }: MockSpec, request: RequestLine): boolean =>
  (!method || method === request.method) &&
  (!operation || hasOperation(operation, request)) &&
  (!url || hasOperation(url, request) || matchesUrl(url, request.url));

/** Metro's own traffic. A device reaches Metro under another host name, and Expo serves the app's API routes from the same port. */
export function isDevTraffic(url: string, devPorts: string[]): boolean {
  const [, port = '', path = ''] = /^\w+:\/\/[^/]*?(?::(\d+))?(\/.*)$/.exec(url) ?? [];
  return path === '/symbolicate' || REACT_DEVTOOLS.test(url) || (devPorts.indexOf(port) >= 0 && DEV_PATH.test(path));
}
