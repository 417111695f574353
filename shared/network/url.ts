// Runs in the engine and, lowered to ES5, in the app.

/** One character as UTF-8 escapes. */
const ESCAPED =
  /%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}/gi;

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    // It holds a bare percent sign, or bytes that are not UTF-8.
    return undefined;
  }
}

/** Decodes the escapes that are valid, and leaves the rest as they are. */
export const percentDecoded = (text: string): string =>
  decoded(text) ?? text.replace(ESCAPED, (escapes) => decoded(escapes) ?? escapes);

const PARTS = /^([a-z][\w+.-]*:\/\/[^/?#]*)?([^?#]*)(\?[^#]*)?/i;

function withoutDotSegments(path: string): string {
  const kept: string[] = [];
  for (const segment of path.replace(/\/\.\.?$/, '$&/').split('/')) {
    if (segment !== '.' && segment !== '..') kept.push(segment);
    else if (segment === '..' && kept.length > 1) kept.pop();
  }
  return kept.join('/');
}

/** A URL as it is sent: with no user, default port, `..` or fragment. React Native's own `URL` knows none of these rules. */
export function partsOf(url: string): { origin: string; path: string; query: string } {
  const [, start = '', path = '', query = ''] = PARTS.exec(url.trim()) ?? [];
  const origin = start
    .toLowerCase()
    .replace(/\/\/.*@/, '//')
    .replace(/^(http:.*):80$|^(https:.*):443$/, '$1$2');
  return { origin, path: withoutDotSegments(path), query };
}

/** What a relative address takes over from `base`. */
function inheritedBy(location: string, base: string): string {
  const { origin, path } = partsOf(base);
  if (/^[a-z][\w+.-]*:/i.test(location)) return '';
  if (location.startsWith('/')) return location.startsWith('//') ? origin.replace(/\/\/.*/, '') : origin;
  return origin + (/^[?#]/.test(location) ? path : path.replace(/[^/]*$/, '') || '/');
}

/** Where a `Location` header leads from `base`. */
export function resolveUrl(location: string, base: string): string {
  const { origin, path, query } = partsOf(inheritedBy(location, base) + location);
  return origin + (path || '/') + query;
}
