import { ToolError } from '../../../base/errors.ts';
import { isRecord } from '../../../calls/arguments.ts';
import { Evaluator, type Variables } from './evaluator.ts';
import { parseExpression } from './parse-expression.ts';

/** A backslash keeps `${…}` as it is. */
const PLACEHOLDER = /(\\?)\$\{([^{}]*)\}/g;
const MAX_TEXT_CHARS = 2 * 1024 * 1024;

/** A copy of JSON data with each string changed. */
export function mapStrings<T>(data: T, change: (text: string) => unknown): T {
  if (typeof data === 'string') return change(data) as T;
  if (Array.isArray(data)) return data.map((item: unknown) => mapStrings(item, change)) as T;
  if (!isRecord(data)) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, mapStrings(value, change)])) as T;
}

/** What is inside each `${…}` of a text. */
export const expressionsIn = (text: string): string[] =>
  [...text.matchAll(PLACEHOLDER)].flatMap(([, escape, source = '']) => (escape ? [] : source));

export const hasPlaceholder = (value: unknown): boolean => typeof value === 'string' && expressionsIn(value).length > 0;

export const escapePlaceholders = (text: string): string => text.replace(/\$\{[^{}]*\}/g, '\\$&');

/** Refuses scripts, and returns the variables that are used with no fallback. It only parses. */
export function checkExpressions(data: unknown): string[] {
  const required: string[] = [];
  mapStrings(data, (text) => {
    for (const source of expressionsIn(text)) {
      const [first] = parseExpression(source).operands;
      const hasValue = first && 'literal' in first && first.literal !== undefined;
      if (!hasValue && /^\w+$/.test(source.trim())) required.push(source.trim());
    }
  });
  return required;
}

export const unsetVariable = (name: string): ToolError =>
  new ToolError('bad_flow', `\${${name}} has no value.`, {
    hint: `Give it one: env in the flow or the call, or -e NAME=value on the command line.`,
  });

function fill(text: string, evaluator: Evaluator, isCondition: boolean): string {
  const filled = text.replace(PLACEHOLDER, (whole, escape: string, source: string) => {
    if (escape) return whole.slice(1);
    const value = evaluator.evaluate(source);
    if (value === undefined && !isCondition) throw unsetVariable(source.trim());
    return String(value);
  });
  if (filled.length <= MAX_TEXT_CHARS) return filled;
  throw new ToolError('bad_flow', `A text grew past ${MAX_TEXT_CHARS} characters.`, { hint: 'Check its variables.' });
}

/** Fills in every `${…}`. In a condition, a variable with no value is simply false. */
export function interpolate<T>(data: T, variables: Variables, isCondition = false): T {
  const evaluator = new Evaluator(variables);
  return mapStrings(data, (text) => fill(text, evaluator, isCondition));
}

/** Sets the variables of a flow's `env`. Each may use those before it. */
export function defineVariables(env: Record<string, string>, variables: Map<string, string>): void {
  const evaluator = new Evaluator(variables);
  for (const [name, value] of Object.entries(env)) variables.set(name, fill(value, evaluator, false));
}
