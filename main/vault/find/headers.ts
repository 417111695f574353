import type { Finding } from '../judge.ts';
import { isCredentialHeader, sensitivityOf } from '../names.ts';
import { isDistinctive, isUuid, looksGenerated, reachOf } from '../values.ts';
import { percentDecoded } from './decode.ts';

const COOKIE = /(?:^|;)\s*([^=;\s]+)="?([^;"]+)/dg;
/** Several Set-Cookie headers arrive joined by commas or line breaks, and an Expires date holds a comma too. */
const SET_COOKIE = /(?:^|\n|,(?=\s*[^=;,\s]+=))\s*([^=;,\s]+)="?([^;,"\n]+)/dg;
const MIN_COOKIE_CHARS = 8;
/** Such a cookie repeats what the app also has in its URLs and data. */
const NAMES_A_THING = /(id|user|name|email|slug|ga)$/i;
const SCHEME = /^[A-Za-z][\w-]{1,20} +(?=\S)/;
/** `Bearer undefined` is the bug that the reader is looking for. */
const NO_CREDENTIAL = /^(|null|undefined|true|false|bearer|\[object Object\]|\$\{?\w+\}?|<[\w -]+>)$|^\[secret:/i;

function findInCookies(header: string, pattern: RegExp): Finding[] {
  return Array.from(header.matchAll(pattern)).flatMap(({ 1: name = '', 2: written = '', indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    const isNamed = (sensitivityOf(name) ?? 'hint') !== 'hint';
    if (written.includes('[secret:') || (!isNamed && written.length < MIN_COOKIE_CHARS)) return [];
    const value = percentDecoded(written);
    // Any cookie may hold the session, but only one that looks like it is masked in other text.
    const isOpaque = isNamed
      ? isDistinctive(written)
      : looksGenerated(written) && !isUuid(value) && !NAMES_A_THING.test(name);
    return { start, end, name, value, reach: isOpaque ? 'anywhere' : 'named' };
  });
}

/** The password in the base64 of a `Basic` header. */
export function basicPassword(encoded: string): string | undefined {
  return /^[ -9;-~]*:([^\p{C}\ufffd]*)$/u.exec(Buffer.from(encoded, 'base64').toString())?.[1];
}

/** The credentials in one header. A scheme such as `Bearer`, and the names of cookies, stay readable. */
export function findInHeader(name: string, header: string): Finding[] {
  const lower = name.toLowerCase();
  if (lower === 'cookie' || lower === 'set-cookie')
    return findInCookies(header, lower === 'cookie' ? COOKIE : SET_COOKIE);
  if (!isCredentialHeader(lower)) return [];
  const start = SCHEME.exec(header)?.[0].length ?? 0;
  const value = header.slice(start).trimEnd();
  if (NO_CREDENTIAL.test(value)) return [];
  const whole: Finding = {
    start,
    end: start + value.length,
    name: lower === 'authorization' ? 'token' : lower,
    value,
    reach: isDistinctive(value) ? 'anywhere' : value.length >= 12 ? reachOf(value) : 'named',
  };
  const password = /^basic /i.test(header) ? basicPassword(value) : undefined;
  return password && isDistinctive(password)
    ? [whole, { ...whole, name: 'password', value: password, reach: reachOf(password) }]
    : [whole];
}
