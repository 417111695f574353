// Credentials that stand under a name, in any syntax, whether or not the text is well-formed.
import { judge, type Finding, type Search } from '../judge.ts';
import {
  ADDRESS_PART,
  POSTAL_PIN,
  mayHoldCredential,
  mayOwnCredentials,
  NAME_STEM,
  sensitivityOf,
  type Sensitivity,
} from '../names.ts';
import { looksGenerated } from '../values.ts';
import { findInHeader } from './headers.ts';
import { matchAt, readAssignment, readEncoded, readMarkup, readNextWord, readPair, SIGN } from './readers.ts';
import type { NameAt, Value } from './readers.ts';

const MAX_NAME_CHARS = 60;
/** Reading a long value again for each name inside it would take quadratic time. */
const MAX_REREAD_CHARS = 512;
const MAX_NESTED_CHARS = 12_000;
const CONTEXT_CHARS = 200;

const STEM = new RegExp(NAME_STEM.source, 'gi');
const REST_OF_NAME = /[\wñ-]{0,60}/y;
const NAME_CHARACTER = /[\w-]/;
const HEADER_NAME = /^((proxy-)?authorization|(set-)?cookie)$/i;
/** It ends with its line or with the quotes around it, but may hold quoted values. */
const HEADER_LINE = /(?:="[^\r\n"]{0,4000}"(?=[,;\r\n]|$)|[^\r\n"'`\\]){1,16384}/y;
const COOKIES = /[\w.-]{1,100}=/y;
const CREDENTIALS =
  /(?:Digest|OAuth|AWS4-[\w-]{1,30}|Signature|Hawk) \w{1,40}=|[A-Za-z][\w-]{1,20} (?![a-z]{1,20}(?![\w+/=]))([^\s,;)}"'`\\]{6,16384})/y;
const CONTAINER = /\{([^{}]*)|\[([^[\]{}]*)/y;
const MEMBER = /(?:([\w-]{1,60})\\?["']?\s?:\s?)?\\?["']([^"'\\\s]{8,8000})\\?["'](?!\s?:)/dg;

function nameAround(text: string, stemAt: number, stemEnd: number): NameAt {
  let start = stemAt;
  while (start > stemAt - MAX_NAME_CHARS && start > 0 && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
  // The digits of an escape before the name, such as %3F or \n, are no part of it.
  if (text[start - 1] === '%') start += text.startsWith('25', start) ? 4 : 2;
  else if (text[start - 1] === '\\') start++;
  const end = stemEnd + (matchAt(REST_OF_NAME, text, stemEnd)?.[0].length ?? 0);
  return { text, name: text.slice(start, end), start, end };
}

/** In prose a name has several words, as in "API key" and "exit code". */
const phraseAround = ({ text, name, start }: NameAt): string =>
  text[start - 1] === ' ' && /^(key|code)$/i.test(name)
    ? (/\w+ $/.exec(text.slice(Math.max(0, start - 12), start))?.[0] ?? '') + name
    : name;

const moved = (finding: Finding, by: number): Finding => ({
  ...finding,
  start: finding.start + by,
  end: finding.end + by,
});

interface Result {
  found: Finding[];
  readUpTo: number;
}

/** A header as curl prints or takes it, or as a field of a logged object. */
function findInPrintedHeader({ text, name, end }: NameAt, read: Value | undefined): Result | undefined {
  const sign = HEADER_NAME.test(name) ? matchAt(SIGN, text, end)?.[0] : undefined;
  if (!sign) return undefined;
  const isQuoted = read?.syntax === 'field';
  const start = isQuoted ? read.start : end + sign.length;
  const opening = matchAt(/cookie$/i.test(name) ? COOKIES : CREDENTIALS, text, start);
  if (!opening) return undefined;
  // After a plain scheme comes one word, and maybe other text. Cookies and parameters fill the line.
  const header =
    opening[0].endsWith('=') && !opening[1]
      ? isQuoted
        ? text.slice(start, read.end)
        : (matchAt(HEADER_LINE, text, start)?.[0] ?? '')
      : opening[0];
  return { found: findInHeader(name, header).map((found) => moved(found, start)), readUpTo: start + header.length };
}

/** The members of an object or a list under a sensitive name, such as `token: {access: "…"}`. */
function findInContainer({ text, name, end }: NameAt): Finding[] {
  const sign = matchAt(SIGN, text, end)?.[0];
  const from = end + (sign?.length ?? 0) + Number(text[end] === ' ' && !sign);
  if (text[from] !== '{' && text[from] !== '[') return [];
  const [, object, list] = matchAt(CONTAINER, text.slice(from, from + MAX_NESTED_CHARS), 0) ?? [];
  return Array.from((object ?? list ?? '').matchAll(MEMBER)).flatMap(({ 1: field, 2: value = '', indices }) => {
    const start = from + 1 + (indices?.[2]?.[0] ?? 0);
    return isNestedCredential(name, field, value)
      ? { start, end: start + value.length, name, value, reach: 'anywhere' }
      : [];
  });
}

/** Whether a member of something named like a credential is the credential. The item of a list has no field. */
export function isNestedCredential(owner: string, field: string | undefined, value: string): boolean {
  if (value.includes('[secret:')) return false;
  if (field === undefined || /^(value|raw|plain|key|access|refresh)$/.test(field))
    return (
      judge({ name: owner, value, syntax: 'loose' }, { setting: 'text', isKnown: () => false }, 'token') !== undefined
    );
  return mayHoldCredential(field) && looksGenerated(value) && !(field === 'id' && value.length <= 36);
}

/** Names that mean something else by their neighbours: the key of a row in a list, and India's postal PIN code. */
function isExplainedByContext({ text, name, start }: NameAt, { syntax }: Value): boolean {
  if (name === 'key' && syntax === 'field')
    return /[[,]\s*\{[^{}]*$/.test(text.slice(Math.max(0, start - CONTEXT_CHARS), start));
  return (
    POSTAL_PIN.test(name) && ADDRESS_PART.test(text.slice(Math.max(0, start - CONTEXT_CHARS), start + CONTEXT_CHARS))
  );
}

function judgeRead(at: NameAt, read: Value, search: Search, sensitivity: Sensitivity): Finding[] {
  const { name } = at;
  const scheme = sensitivity === 'token' ? (/^(Bearer|Basic|Token) /.exec(read.value)?.[0] ?? '') : '';
  const value = read.value.slice(scheme.length);
  if (read.isNumber && sensitivity !== 'pin' && sensitivity !== 'password' && !search.isKnown(value)) return [];
  const within = read.isCode ? { ...search, isKnown: () => false } : search;
  const reach = judge({ name, value, syntax: read.syntax }, within, sensitivity);
  if (!reach || isExplainedByContext(at, read)) return [];
  return [{ start: read.start + scheme.length, end: read.end, name, value, reach, isNumber: read.isNumber }];
}

function findAfter(at: NameAt, search: Search, sensitivity: Sensitivity): Result {
  const read = readAssignment(at) ?? readEncoded(at) ?? readMarkup(at) ?? readPair(at) ?? readNextWord(at);
  const header = findInPrintedHeader(at, read);
  if (header) return header;
  if (!read) return { found: mayOwnCredentials(sensitivity) ? findInContainer(at) : [], readUpTo: at.end };
  const found = judgeRead(at, read, search, sensitivity);
  // A string that is no credential may be JSON itself, with names of its own.
  return { found, readUpTo: found.length || read.syntax !== 'field' ? read.end : at.end };
}

export function findNamed(text: string, search: Search): Finding[] {
  const findings: Finding[] = [];
  // Lists repeat a few names many times.
  const sensitivities = new Map<string, Sensitivity | undefined>();
  for (let stem = matchAt(STEM, text, 0), next = 0; stem; stem = matchAt(STEM, text, next)) {
    const at = nameAround(text, stem.index, stem.index + stem[0].length);
    next = at.end;
    const phrase = phraseAround(at);
    if (!sensitivities.has(phrase)) sensitivities.set(phrase, sensitivityOf(phrase));
    const sensitivity = sensitivities.get(phrase);
    if (!sensitivity || text.startsWith('[secret:', at.start - 1) || text.endsWith('[secret:', at.start)) continue;
    const { found, readUpTo } = findAfter(at, search, sensitivity);
    for (const finding of found) findings.push(finding);
    if (readUpTo - at.end > MAX_REREAD_CHARS) next = readUpTo;
  }
  return findings;
}
