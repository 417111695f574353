import { z } from 'zod';
import { flag, integer, oneOrMany, pattern, text, word } from './fields.ts';

export interface Selector {
  text?: string;
  id?: string;
  index?: number;
  width?: number;
  height?: number;
  tolerance?: number;
  enabled?: boolean;
  checked?: boolean;
  focused?: boolean;
  selected?: boolean;
  traits?: ('text' | 'long-text' | 'square')[];
  below?: Selector;
  above?: Selector;
  leftOf?: Selector;
  rightOf?: Selector;
  childOf?: Selector;
  containsChild?: Selector;
  containsDescendants?: Selector[];
}

const pixels = integer(0, 100_000).optional();
const other = z.lazy(() => selector).optional();

/** Commands such as `tapOn` take these beside their own options. */
export const selectorFields = {
  text: pattern.optional(),
  id: pattern.optional(),
  index: integer(-10_000, 10_000).optional(),
  width: pixels,
  height: pixels,
  tolerance: pixels,
  enabled: flag.optional(),
  checked: flag.optional(),
  focused: flag.optional(),
  selected: flag.optional(),
  traits: z
    .preprocess(
      (value) => (typeof value === 'string' ? value.split(/\s+/) : value),
      oneOrMany(word('text', 'long-text', 'square')),
    )
    .optional(),
  below: other,
  above: other,
  leftOf: other,
  rightOf: other,
  childOf: other,
  containsChild: other,
  containsDescendants: z.array(z.lazy(() => selector)).optional(),
};

const selectingEntries = (input: object) =>
  Object.entries(input).filter(([key, value]) => value !== undefined && Object.hasOwn(selectorFields, key));

export const selects = (input: object): boolean => selectingEntries(input).length > 0;
export const NEEDS_SELECTOR = 'needs text, id or another selector';

export const selector: z.ZodType<Selector> = z.preprocess(
  (value) => (typeof value === 'string' ? { text: value } : value),
  z
    .strictObject(
      { ...selectorFields, label: text.optional(), optional: flag.optional() },
      { error: ({ code }) => (code === 'invalid_type' ? NEEDS_SELECTOR : undefined) },
    )
    .refine(selects, NEEDS_SELECTOR),
);

export function describeSelector(given: Selector): string {
  const describe = (value: unknown): string =>
    Array.isArray(value)
      ? value.map(describe).join(', ')
      : typeof value === 'object'
        ? `(${describeSelector(value as Selector)})`
        : JSON.stringify(value);
  return selectingEntries(given)
    .map(([key, value]) => (key === 'text' ? '' : `${key} `) + describe(value))
    .join(' ');
}
