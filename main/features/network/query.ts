import { isContainer, keysAt } from '../../../shared/network/path.ts';
import type { PathStep } from '../../../shared/probe/stores.ts';
import { printPath } from '../../base/value-path.ts';
import { ToolError } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { cut, plural } from '../../base/text.ts';

const MAX_NAMED_KEYS = 40;
/** A string, or a number too long for JavaScript or a handle in a number's place. */
const FRAGILE = /"(?:[^"\\]|\\.)*"|(?<![\d.])(-?\d{16,}(?![\d.eE])|[\d.]*\[secret:[\w.-]+\][\d.]*)/g;
const RAW_MARK = '\ue000';

/** Undefined when the text is not JSON. `printJson` gives 64-bit ids back digit for digit. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(FRAGILE, (token, raw?: string) => (raw ? `"${RAW_MARK}${raw}"` : token)));
  } catch (error) {
    return ignoring((thrown) => thrown instanceof SyntaxError || thrown instanceof RangeError)(error);
  }
}

export const printJson = (value: unknown): string =>
  JSON.stringify(value).replace(new RegExp(`"${RAW_MARK}([^"]*)"`, 'g'), '$1');

export function describeShape(value: unknown): string {
  if (Array.isArray(value)) return `a list of ${plural(value.length, 'item')}`;
  if (!isContainer(value)) return cut(printJson(value), 80);
  const keys = Object.keys(value);
  return `an object with ${keys.slice(0, MAX_NAMED_KEYS).join(', ') || 'no keys'}${keys.length > MAX_NAMED_KEYS ? ', …' : ''}`;
}

/** What a path names in `json`; a list when it has a star. No match is an error that shows what is there. */
export function select(json: unknown, steps: PathStep[]): unknown {
  let values = [json];
  for (const [at, step] of steps.entries()) {
    const next = values.flatMap((holder) =>
      isContainer(holder)
        ? keysAt(holder, step)
            .filter((key) => Object.hasOwn(holder, key))
            .map((key) => holder[key])
        : [],
    );
    if (!next.length && step === null && values.some(isContainer)) return [];
    if (!next.length)
      throw new ToolError(
        'no_match',
        `There is no ${printPath(steps.slice(0, at + 1))}: ${printPath(steps.slice(0, at)) || 'the body'} is ${describeShape(values[0])}.`,
        { hint: 'Correct `query`, or leave it out to read the body.' },
      );
    values = next;
  }
  return steps.includes(null) ? values : values[0];
}
