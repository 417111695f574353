import { distance } from 'fastest-levenshtein';

const MAX_COMPARED_CHARS = 100;

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Text from an app in quotes and on one line, so that it cannot pass for a line of ours. */
export const quote = (text: string): string => JSON.stringify(text);

/** Indents continuation lines, so that only our own lines start at the margin. */
export const hang = (text: string): string => text.replace(/\r\n|[\n\r\u2028\u2029]/g, '\n    ');

/** For a name or other short text from an app that stands unquoted in a line of ours. */
export const oneLine = (text: string): string => text.replace(/[\r\n\u2028\u2029]+/g, ' ');

/** A testID or other name as it is, or quoted if it is more than one word. */
export const word = (text: string): string => (/^[\w$.:/@()[\]-]+$/.test(text) ? text : quote(text));

/** Indents those continuation lines that would start at the margin. Doing it twice changes nothing. */
export const offMargin = (text: string): string => text.replace(/\n(?=[^\n ]| \S)/g, '\n  ');

/** Cuts text and says by how much. Redact first: a cut can split a secret. */
export function cut(text: string, maxChars: number, howToGetTheRest?: string): string {
  if (text.length <= maxChars) return text;
  const kept = text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, '');
  return `${kept}… [+${text.length - kept.length} chars${howToGetTheRest ? `; ${howToGetTheRest}` : ''}]`;
}

/** The candidates most like `wanted`, best first. */
export function nearest(wanted: string, candidates: Iterable<string>, count = 3): string[] {
  const fold = (text: string) => text.slice(0, MAX_COMPARED_CHARS).toLowerCase();
  const target = fold(wanted);
  // Holding the other whole counts for much, unless that is only a letter or two.
  const overlap = (text: string) =>
    text.includes(target) || target.includes(text) ? Math.min(text.length, target.length, 3) / 6 : 0;
  const score = (text: string) => distance(target, text) / Math.max(target.length, text.length, 1) - overlap(text);
  return [...new Set(candidates)]
    .map((candidate) => ({ candidate, score: score(fold(candidate)) }))
    .sort((a, b) => a.score - b.score)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}
