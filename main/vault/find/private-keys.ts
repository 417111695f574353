// Private keys in PEM, OpenSSH and PGP armour, of which a text may show only the start or only the end.
import type { Finding } from '../judge.ts';
import { MAX_SECRET_CHARS } from '../values.ts';
import { unescaped } from './decode.ts';
import { matchAt } from './readers.ts';

export const PRIVATE_KEY_SIGN = 'PRIVATE KEY';

const BORDER = /-----(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
/** A line break, also as JSON escapes it, and what a diff, a listing or a string literal puts around one. */
const BREAK = String.raw`(?:[\s"'+,>|#*-]|\\{1,2}[rn]){0,60}?(?:\d{1,5}[\t:] {0,8})?`;
const HEADERS = new RegExp(String.raw`(?:${BREAK}[A-Z][\w-]{2,20}: [^\n\\]{1,100}){0,4}`, 'y');
const NEXT_LINE = new RegExp(
  String.raw`${BREAK}([A-Za-z\d+/=]{1,${MAX_SECRET_CHARS}})(?<!\n\+)(?=[\r\n\\"'…-]| *$| +\S{16}| +-| +\n)`,
  'y',
);
const BODY_LINE = /^\s*[A-Za-z\d+/=]{1,80}\s*$/;
const MIN_LINE_CHARS = 16;

function bodyAfter(text: string, border: number): [number, number] | undefined {
  let at = border + (matchAt(HEADERS, text, border)?.[0].length ?? 0);
  let start: number | undefined;
  for (let line = matchAt(NEXT_LINE, text, at); line; line = matchAt(NEXT_LINE, text, at)) {
    const { length } = line[1] ?? '';
    if (start === undefined && length < MIN_LINE_CHARS) break;
    at += line[0].length;
    start ??= at - length;
    // Only the last line is short. PGP's checksum follows it, and is no secret.
    if (length < MIN_LINE_CHARS || line[0].endsWith('=')) break;
  }
  return start === undefined ? undefined : [start, at];
}

function bodyBefore(text: string, from: number, border: number): [number, number] | undefined {
  const lines = text.slice(Math.max(from, border - MAX_SECRET_CHARS), border).split('\n');
  let first = lines.length - 1;
  // The last line and PGP's checksum may be short.
  while (first > 0 && BODY_LINE.test(lines[first - 1] ?? '')) {
    if ((lines[first - 1] ?? '').trim().length < MIN_LINE_CHARS && first < lines.length - 2) break;
    first--;
  }
  const body = lines.slice(first).join('\n');
  return body.trim().length < MIN_LINE_CHARS
    ? undefined
    : [border - body.length, border - body.length + body.trimEnd().length];
}

export function findPrivateKeys(text: string): Finding[] {
  if (!text.includes(PRIVATE_KEY_SIGN)) return [];
  const findings: Finding[] = [];
  let readUpTo = 0;
  for (const { 0: border, 1: side, index } of text.matchAll(BORDER)) {
    const body = side === 'BEGIN' ? bodyAfter(text, index + border.length) : bodyBefore(text, readUpTo, index);
    readUpTo = body?.[1] ?? index + border.length;
    if (!body) continue;
    const [start, end] = body;
    const value = unescaped(text.slice(start, end)).replace(/\s+/g, '\n');
    findings.push({ start, end, name: 'private key', value, reach: 'anywhere' });
  }
  return findings;
}
