import { RE2JS, RE2JSException } from 're2js';
import { fold, straightenQuotes } from '../../../apps/screen/words.ts';
import { ignoring } from '../../../base/faults.ts';

/** Formatted prices and times hold no-break spaces, which nobody can see or would type. */
const plain = (text: string) => text.normalize('NFC').replace(/[\u00a0\u202f]/g, ' ');

/** Undefined for what is not a regular expression. RE2 runs in linear time, so no pattern can hang the engine. */
function compile(pattern: string): RE2JS | undefined {
  try {
    return RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE | RE2JS.DOTALL | RE2JS.MULTILINE);
  } catch (error) {
    return ignoring(() => error instanceof RE2JSException)(error);
  }
}

/** Taking a pattern that only Java can run for plain text would let assertNotVisible pass for the wrong reason. */
export const needsJava = (pattern: string): boolean =>
  /\(\?(<?[=!]|>)|\\[1-9]|[.)\]][*+?]\+/.test(pattern) && !compile(pattern);

/**
 * As in Maestro, a pattern is a regular expression that must match the whole text, in any case.
 * Text that equals the pattern, as the tools compare texts, matches too. That is how "Cart (1)" finds itself.
 */
export function matcherOf(pattern: string): (text: string) => boolean {
  const wanted = fold(pattern);
  // Folding would change the meaning of an escape such as \D, so only the pattern's quotes are folded.
  const regexes = [...new Set([pattern, straightenQuotes(pattern)])].map((source) => compile(plain(source)));
  return (text) => {
    const folded = fold(text);
    if (wanted ? folded === wanted : text === pattern) return true;
    const forms = [plain(text), plain(text).replaceAll('\n', ' '), folded];
    return regexes.some((regex) => forms.some((form) => regex?.matches(form)));
  };
}
