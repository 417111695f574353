import { isDistinctive, percentDecoded, type Finding } from './find.ts';
import { isCredentialHeader, sensitivityOf } from './names.ts';

const COOKIE = /(?:^|;)\s*([^=;\s]+)="?([^;"]+)/dg;
/** Several Set-Cookie headers arrive joined by commas or line breaks, and an Expires date holds a comma too. */
const SET_COOKIE = /(?:^|\n|,(?=\s*[^=;,\s]+=))\s*([^=;,\s]+)="?([^;,"\n]+)/dg;
const MIN_COOKIE_CHARS = 8;
const MIN_OPAQUE_COOKIE_CHARS = 16;

function findInCookies(header: string, pattern: RegExp): Finding[] {
  return Array.from(header.matchAll(pattern)).flatMap(({ 1: name = '', 2: value = '', indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    const isNamed = sensitivityOf(name) !== undefined;
    if (value.includes('[secret:') || (!isNamed && value.length < MIN_COOKIE_CHARS)) return [];
    return {
      start,
      end,
      name,
      value: percentDecoded(value),
      everywhere: isDistinctive(value) && (isNamed || value.length >= MIN_OPAQUE_COOKIE_CHARS),
    };
  });
}

/** The credentials in one header. A scheme such as `Bearer`, and the names of cookies, stay readable. */
export function findInHeader(name: string, header: string): Finding[] {
  const lower = name.toLowerCase();
  if (lower === 'cookie' || lower === 'set-cookie')
    return findInCookies(header, lower === 'cookie' ? COOKIE : SET_COOKIE);
  if (!isCredentialHeader(lower)) return [];
  const start = /^[A-Za-z][\w-]{1,20} +(?=\S)/.exec(header)?.[0].length ?? 0;
  const value = header.slice(start).trimEnd();
  // `Bearer undefined` is the bug that the reader is looking for.
  if (/^(|null|undefined|true|false|bearer|\[object Object\]|\[secret:[\w.-]+\])$/i.test(value)) return [];
  const whole = {
    start,
    end: start + value.length,
    name: lower === 'authorization' ? 'token' : lower,
    value,
    everywhere: value.length >= 12 || isDistinctive(value),
  };
  const password = /^basic /i.test(header)
    ? /^[^:]*:(.+)$/.exec(Buffer.from(value, 'base64').toString())?.[1]
    : undefined;
  return password && isDistinctive(password)
    ? [whole, { ...whole, name: 'password', value: password, everywhere: true }]
    : [whole];
}
