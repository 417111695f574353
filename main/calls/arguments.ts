import type { z } from 'zod';
import { isExact, markNumbers, rounded } from '../../shared/exact-json.ts';
import type { JsonSchema } from '../../shared/tools.ts';
import { ToolError } from '../base/errors.ts';
import { parseJson } from '../base/parse-json.ts';
import { nearest } from '../base/text.ts';
import type { Tool } from './tool.ts';

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const badArguments = (message: string, hint: string): ToolError =>
  new ToolError('bad_arguments', message, { hint });

/** JSON.stringify, the vault and the app's own parser all recurse, and overflow their stacks at a few thousand levels. */
const MAX_ARGUMENT_DEPTH = 200;

export function isTooDeep(args: unknown): boolean {
  const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;
  let level = [args].filter(isNested);
  for (let depth = 0; level.length; depth++) {
    if (depth > MAX_ARGUMENT_DEPTH) return true;
    level = level.flatMap((value) => Object.values(value).filter(isNested));
  }
  return false;
}

/** Some clients send every argument as a string, and null for one that they leave out. */
function coerce(value: unknown, schema: JsonSchema): unknown {
  const choices = schema.anyOf ?? [schema];
  const takesAnyText = choices.some(({ type, enum: words }) => type === 'string' && !words);
  const isWord = choices.some(({ enum: words }) => words?.includes(value));
  const parsed = typeof value === 'string' && !takesAnyText && !isWord ? parseJson(markNumbers(value)) : undefined;
  const typed = parsed === undefined ? value : parsed;
  if (isExact(typed)) return schema.type === 'string' ? typed.$exactNumber : typed;
  if (typeof typed === 'number' && schema.type === 'string') return String(typed);
  const { properties, items } = schema;
  if (Array.isArray(typed) && items) return typed.map((item: unknown) => coerce(item, items));
  if (!isRecord(typed) || !properties) return typed;
  const given = Object.entries(typed).filter(([, item]) => item !== null);
  return Object.fromEntries(
    given.map(([name, item]) => [name, Object.hasOwn(properties, name) ? coerce(item, properties[name] ?? {}) : item]),
  );
}

/** Zod calls an argument that was left out an invalid one. */
const sayMissing: z.core.$ZodErrorMap = (issue) =>
  issue.input === undefined
    ? `is required${issue.code === 'invalid_value' ? `, and is one of ${issue.values.join(', ')}` : ''}`
    : undefined;

export function parseArguments(tool: Tool, schema: JsonSchema, args: unknown): Record<string, unknown> {
  const known = Object.keys(schema.properties ?? {});
  const usage = known.length ? `${tool.name} takes ${known.join(', ')}.` : `${tool.name} takes no arguments.`;
  const coerced = coerce(args ?? {}, schema);
  // Checked after coercion, because an argument may have come as JSON in a string.
  if (isTooDeep(coerced))
    throw badArguments(`An argument is nested more than ${MAX_ARGUMENT_DEPTH} levels deep.`, 'Send flatter data.');
  const unknown = isRecord(coerced) ? Object.keys(coerced).find((name) => !known.includes(name)) : undefined;
  if (unknown !== undefined) {
    const [meant] = nearest(unknown, known);
    throw badArguments(`Unknown argument ${JSON.stringify(unknown)}.${meant ? ` Did you mean ${meant}?` : ''}`, usage);
  }
  const { data, error } = tool.input.safeParse(rounded(coerced, tool.keepsDigits), { error: sayMissing });
  if (!error) return data;
  throw badArguments(
    error.issues.map(({ path, message }) => `${path.join('.') || 'arguments'}: ${message}`).join('; '),
    usage,
  );
}
