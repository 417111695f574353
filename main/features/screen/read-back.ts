import type { Element } from '../../apps/screen/screen.ts';
import { cut, plural, quote } from '../../base/text.ts';

export interface Written {
  text: string;
  /** The field's whole text if all went well; absent when what it held before could not be read. */
  expected?: string;
  /** The system's tree shows a password as bullets. */
  masked: boolean;
  /** Its text may not be shown. */
  hidden: boolean;
}

export interface ReadBack {
  evidence: string;
  errorCode?: 'text_differs' | 'text_truncated';
  /** The keystrokes went wrong, so writing the text directly may mend it. */
  mayRetry?: boolean;
}

const MAX_QUOTED_CHARS = 200;

const plainPunctuation = (text: string) =>
  text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/—/g, '--').replace(/…/g, '...');
const unspaced = (text: string) => text.replace(/\s/g, '');
const lettersAndDigits = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');

function isSubsequence(part: string, whole: string): boolean {
  let at = 0;
  for (let index = 0; index < whole.length; index++) if (whole[index] === part[at]) at++;
  return at === part.length;
}

/** A difference that the field or the keyboard made on purpose, in words. */
function fieldsOwnDoing(expected: string, value: string): string | undefined {
  const [wanted, got] = [expected, value].map((text) => plainPunctuation(text.normalize('NFC')).toLowerCase()) as [
    string,
    string,
  ];
  if (expected.toLowerCase() === value.toLowerCase()) return 'changed the case';
  if (wanted === got) return 'restyled the punctuation';
  if (unspaced(wanted) === unspaced(got)) return 'changed the spacing';
  const isMasked = lettersAndDigits(wanted) === lettersAndDigits(got) && isSubsequence(unspaced(wanted), got);
  // "1250" shown as "12.50" is another number.
  return isMasked && !(/^\d+$/.test(wanted) && /^\D*[\d,]+\.\d+$/.test(got)) ? 'applied its mask' : undefined;
}

/** Compares what a field holds with what was written to it. */
export function readBack(field: Element | undefined, { text, expected, masked, hidden }: Written): ReadBack {
  const value = field?.value;
  if (!field || value === undefined) return { evidence: 'the field has gone, so it was not read back' };
  if (masked)
    return value || !text
      ? { evidence: `delivered, but a masked field cannot be read back; it shows ${plural(value.length, 'character')}` }
      : { evidence: 'sent, but a masked field cannot be read back' };
  if (value === expected) return { evidence: 'read back exactly' };
  if (expected === undefined && value.endsWith(text))
    return { evidence: 'read back at the end of the field, whose earlier text could not be read' };
  const reads = hidden
    ? `it holds ${plural(value.length, 'character')}`
    : `it reads ${quote(cut(value, MAX_QUOTED_CHARS))}`;
  const whole = expected ?? text;
  const { maxLength } = field;
  if (maxLength !== undefined && whole.length > maxLength && value.length === maxLength)
    return { evidence: `cut to the field's maxLength of ${maxLength}; ${reads}`, errorCode: 'text_truncated' };
  // A card's number may gain spaces, but a password in another case is another password.
  const mayBeRestyled = !hidden || (field.revealed && !/\p{L}/u.test(whole));
  const doing = mayBeRestyled ? fieldsOwnDoing(whole, value) : undefined;
  if (doing) return { evidence: `verified, and the field ${doing}: ${reads}` };
  const hasOtherScript = (some: string) => /(?!\p{sc=Latin})\p{L}/u.test(some);
  if (!hasOtherScript(whole) && hasOtherScript(value))
    return {
      evidence: `${reads}: the device's keyboard layout is not a Latin one, and reinterpreted the keys`,
      errorCode: 'text_differs',
      mayRetry: true,
    };
  // A field that empties itself has used the text, and would use it twice.
  return {
    evidence: `${reads} instead`,
    errorCode: 'text_differs',
    mayRetry: value !== '' && maxLength === undefined && value.length > whole.length / 2,
  };
}
