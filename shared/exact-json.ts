// JSON whose numbers keep their digits. Runs in the engine, the page and, lowered to ES5, in the app.

/** Stands for a number that JavaScript would round or spell differently, such as a 64-bit id or `1.50`. It is plain JSON itself. */
export interface ExactNumber {
  $exactNumber: string;
}

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*/g;
const MARKED = /\{\s*"\$exactNumber":\s*"([\d.eE+-]+)"\s*\}/g;

export const isExact = (value: unknown): value is ExactNumber =>
  typeof (value as Partial<ExactNumber> | null | undefined)?.$exactNumber === 'string';

const wouldChange = (text: string) => NUMBER.test(text) && String(Number(text)) !== text;

/** Undefined for text that is not a number in JSON, such as `007` or `+49`. */
export const toNumber = (text: string): number | ExactNumber | undefined =>
  wouldChange(text) ? { $exactNumber: text } : NUMBER.test(text) ? Number(text) : undefined;

/** Prepares JSON text for parsing, so that it gives an `ExactNumber` wherever a number would change. */
export const markNumbers = (json: string): string =>
  json.replace(STRING_OR_NUMBER, (token) => (wouldChange(token) ? `{"$exactNumber":"${token}"}` : token));

/** Writes each `ExactNumber` in JSON text as its digits. */
export const unmarkNumbers = (json: string): string =>
  json.replace(MARKED, (marked, digits: string) => (NUMBER.test(digits) ? digits : marked));

/** Throws as `JSON.parse` does, with positions in the text that was given. */
export function parseExact(json: string): unknown {
  const plain: unknown = JSON.parse(json);
  const marked = markNumbers(json);
  return marked === json ? plain : JSON.parse(marked);
}

export const printExact = (value: unknown, indent?: number): string =>
  unmarkNumbers(JSON.stringify(value, undefined, indent));

/** A copy of JSON data with ordinary numbers, except in the fields named in `kept`, at any depth. */
export function rounded(value: unknown, kept: readonly string[] = []): unknown {
  if (isExact(value)) return Number(value.$exactNumber);
  if (Array.isArray(value)) return value.map((item) => rounded(item, kept));
  if (typeof value !== 'object' || !value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy: Record<string, unknown> = { ...value };
  for (const name of Object.keys(copy)) if (kept.indexOf(name) < 0) copy[name] = rounded(copy[name], kept);
  return copy;
}
