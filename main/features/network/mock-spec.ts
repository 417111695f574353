import { METHODS, STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { printExact } from '../../../shared/exact-json.ts';
import type { MockSpec } from '../../../shared/network/mock.ts';
import { MAX_BODY_BYTES } from '../../../shared/network/content.ts';
import type { ArmedRule } from '../../../shared/probe/network.ts';
import { ToolError } from '../../base/errors.ts';
import { cut, nearest, quote } from '../../base/text.ts';
import { parsePath } from '../../base/value-path.ts';
import { checkHeaders } from './http-syntax.ts';
import { patternProblem } from './pattern.ts';

const MAX_PATTERN_CHARS = 500;
const MAX_DELAY_MS = 600_000;

/** The fields of a rule, for tools, the dashboard, mock files and flows. A body may be JSON itself. `checkMock` holds the limits. */
export const mockFields = {
  url: z.string().optional().describe('Substring, glob or /regex/'),
  method: z.string().optional(),
  operation: z.string().optional().describe('GraphQL name'),
  mode: z.enum(['replace', 'tamper']).optional(),
  times: z.number().optional(),
  delayMs: z.number().optional(),
  status: z.number().optional(),
  headers: z.looseObject({}).optional(),
  body: z
    .unknown()
    .meta({ anyOf: [{ type: 'string' }, { type: 'object' }] })
    .optional(),
  networkError: z.string().optional(),
  // In an object with declared properties, null would mean that one is left out. Here it is a value.
  set: z.record(z.string(), z.unknown()).optional().describe('Tamper: JSON path to new value'),
  remove: z.array(z.string()).optional(),
  bodyReplace: z.string().optional(),
};

/** The fields that hold the app's own JSON, whose numbers keep their digits. */
export const JSON_FIELDS = ['body', 'set'];

const NUMERAL = /^[-+]?\d[\d_]*(\.\d+)?$/;
export const numberOrNumeral = z.preprocess(
  (value) => (typeof value === 'string' && NUMERAL.test(value.trim()) ? Number(value.replaceAll('_', '')) : value),
  z.number('must be a number'),
);

/** The same fields as people write them in a file or a flow: a number may be text, and one path needs no list. */
export const writtenMockFields = {
  ...mockFields,
  mode: z.string().trim().toLowerCase().pipe(mockFields.mode.unwrap()).optional(),
  times: numberOrNumeral.optional(),
  delayMs: numberOrNumeral.optional(),
  status: numberOrNumeral.optional(),
  remove: z.preprocess((value) => (typeof value === 'string' ? [value] : value), mockFields.remove.unwrap()).optional(),
};

export type MockInput = Omit<MockSpec, 'headers' | 'body'> & { headers?: Record<string, unknown>; body?: unknown };

const badMock = (message: string, hint: string) => new ToolError('bad_mock', message, { hint });

function checkRange(name: string, value: number | undefined, min: number, max: number): void {
  if (value !== undefined && !(Number.isInteger(value) && value >= min && value <= max))
    throw badMock(`${name} is ${value}.`, `Give a whole number from ${min} to ${max}.`);
}

/** A rule with any other word would match nothing, and say nothing of it. Node knows QUERY only from version 22. */
function checkMethod(method: string): void {
  if (METHODS.includes(method) || method === 'QUERY') return;
  const [meant] = nearest(method, ['GET', 'POST', 'PUT', 'PATCH', 'DELETE']);
  throw badMock(
    `${quote(cut(method, 80))} is not an HTTP method.`,
    `Give one, such as ${meant ?? 'POST'}, or leave \`method\` out to match all.`,
  );
}

const pathsOf = ({ set = {}, remove = [] }: MockInput): string[] => [...Object.keys(set), ...remove];

/** What the app needs of a rule, and cannot work out by itself. */
export const prepare = (spec: MockSpec): Pick<ArmedRule, 'steps' | 'statusText'> => ({
  steps: Object.fromEntries(pathsOf(spec).map((path) => [path, parsePath(path)])),
  statusText: STATUS_CODES[spec.status ?? 200] ?? '',
});

function checkPath(path: string): void {
  const steps = parsePath(path);
  if (!steps.length || steps.includes('__proto__'))
    throw new ToolError('bad_arguments', `${quote(path)} is not a path into JSON.`, {
      hint: 'Write it like user.name, items[0].price or items[*].price.',
    });
}

/** A rule that is safe to hand to an app, in its one canonical form. */
export function checkMock(input: MockInput): MockSpec {
  const { times, delayMs, status, networkError, set, remove, bodyReplace } = input;
  const [url, operation, method] = [input.url, input.operation, input.method?.toUpperCase()].map(
    (text) => text?.trim() || undefined,
  );
  if (!url && !operation)
    throw badMock('A mock needs `url` or `operation`.', 'Give part of the URL, or "*" for every request.');
  const problem =
    url && (url.length > MAX_PATTERN_CHARS ? `it is longer than ${MAX_PATTERN_CHARS} characters` : patternProblem(url));
  if (problem)
    throw new ToolError('bad_pattern', `The url pattern is refused: ${problem}.`, {
      hint: 'Use a substring, a glob such as /orders/*/items, or a simpler expression.',
    });
  if (method) checkMethod(method);
  if (operation && !/^\w+$/.test(operation))
    throw badMock(
      `${quote(cut(operation, 80))} is not the name of a GraphQL operation.`,
      'Give one name, such as LoadBasket.',
    );
  checkRange('times', times, 1, 1_000_000);
  checkRange('delayMs', delayMs, 0, MAX_DELAY_MS);
  checkRange('status', status, 200, 599);
  pathsOf(input).forEach(checkPath);
  const body = input.body === undefined || typeof input.body === 'string' ? input.body : printExact(input.body);
  const tampers = set !== undefined || remove !== undefined || bodyReplace !== undefined;
  const onlyDelays =
    delayMs !== undefined && [status, body, input.headers, networkError].every((value) => value === undefined);
  const mode = input.mode ?? (tampers || onlyDelays ? 'tamper' : 'replace');
  if (mode === 'replace' && tampers)
    throw badMock(
      'set, remove and bodyReplace change the real answer, which mode "replace" never fetches.',
      'Use mode "tamper", or give `body`.',
    );
  if (mode === 'tamper' && body !== undefined)
    throw badMock('`body` is for mode "replace".', 'To tamper, use set, remove or bodyReplace.');
  if (networkError !== undefined && (tampers || status !== undefined || body !== undefined))
    throw badMock('A network error has no status or body.', 'Give networkError alone, or leave it out.');
  const headers = input.headers && checkHeaders(input.headers);
  const json = JSON.stringify({
    url,
    method,
    operation,
    mode,
    times,
    delayMs,
    status,
    headers,
    body,
    networkError,
    set,
    remove,
    bodyReplace,
  });
  if (json.length > MAX_BODY_BYTES)
    throw badMock('The mock is larger than 1 MB.', 'Tamper with the real answer, or use a smaller body.');
  return JSON.parse(json) as MockSpec;
}
