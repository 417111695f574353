import { RE2JS, RE2JSException } from 're2js';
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
 * Text that equals the pattern matches too, which is how "Cart (1)" finds itself.
 */
export function matcherOf(pattern: string): (text: string) => boolean {
  const wanted = plain(pattern);
  const regex = compile(wanted);
  const matches = (text: string) => text.toLowerCase() === wanted.toLowerCase() || regex?.matches(text) === true;
  return (text) => matches(plain(text)) || (text.includes('\n') && matches(plain(text).replaceAll('\n', ' ')));
}
