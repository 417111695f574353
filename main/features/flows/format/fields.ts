// A flow's scalars arrive as the text that was typed. These schemas give them their types.
import { z } from 'zod';
import { LIMITS } from './flow.ts';
import { needsJava } from './pattern.ts';

const MAX_WAIT_MS = 600_000;

export const text = z.string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text') });
export const name = text.min(1, 'is empty');
export const pattern = name
  .max(LIMITS.patternChars, `is longer than ${LIMITS.patternChars} characters`)
  .refine(
    (given) => !needsJava(given),
    'uses lookaround, a back-reference or a possessive match, which are not supported',
  );

export const flag = z.stringbool({
  truthy: ['true', 'yes', 'on'],
  falsy: ['false', 'no', 'off'],
  error: 'must be true or false',
});

export function number(min: number, max: number) {
  const error = `must be a number from ${min} to ${max}`;
  return z
    .string({ error })
    .trim()
    .regex(/^[-+]?\d[\d_]*(\.\d+)?$/, error)
    .transform((digits) => Number(digits.replaceAll('_', '')))
    .refine((value) => value >= min && value <= max, error);
}

export const integer = (min: number, max: number) =>
  number(min, max).refine(Number.isInteger, 'must be a whole number');
export const milliseconds = integer(0, MAX_WAIT_MS);

/** One of some words, in any case. */
export const word = <const Word extends string>(...words: Word[]) =>
  text.transform((given) => given.trim().toLowerCase()).pipe(z.enum(words, `must be one of ${words.join(', ')}`));

export const direction = word('up', 'down', 'left', 'right');
export type Direction = z.output<typeof direction>;

export const oneOrMany = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item));

export interface FlowPoint {
  x: number;
  y: number;
  /** Shares of the width and height from 0 to 1, and not the device's own pixels. */
  isRelative: boolean;
}

export const point = text.transform((given, context): FlowPoint => {
  const [, x, unit, y] = /^\s*(\d+(?:\.\d+)?)\s*(%?),\s*(\d+(?:\.\d+)?)\s*\2\s*$/.exec(given.slice(0, 50)) ?? [];
  const scale = unit ? 100 : 1;
  const at = { x: Number(x) / scale, y: Number(y) / scale, isRelative: Boolean(unit) };
  if (x && !(unit && Math.max(at.x, at.y) > 1)) return at;
  context.addIssue('must be "50%, 50%" (up to 100%) or "120, 340"');
  return z.NEVER;
});

export const variables = z.record(z.string(), z.string({ error: 'must be text' }).default(''));
