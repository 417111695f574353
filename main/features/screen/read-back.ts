import type { Element, Screen } from '../../apps/screen/screen.ts';
import { cut, plural, quote } from '../../base/text.ts';
import { fieldsOf } from './pacing.ts';

export interface Written {
  text: string;
  /** The field's whole text if all went well; absent when what it held before could not be read. */
  expected?: string;
  /** The system's tree shows a password as bullets. */
  masked: boolean;
  /** Its text may not be shown. */
  hidden: boolean;
  /** What the field held before, where nothing showed that erasing it worked. */
  erased?: string;
}

export interface ReadBack {
  evidence: string;
  errorCode?: 'text_differs' | 'text_truncated' | 'app_unresponsive';
}

const MAX_QUOTED_CHARS = 200;
const MAX_AFFIX_CHARS = 12;
/** A country's dialling code, or something that is set apart from the text, as in `EUR ` or `https://`. */
const PREFIX = /^(\+\d{1,3}|.*[^\p{L}\p{N}])?$/u;
/** A unit, or the rest of a pattern. Digits would change a number, unless they are zeros after its point. */
const SUFFIX = /^([.,]0+)?([^\p{L}\p{N}]\P{N}*)?$/u;

const plainPunctuation = (text: string) =>
  text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/—/g, '--').replace(/…/g, '...');
const unspaced = (text: string) => text.replace(/\s/g, '');
const lettersAndDigits = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');

function isSubsequence(part: string, whole: string): boolean {
  let at = 0;
  for (let index = 0; index < whole.length; index++) if (whole[index] === part[at]) at++;
  return at === part.length;
}

/** Whether `got` is `wanted` with only punctuation and spaces added. */
function isMasked(wanted: string, got: string): boolean {
  // "1250" shown as "12.50" is another number.
  const hasNewFraction = /^\d+$/.test(wanted) && /^\D*\d[\d,]*(\.\d+|,\d\d?)\D*$/.test(got);
  return lettersAndDigits(wanted) === lettersAndDigits(got) && isSubsequence(unspaced(wanted), got) && !hasNewFraction;
}

/** The same with something fixed before or after the text, as the `+44 ` of a telephone number. */
function isMaskedWithAffix(wanted: string, got: string, erased = ''): boolean {
  const lengths = Array.from({ length: Math.min(MAX_AFFIX_CHARS, got.length) + 1 }, (_, length) => length);
  if (!wanted) return /^\+\d{1,3}[^\p{L}\p{N}]*$/u.test(got);
  const isRepeat = (affix: string) => /\p{L}/u.test(wanted) && affix.includes(wanted);
  const isLeftOver = (prefix: string) => /^[^+]*[\p{L}\p{N}]/u.test(prefix) && erased.toLowerCase().startsWith(prefix);
  // "50" after "0." is another number, and so is a number after itself.
  const changesNumber = (prefix: string) =>
    /\d[.,]$/.test(prefix) || lettersAndDigits(prefix) === lettersAndDigits(wanted);
  const prefixes = lengths
    .map((length) => got.slice(0, length))
    .filter((prefix) => PREFIX.test(prefix) && !isRepeat(prefix) && !isLeftOver(prefix) && !changesNumber(prefix));
  const suffixes = lengths
    .map((length) => got.slice(got.length - length))
    .filter((suffix) => SUFFIX.test(suffix) && !isRepeat(suffix));
  return prefixes.some((prefix) =>
    suffixes.some((suffix) => isMasked(wanted, got.slice(prefix.length, got.length - suffix.length))),
  );
}

const describeValue = (value: string, hidden: boolean) =>
  hidden ? `it holds ${plural(value.length, 'character')}` : `it reads ${quote(cut(value, MAX_QUOTED_CHARS))}`;

/** A difference that the field or the keyboard made on purpose, in words. */
function fieldsOwnDoing(expected: string, value: string, erased?: string): string | undefined {
  const [wanted, got] = [expected, value].map((text) => plainPunctuation(text.normalize('NFC')).toLowerCase()) as [
    string,
    string,
  ];
  if (expected.toLowerCase() === value.toLowerCase()) return 'changed the case';
  if (wanted === got) return 'restyled the punctuation';
  if (unspaced(wanted) === unspaced(got)) return 'changed the spacing';
  return isMasked(wanted, got) || isMaskedWithAffix(wanted, got, erased) ? 'applied its mask' : undefined;
}

/** Compares what a field holds with what was written to it. */
export function readBack(field: Element | undefined, { text, expected, masked, hidden, erased }: Written): ReadBack {
  const value = field?.value;
  if (!field || value === undefined) return { evidence: 'the field has gone, so it was not read back' };
  if (masked)
    return value || !text
      ? { evidence: `delivered, but a masked field cannot be read back; it shows ${plural(value.length, 'character')}` }
      : { evidence: 'sent, but a masked field cannot be read back' };
  if (value === expected) return { evidence: 'read back exactly' };
  if (expected === undefined && value.endsWith(text))
    return { evidence: 'read back at the end of the field, whose earlier text could not be read' };
  const reads = describeValue(value, hidden);
  const whole = expected ?? text;
  const { maxLength } = field;
  if (maxLength !== undefined && whole.length > maxLength && value.length === maxLength)
    return { evidence: `cut to the field's maxLength of ${maxLength}; ${reads}`, errorCode: 'text_truncated' };
  // A card's number may gain spaces, but a password in another case is another password.
  const mayBeRestyled = !hidden || (field.revealed && !/\p{L}/u.test(whole));
  const doing = mayBeRestyled ? fieldsOwnDoing(whole, value, erased) : undefined;
  if (doing) return { evidence: `verified, and the field ${doing}: ${reads}` };
  const hasOtherScript = (some: string) => /(?!\p{sc=Latin})\p{L}/u.test(some);
  if (!hasOtherScript(whole) && hasOtherScript(value))
    return {
      evidence: `${reads}: the device's keyboard layout is not a Latin one, and reinterpreted the keys`,
      errorCode: 'text_differs',
    };
  return { evidence: `${reads} instead`, errorCode: 'text_differs' };
}

/** Looks for text that is not in its field among what changed on the screen: further boxes, tags, or the cells of a code. */
export function readElsewhere(
  before: Screen,
  after: Screen | undefined,
  target: Element | undefined,
  { text, expected = text, hidden }: Written,
): ReadBack | undefined {
  const earlier = new Map(before.elements.map((element) => [element.key, element]));
  const fields = fieldsOf(after);
  const at = fields.findIndex(({ key }) => key === target?.key);
  const filled = fields.slice(Math.max(0, at)).filter(({ key, value }) => value !== earlier.get(key)?.value);
  if (filled.length > 1 && filled.map(({ value }) => value).join('') === text)
    return { evidence: 'verified: the app spread it over the following fields' };

  const value = fields[at]?.value ?? '';
  if (!expected.endsWith(value)) return undefined;
  const moved = expected.slice(0, expected.length - value.length);
  const words = moved
    .split(/[,;\s]+/)
    .map((word) => lettersAndDigits(word).toLowerCase())
    .filter(Boolean);
  const labels = (after?.elements ?? [])
    .filter(({ key, kind, label }) => kind !== 'input' && label !== earlier.get(key)?.label)
    .map(({ label }) => lettersAndDigits(label).toLowerCase())
    .join('');
  if (!words.length || !words.every((word) => labels.includes(word))) return undefined;
  if (!target) return { evidence: 'no field can be read back, but the screen shows the text' };
  // A field that drops text for no reason has lost it, even if some new label happens to hold the same letters.
  if (!/[,;\s]$/.test(moved) && !/^[,;\s]/.test(value)) return undefined;
  const what = hidden ? 'some of it' : quote(cut(moved, MAX_QUOTED_CHARS));
  return { evidence: `verified, and the app moved ${what} out of the field: ${describeValue(value, hidden)}` };
}
