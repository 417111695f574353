import { parseExpressionAt, type Expression, type PrivateIdentifier } from 'acorn';
import { ToolError } from '../../../base/errors.ts';
import { cut } from '../../../base/text.ts';
import { isRecord } from '../../../calls/arguments.ts';

export type Variables = ReadonlyMap<string, string>;
type Value = string | number | boolean | undefined;
type Evaluate = (variables: Variables) => Value;

/** A backslash keeps `${…}` as it is. */
const PLACEHOLDER = /(\\?)\$\{([^{}]*)\}/g;
const MAX_EXPRESSION_CHARS = 500;
const MAX_TEXT_CHARS = 2 * 1024 * 1024;

const asNumberIfEither = (a: Value, b: Value) =>
  typeof a === typeof b || a === undefined || b === undefined ? a === b : Number(a) === Number(b);
const ordered = (test: (a: string | number, b: string | number) => boolean) => (a: Value, b: Value) =>
  typeof a === 'string' && typeof b === 'string' ? test(a, b) : test(Number(a), Number(b));

/** JavaScript's meaning of each, which is what Maestro evaluates. */
const OPERATORS: Record<string, ((a: Value, b: Value) => Value) | undefined> = {
  '===': (a, b) => a === b,
  '!==': (a, b) => a !== b,
  '==': asNumberIfEither,
  '!=': (a, b) => !asNumberIfEither(a, b),
  '<': ordered((a, b) => a < b),
  '<=': ordered((a, b) => a <= b),
  '>': ordered((a, b) => a > b),
  '>=': ordered((a, b) => a >= b),
  '+': (a, b) => (typeof a === 'string' || typeof b === 'string' ? `${a}${b}` : Number(a) + Number(b)),
  '-': (a, b) => Number(a) - Number(b),
  '*': (a, b) => Number(a) * Number(b),
  '&&': (a, b) => a && b,
  '||': (a, b) => a || b,
  '??': (a, b) => a ?? b,
};

const unsupported = (source: string) =>
  new ToolError('bad_flow', `\${${cut(source, 60)}} is a script, and scripts are not supported.`, {
    hint: 'Use variables, literals, comparisons, + - * ! && || and ?:. Write \\${ for the characters themselves.',
  });

function compile(source: string): Evaluate {
  function build(node: Expression | PrivateIdentifier): Evaluate {
    if (node.type === 'Literal' && !node.regex && !node.bigint) return () => (node.value ?? undefined) as Value;
    const name = source.slice(node.start, node.end);
    if (node.type === 'Identifier' || /^maestro\.(copiedText|platform)$/.test(name))
      return (variables) => variables.get(name);
    if (node.type === 'UnaryExpression' && ['!', '-', 'typeof'].includes(node.operator)) {
      const inner = build(node.argument);
      if (node.operator === 'typeof') return (variables) => typeof inner(variables);
      return (variables) => (node.operator === '!' ? !inner(variables) : -Number(inner(variables)));
    }
    if (node.type === 'ConditionalExpression') {
      const [test, yes, no] = [build(node.test), build(node.consequent), build(node.alternate)];
      return (variables) => (test(variables) ? yes : no)(variables);
    }
    if (node.type === 'ParenthesizedExpression') return build(node.expression);
    if (node.type !== 'BinaryExpression' && node.type !== 'LogicalExpression') throw unsupported(source);
    const [left, right, operate] = [build(node.left), build(node.right), OPERATORS[node.operator]];
    if (!operate) throw unsupported(source);
    return (variables) => operate(left(variables), right(variables));
  }
  if (source.length > MAX_EXPRESSION_CHARS) throw unsupported(source);
  let tree: Expression;
  try {
    tree = parseExpressionAt(source, 0, { ecmaVersion: 2020, preserveParens: true });
  } catch {
    throw unsupported(source);
  }
  if (source.slice(tree.end).trim()) throw unsupported(source);
  return build(tree);
}

/** A copy of JSON data with each string changed. */
export function mapStrings<T>(data: T, change: (text: string) => unknown): T {
  if (typeof data === 'string') return change(data) as T;
  if (Array.isArray(data)) return data.map((item: unknown) => mapStrings(item, change)) as T;
  if (!isRecord(data)) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, mapStrings(value, change)])) as T;
}

export const hasPlaceholder = (value: unknown): boolean =>
  typeof value === 'string' && [...value.matchAll(PLACEHOLDER)].some(([, escape]) => !escape);

export const escapePlaceholders = (text: string): string => text.replace(/\$\{[^{}]*\}/g, '\\$&');

/** Refuses scripts, and returns the variables that are used with no fallback. */
export function checkExpressions(data: unknown): string[] {
  const required: string[] = [];
  mapStrings(data, (text) => {
    for (const [, escape, source = ''] of text.matchAll(PLACEHOLDER))
      if (!escape && compile(source)(new Map()) === undefined && /^\s*\w+\s*$/.test(source))
        required.push(source.trim());
  });
  return required;
}

export const unsetVariable = (name: string): ToolError =>
  new ToolError('bad_flow', `\${${name}} has no value.`, {
    hint: `Give it one: env in the flow or the call, or -e NAME=value on the command line.`,
  });

/** Fills in every `${…}`. In a condition, a variable with no value is simply false. */
export function interpolate<T>(data: T, variables: Variables, isCondition = false): T {
  return mapStrings(data, (text) => {
    const filled = text.replace(PLACEHOLDER, (whole, escape: string, source: string) => {
      if (escape) return whole.slice(1);
      const value = compile(source)(variables);
      if (value === undefined && !isCondition) throw unsetVariable(source.trim());
      return String(value);
    });
    if (filled.length <= MAX_TEXT_CHARS) return filled;
    throw new ToolError('bad_flow', `A text grew past ${MAX_TEXT_CHARS} characters.`, { hint: 'Check its variables.' });
  });
}
