// The ways in which programs write a value after its name. Each reader is given a sensitive name's place in a text.
import type { Syntax } from '../judge.ts';
import { percentDecoded, unescaped, withoutEntities } from './decode.ts';

export interface NameAt {
  text: string;
  name: string;
  start: number;
  end: number;
}

export interface Value {
  start: number;
  end: number;
  value: string;
  syntax: Syntax;
  /** Unquoted in JSON. */
  isNumber?: boolean;
  /** It reads like an expression or the rest of a sentence, even if it is spelt as a known secret is. */
  isCode?: boolean;
}

/** Matches a sticky pattern at one place. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

const QUOTED = /"((?:[^"\\\n]|\\.){1,16384})"|\\"((?:[^"\\\n]|\\[^"]){1,16384})\\"|'([^'\n]{1,16384})'/y;
const UNQUOTED = /[^\s"'`&;,<>#\\(){}[\]]{1,16384}/y;
const SHELL_WORD = /(?:[^\s"'`\\]|\\(?!["nr\n])){1,16384}/y;
export const SIGN =
  /(?:\]|%5D)?(?:\\{0,3}["'])?\]?[ \t]{0,40}(=>|(?::{1,3}|\?)=|:(?![:/])|=(?!=))[ \t]{0,40}(?:\n +(?=["']))?/iy;

function readQuoted(text: string, at: number, syntax: Syntax = 'field'): Value | undefined {
  const [whole, double, nested, single] = matchAt(QUOTED, text, at) ?? [];
  if (!whole) return undefined;
  const written = double ?? nested ?? single ?? '';
  const start = at + (whole.length - written.length) / 2;
  return { start, end: start + written.length, value: unescaped(nested ? unescaped(written) : written), syntax };
}

function readWord(pattern: RegExp, text: string, start: number, syntax: Syntax): Value | undefined {
  const value = matchAt(pattern, text, start)?.[0];
  return value ? { start, end: start + value.length, value, syntax } : undefined;
}

/** An unquoted word, which is code if a call, a member or a type is written so. */
function readLoose(text: string, at: number): Value | undefined {
  const word = readWord(UNQUOTED, text, at, 'loose');
  if (!word) return undefined;
  const next = text.slice(word.end, word.end + 2);
  if (/^[([<]/.test(next) || /^[A-Za-z_$][\w$]{0,24}(\??\.[A-Za-z_$][a-zA-Z_$]{0,24}\d?)+$/.test(word.value))
    return undefined;
  const value = word.value.replace(/(?<=[^.])\.$/, '');
  return { ...word, value, end: at + value.length, isCode: /^\D+$/.test(value) && /^([,;)}]| \S)/.test(next) };
}

/** `name: value` and `name=value`, in JSON, YAML, source code, URLs, forms and environments. */
export function readAssignment({ text, name, start, end }: NameAt): Value | undefined {
  const [sign, operator] = matchAt(SIGN, text, end) ?? [];
  if (!sign) return undefined;
  const at = end + sign.length;
  const isTight = operator === '=' && !/\s/.test(sign);
  const isConstant = /^[A-Z][A-Z\d_]+$/.test(name) && !/["']/.test(sign);
  const isVariable = name.startsWith('-') || (isConstant && (isTight || (operator === ':' && name.includes('_'))));
  const quoted = readQuoted(text, at, isVariable && isTight ? 'variable' : 'field');
  if (quoted) return quoted;
  if (isVariable && isTight && !/[?&]/.test(text.charAt(start - 1))) return readWord(SHELL_WORD, text, at, 'variable');
  const word = readWord(UNQUOTED, text, at, 'parameter');
  if (!word) return undefined;
  if (sign.includes('"') && operator === ':' && /^\d+$/.test(word.value))
    return { ...word, syntax: 'field', isNumber: true };
  const isParameter = isTight && (start === 0 || /[?&#;['"]/.test(text.charAt(start - 1)) || text[word.end] === '&');
  if (isParameter || /^(\]|%5D)=/i.test(sign))
    return { ...word, value: percentDecoded(/pass|pw/i.test(name) ? word.value.replaceAll('+', ' ') : word.value) };
  const loose = readLoose(text, at);
  // A whole word after a bare equals sign is a setting, as in a properties file or a log line.
  const isSetting = loose && (isTight || isVariable) && /^(\s|$)/.test(text.charAt(loose.end));
  return isSetting && loose.value !== name ? { ...loose, syntax: 'variable', isCode: false } : loose;
}

const ENCODED_SIGN = /%(25)?3D|%22%3A(?:%20|\+)?%22/iy;
const ENCODED_VALUE = /(?:[\w.~*!-]|%(?!(?:25)?2[236])[\dA-F]{2}){1,16384}/iy;

/** A parameter of a URL that is itself a parameter, as in `next=%2Fcb%3Ftoken%3D…`. */
export function readEncoded({ text, end }: NameAt): Value | undefined {
  const sign = matchAt(ENCODED_SIGN, text, end)?.[0];
  const word = sign ? readWord(ENCODED_VALUE, text, end + sign.length, 'parameter') : undefined;
  return word && { ...word, value: percentDecoded(percentDecoded(word.value)) };
}

const OPENS_TAG = /(?<=<(?:[\w.-]{1,30}:)?)/y;
const ELEMENT_TEXT = /(?:\s[^<>]{0,400})?(?<!\/)>\s{0,40}(?:<!\[CDATA\[([^]{1,4000}?)\]\]>|([^<\s][^<]{0,16384}))/dy;
const IS_ATTRIBUTE = /(?<=(?:name|key|id)=\\?["'](?:[\w.]{0,100}\.|\w{1,30}\[)?)/y;
const ATTRIBUTE_VALUE =
  /\]?\\?["'](?:[^<>]{0,200}?(?:value|content)=\\?["']([^"'\\<>]{1,16384})|[^<>\n]{0,200}(?<!\/)>([^<\s][^<]{0,16384})<\/string|\r?\n\r?\n([^\r\n]{1,16384}))/dy;
const PLIST_VALUE = /<\/key>\s{0,40}<string>([^<]{1,16384})/dy;

/** XML elements, elements named by an attribute (preferences, manifests, form inputs), property lists, and form parts. */
export function readMarkup({ text, start, end }: NameAt): Value | undefined {
  const pattern = matchAt(OPENS_TAG, text, start)
    ? ELEMENT_TEXT
    : matchAt(IS_ATTRIBUTE, text, start)
      ? ATTRIBUTE_VALUE
      : PLIST_VALUE;
  const match = matchAt(pattern, text, end);
  const [from, to] = match?.indices?.slice(1).find(Boolean) ?? [];
  if (from === undefined) return undefined;
  const written = text.slice(from, to).trimEnd();
  // Text inside an element must end at its closing tag, or this is a type such as Promise<Token>.
  if (pattern === ELEMENT_TEXT && !/^(<\/|\]\]>)/.test(text.slice(to, (to ?? 0) + 3))) return undefined;
  return { start: from, end: from + written.length, value: withoutEntities(written), syntax: 'field' };
}

const VALUE_FIELD = /\\?["'],\s{0,40}(?:\\?["'])?value(?:\\?["'])?\s?:\s?/y;
const NEXT_ITEM = /\\?["'],\s{0,40}/y;
const OPENS_PAIR = /(?<=\[\s{0,40}\\?["']@?)/y;

/** `{name: "password", value: …}`, `["token", …]` and `["--token", …]`. */
export function readPair({ text, name, start, end }: NameAt): Value | undefined {
  const field = matchAt(VALUE_FIELD, text, end)?.[0];
  if (field) return readQuoted(text, end + field.length);
  const comma = matchAt(NEXT_ITEM, text, end)?.[0];
  const item = comma ? readQuoted(text, end + comma.length, name.startsWith('-') ? 'variable' : 'loose') : undefined;
  if (!item || name.startsWith('-')) return item?.value.startsWith('-') ? undefined : item;
  return matchAt(OPENS_PAIR, text, start) && /^\\?["']\s*\]/.test(text.slice(item.end, item.end + 40))
    ? item
    : undefined;
}

const SPACES = / {1,40}(?:(?:is|was|->) )?/y;

/** `--token VALUE` on a command line, and `console.log('token', value)`. */
export function readNextWord({ text, name, start, end }: NameAt): Value | undefined {
  const gap = matchAt(SPACES, text, end)?.[0];
  if (!gap) return undefined;
  const at = end + gap.length;
  if (!name.startsWith('-')) return text[start - 1] === '#' ? undefined : readLoose(text, at);
  const word = readQuoted(text, at, 'variable') ?? readWord(SHELL_WORD, text, at, 'variable');
  // A program's help has a capital word, a bracket or a gap and a description here.
  return gap === ' ' && word && !/^[-[<|]|^[A-Z_]+$|^(string|value|and|or|to|option|flag)$/.test(word.value)
    ? word
    : undefined;
}
