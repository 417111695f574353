import type { Finding } from '../judge.ts';

/** Sixteen digits of the large networks, or fifteen of American Express, whole or in their usual groups. */
const CARD =
  /(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6[025]\d\d|35\d\d)([ -]?)\d{4}\1\d{4}\1\d{4}|3[47]\d\d([ -]?)\d{6}\2\d{5}/g;
/** One number in ten passes the check by chance, so one that is part of something else, or is called an id, is none. */
const BEFORE_OTHER_NUMBER =
  /[\w./#-]$|\d $|(?:id|Id|ID|time|stamp|At|_at|sku|ref|tracking\w*|order\w*)\\?["']?\s?[:= ]\s?\\?["']?$/;
const AFTER_OTHER_NUMBER = /^(?:\w|[.-]\w| \d{4}(?![/\d]))/;
const CONTEXT_CHARS = 30;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let at = 0; at < digits.length; at++) {
    const weighted = Number(digits[digits.length - 1 - at]) * (at % 2 ? 2 : 1);
    sum += weighted > 9 ? weighted - 9 : weighted;
  }
  return sum % 10 === 0;
}

export function findCards(text: string): Finding[] {
  return Array.from(text.matchAll(CARD)).flatMap(({ 0: written, index: start }) => {
    const end = start + written.length;
    const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start);
    const value = written.replace(/\D/g, '');
    if (!passesLuhn(value) || BEFORE_OTHER_NUMBER.test(before) || AFTER_OTHER_NUMBER.test(text.slice(end, end + 6)))
      return [];
    return { start, end, name: 'card', value: written, reach: 'word', isNumber: /": ?$/.test(before) };
  });
}
