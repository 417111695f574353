// The texts that name an element, and when two texts are the same. Tools, waits and flows all ask here.
import type { ScreenElement } from '../../../shared/screen.ts';

export const straightenQuotes = (text: string): string => text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');

/** Makes text as an agent types it equal to text as an app sets it: case, spaces, quotes, direction marks, icon glyphs. */
export const fold = (text: string): string =>
  straightenQuotes(text.normalize('NFKC'))
    .replace(/[\u00ad\u061c\u200b\u200e\u200f\u2060\u2066-\u2069\u202a-\u202e]|\ufe0f/g, '')
    .replace(/[\s\p{Co}]+/gu, ' ')
    .trim()
    .toLowerCase();

/** "Row 5" is no part of "Row 50", nor "OK" of "Book". Scripts without spaces have no such edges. */
export function holdsPhrase(text: string, phrase: string): boolean {
  const joins = (a = '', b = '') => /^(\d\d|[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{2})$/u.test(a + b);
  for (let at = phrase ? text.indexOf(phrase) : -1; at >= 0; at = text.indexOf(phrase, at + 1))
    if (!joins(text[at - 1], phrase[0]) && !joins(phrase.at(-1), text[at + phrase.length])) return true;
  return false;
}

/** Each is a whole label. A control's joins the texts inside it, which also count one by one. */
export const textsOf = ({ label, texts = [], value, secure, revealed, aliases = [] }: ScreenElement): string[] =>
  [...new Set([secure && !revealed ? '' : (value ?? ''), ...texts, label, ...aliases])].filter(Boolean);
