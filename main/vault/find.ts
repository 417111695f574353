import { sensitivityOf, type Sensitivity } from './names.ts';

/** Where a text comes from, which decides how readily a named value counts as a credential. */
export type Setting = 'request' | 'response' | 'text';

export interface Finding {
  start: number;
  end: number;
  name: string;
  value: string;
  /** False for a value too ordinary to be masked anywhere but here. */
  everywhere: boolean;
  /** A JSON number, whose marker needs quotes. */
  isNumber?: boolean;
}

export const MAX_SECRET_CHARS = 16_384;
const MAX_NAME_CHARS = 60;
const MAX_REREAD_CHARS = 512;

const SHAPES =
  /eyJ(?<!eyJ[\w-]{0,64}eyJ)[\w-]{8,4000}\.[\w-]{2,12000}\.[\w-]{0,2000}|\b[sr]k_(?:live|test)_\w{16,200}|\bsk-[\w-]{32,200}|\bgh[pousr]_\w{30,200}|\bxox[abps]-[\w-]{20,200}|\bAKIA[A-Z\d]{16}\b|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]{40,8000}-----END [A-Z ]{0,20}PRIVATE KEY-----|Bearer [\w.~+/-]{8,8000}=*|:\/\/[^\s/:@"\\]{0,100}:[^\s/@"\\]{1,200}@/g;
/** The end of a name that may be sensitive, and the sign that gives it a value. */
const NAME_END =
  /(?:token|secret|pass(?:word|wd|phrase|code)?|pwd|key|jwt|auth(?:orization)?|credentials?|cookie|session|sess(?:ion)?[_-]?id|sid|sig(?:nature)?|[cx]srf|pin|otp|cv[vc]|code|verifier|assertion|confirm(?:ation)?)\d?(?:\]|%5D)?(?:\\{0,3}["'])? ?[:=]\s{0,8}/gi;
const VALUE =
  /"((?:[^"\\\n]|\\.){1,16384})"|\\"((?:[^"\\\n]|\\[^"]){1,16384})\\"|'([^'"\\\n]{1,16384})'|([^\s"'&;,<>#\\(){}[\]]{1,16384})/y;
const NOT_A_VALUE =
  /^(null|undefined|true|false|none|nil|nan|bearer|basic|include|omit|same-origin|[*•.…x]+)$|^[[{]|^\$\{|\[secret:/i;

/** Whether masking a value wherever it occurs would spare ordinary text. */
export const isDistinctive = (value: string): boolean =>
  value.length >= 8 &&
  !/\s/.test(value) &&
  (/\d/.test(value) || !/^[A-Za-z][a-z]{0,14}([ _.-]?[A-Za-z][a-z]{1,14}){0,3}$/.test(value) || value.length >= 32);

export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A lone percent sign stands for itself.
    return text;
  }
}

function unescaped(text: string): string {
  try {
    return text.includes('\\') ? (JSON.parse(`"${text}"`) as string) : text;
  } catch {
    // Escaped by rules other than JSON's.
    return text;
  }
}

/** Whether a named value is a credential, and if so whether to mask it everywhere. */
export function judge(
  sensitivity: Sensitivity | undefined,
  value: string,
  setting: Setting,
): { everywhere: boolean } | undefined {
  if (
    !sensitivity ||
    !value ||
    (NOT_A_VALUE.test(value) &&
      !(sensitivity === 'password' && setting === 'request' && /^[[{$](?!secret:)/.test(value)))
  )
    return undefined;
  if (sensitivity === 'weak')
    return setting !== 'text' && value.length >= 16 && /\d/.test(value) && /[a-z]/i.test(value) && isDistinctive(value)
      ? { everywhere: true }
      : undefined;
  if (isDistinctive(value)) return /^https?:\/\//.test(value) && setting === 'text' ? undefined : { everywhere: true };
  if (setting === 'request' && sensitivity === 'password') return { everywhere: value.length >= 6 };
  // A message such as "is too short" or "required" sits under the same names.
  return setting !== 'text' && value.length >= 6 && !/\s|^(required|invalid|missing|expired)$/i.test(value)
    ? { everywhere: value.length >= 12 }
    : undefined;
}

function findShapes(text: string): Finding[] {
  return Array.from(text.matchAll(SHAPES)).flatMap(({ 0: found, index }) => {
    const end = index + found.length;
    if (found.startsWith('://')) {
      const start = index + found.indexOf(':', 1) + 1;
      const value = percentDecoded(text.slice(start, end - 1));
      return NOT_A_VALUE.test(value)
        ? []
        : { start, end: end - 1, name: 'password', value, everywhere: isDistinctive(value) };
    }
    const value = found.replace(/^Bearer /, '');
    const name = value.startsWith('eyJ') ? 'jwt' : value === found ? 'key' : 'token';
    return name === 'token' && !isDistinctive(value)
      ? []
      : { start: end - value.length, end, name, value, everywhere: true };
  });
}

function findNamed(text: string, setting: Setting): Finding[] {
  const findings: Finding[] = [];
  const valuePattern = new RegExp(VALUE);
  let readUpTo = 0;
  const sensitivities = new Map<string, Sensitivity | undefined>();
  for (const { 0: tail, index } of text.matchAll(NAME_END)) {
    if (index < readUpTo) continue;
    let nameStart = index;
    while (nameStart > Math.max(0, index - MAX_NAME_CHARS) && /[\w-]/.test(text.charAt(nameStart - 1))) nameStart--;
    if (text.startsWith('[secret:', index - 1)) continue;
    const name = text.slice(nameStart, index).replace(/^5B/i, '') + (/^[\w-]+/.exec(tail)?.[0] ?? '');
    // Lists repeat a few names many times.
    if (!sensitivities.has(name)) sensitivities.set(name, sensitivityOf(name));
    const sensitivity = sensitivities.get(name);
    if (!sensitivity || (sensitivity === 'weak' && setting === 'text')) continue;
    valuePattern.lastIndex = index + tail.length;
    const [whole, double, nested, single, bare] = valuePattern.exec(text) ?? [];
    if (!whole) continue;
    // Reading a long word again for each name inside it would take quadratic time.
    if (bare && bare.length > MAX_REREAD_CHARS) readUpTo = valuePattern.lastIndex;
    // A header line that is masked already: what stands before the marker is its scheme or a cookie's name.
    if (
      bare &&
      (/cookie: $/i.test(tail) || /^ ?\[secret:/.test(text.slice(valuePattern.lastIndex, valuePattern.lastIndex + 9)))
    )
      continue;
    const isParameter = tail.endsWith('=');
    const isNumber = !isParameter && /":\s*$/.test(tail) && /^\d+$/.test(bare ?? '');
    // Unquoted after a colon it is prose or code, unless it looks generated.
    if (
      bare &&
      !isNumber &&
      (!isParameter || setting === 'text') &&
      !(/\d/.test(bare) && /[a-z]/i.test(bare) && text[valuePattern.lastIndex] !== '(')
    )
      continue;
    if (isNumber && (sensitivity !== 'password' || setting !== 'request')) continue;
    const written = double ?? nested ?? single ?? bare ?? '';
    const decoded = bare
      ? percentDecoded(sensitivity === 'password' ? bare.replaceAll('+', ' ') : bare)
      : unescaped(nested ? unescaped(written) : written);
    const scheme = sensitivity === 'password' ? '' : (/^(Bearer|Basic|Token) /.exec(written)?.[0] ?? '');
    const value = decoded.slice(scheme.length);
    // A bare `key` or `code` is a credential in a URL, and an ordinary field in JSON.
    const verdict = /^(key|code)$/i.test(name) && !isParameter ? undefined : judge(sensitivity, value, setting);
    const start = index + tail.length + (whole.length - written.length) / 2;
    if (verdict)
      findings.push({ start: start + scheme.length, end: start + written.length, name, value, isNumber, ...verdict });
  }
  return findings;
}

/** The credentials that a text gives away by their name or their shape, whether or not it is well-formed JSON, a form or a URL. */
export const findCredentials = (text: string, setting: Setting): Finding[] => [
  ...findNamed(text, setting),
  ...findShapes(text),
];
