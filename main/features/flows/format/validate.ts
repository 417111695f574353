import type { z } from 'zod';
import { nearest } from '../../../base/text.ts';
import { isRecord } from '../../../calls/arguments.ts';
import { hasPlaceholder } from './expressions.ts';
import { selectorFields } from './selector.ts';

export interface Problem {
  path: PropertyKey[];
  message: string;
}

/** The deepest value on `path`. Shorthand makes a path longer than the data. */
const valueAt = (data: unknown, path: PropertyKey[]): unknown =>
  path.reduce(
    (value, key) => (isRecord(value) || Array.isArray(value) ? (value as Record<PropertyKey, unknown>)[key] : value),
    data,
  );

export function describeIssue(subject: string, schema: z.ZodObject, issue: z.core.$ZodIssue): Problem {
  const { path } = issue;
  const where = [subject, ...path].map(String).join('.');
  if (issue.code !== 'unrecognized_keys')
    return { path, message: `${where} ${issue.message.replace(/^Invalid input: /, 'is wrong: ')}.` };
  const [key = ''] = issue.keys;
  const known = path.length
    ? [...Object.keys(selectorFields), 'visible', 'notVisible', 'platform']
    : Object.keys(schema.shape);
  return {
    path: [...path, key],
    message: `${where} has no option ${JSON.stringify(key)}. The nearest is ${nearest(key, known, 1).join()}.`,
  };
}

/** Where nothing may stand for an empty text or a value left out. */
const FREE_FORM = ['env', 'args', 'body', 'set'];

/** An option with nothing after it must not be taken for one that was left out: `id: #pay` is a comment. */
function findEmpty(data: unknown, path: string[] = []): string[] | undefined {
  if (data === undefined) return path;
  if (!isRecord(data)) return undefined;
  return Object.entries(data)
    .map(([key, value]) => (FREE_FORM.includes(key) ? undefined : findEmpty(value, [...path, key])))
    .find(Boolean);
}

/** The first thing wrong with `data`. A value that holds `${…}` is judged once it is filled in. */
export function findProblem(subject: string, schema: z.ZodObject, data: unknown): Problem | undefined {
  const issues = schema.safeParse(data).error?.issues.filter(({ path }) => !hasPlaceholder(valueAt(data, path))) ?? [];
  // A misspelled option is the cause of the missing one.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (issue) return describeIssue(subject, schema, issue);
  const path = findEmpty(data);
  return (
    path && { path, message: `${[subject, ...path].join('.')} has no value. Text that starts with # needs quotes.` }
  );
}
