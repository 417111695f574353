import { existsSync, statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import type { Node } from 'jsonc-parser';
import { z } from 'zod';
import { parseExact, printExact, rounded } from '../../../shared/exact-json.ts';
import { isContainer } from '../../../shared/network/path.ts';
import { hasCode, messageOf, ToolError } from '../../base/errors.ts';
import { cut, quote } from '../../base/text.ts';
import { saveFile } from '../../base/user-files.ts';
import { checkMock, JSON_FIELDS, numberOrNumeral, writtenMockFields, type MockInput } from './mock-spec.ts';

const VERSION = 1;
const MAX_FILE_BYTES = 8 * 1024 * 1024;
const MAX_NAMED_PROBLEMS = 3;
const MAX_DEPTH = 200;
/** Below the file, its list and a mock. */
const FIELD_DEPTH = 3;

/** As in a tool's arguments, null leaves a field out. */
const mockSchema = z.preprocess(
  (mock) => (isContainer(mock) ? Object.fromEntries(Object.entries(mock).filter(([, value]) => value !== null)) : mock),
  z.strictObject({ ...writtenMockFields, enabled: z.boolean().optional() }),
);
const fileSchema = z.strictObject({
  version: numberOrNumeral.pipe(z.literal(VERSION, `this Appglass reads version ${VERSION}`)),
  mocks: z.array(mockSchema),
});

const badFile = (file: string, problem: string, hint = 'Correct the file; no rule has changed.') =>
  new ToolError('bad_file', `${file}: ${problem}`, { hint });

async function readText(file: string): Promise<string> {
  try {
    const info = await stat(file);
    if (!info.isFile() || info.size > MAX_FILE_BYTES) throw new Error('it is not a file of at most 8 MB');
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));
  } catch (error) {
    if (hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA'))
      throw badFile(file, 'it is not UTF-8 text.', 'Save it as UTF-8.');
    throw badFile(
      file,
      hasCode(error, 'ENOENT') ? 'there is no such file.' : `${messageOf(error)}.`,
      'Give the path of a file that action "save" wrote.',
    );
  }
}

/** Strict JSON with each value spelled as in `text`. A mock's body becomes a string, so that nothing can respell or reorder it. */
function toStrictJson(node: Node, text: string, depth = 0): string {
  const { type, offset, length, children = [] } = node;
  const inner = children.map((child) => toStrictJson(child, text, type === 'property' ? depth : depth + 1));
  if (type === 'object') return `{${inner.join(',')}}`;
  if (type === 'array') return `[${inner.join(',')}]`;
  if (type !== 'property') return text.slice(offset, offset + length);
  const [name, value] = children;
  const isBody = depth === FIELD_DEPTH && name?.value === 'body' && value?.type !== 'string' && value?.type !== 'null';
  return `${inner[0]}:${isBody ? JSON.stringify(inner[1]) : inner[1]}`;
}

/** Comments and trailing commas are allowed, since people edit these files. */
async function readJson(file: string): Promise<unknown> {
  const { parseTree, printParseErrorCode, visit } = await import('jsonc-parser');
  const text = await readText(file);
  if (!text.trim()) throw badFile(file, 'it is empty.');
  const objects: Set<string>[] = [];
  const options = { allowTrailingComma: true };
  const enter = () => {
    if (objects.push(new Set()) > MAX_DEPTH) throw badFile(file, `values are nested more than ${MAX_DEPTH} deep.`);
  };
  const leave = () => void objects.pop();
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(name, _offset, _length, line) {
        if (objects.at(-1)?.has(name)) throw badFile(file, `${quote(name)} is given twice, on line ${line + 1}.`);
        objects.at(-1)?.add(name);
      },
      onError(code, offset, length, line) {
        const found = quote(cut(text.slice(offset, offset + length), 40));
        throw badFile(file, `it is not JSON at ${found} on line ${line + 1} (${printParseErrorCode(code)}).`);
      },
    },
    options,
  );
  return rounded(parseExact(toStrictJson(parseTree(text, [], options) as Node, text)), JSON_FIELDS);
}

function problemText({ path: [field = 'top level', at, ...rest], message }: z.core.$ZodIssue): string {
  return [typeof at === 'number' ? `mock ${at + 1}` : field, ...rest, message].map(String).join(': ');
}

export async function loadMocks(file: string): Promise<(MockInput & { enabled?: boolean })[]> {
  const { data, error } = fileSchema.safeParse(await readJson(file));
  if (error) throw badFile(file, error.issues.slice(0, MAX_NAMED_PROBLEMS).map(problemText).join('; '));
  return data.mocks.map((mock, at) => {
    try {
      return { ...checkMock(mock), enabled: mock.enabled };
    } catch (problem) {
      throw badFile(file, `mock ${at + 1}: ${messageOf(problem)}`);
    }
  });
}

/** Even `overwrite` replaces only a set of mocks that this version can read. */
export async function saveMocks(
  file: string,
  mocks: (MockInput & { enabled?: boolean })[],
  { home, overwrite = false }: { home: string; overwrite?: boolean },
): Promise<void> {
  if (existsSync(file) && statSync(file).size)
    await loadMocks(file).catch((error: unknown) => {
      if (!hasCode(error, 'bad_file')) throw error;
      throw badFile(file, 'it exists and is not a set of mocks, so it was left alone.', 'Choose another path.');
    });
  saveFile(file, `${printExact({ version: VERSION, mocks }, 2)}\n`, {
    home,
    mayReplace: () => overwrite,
    hint: 'Choose another path, or give overwrite: true to replace its rules and comments.',
  });
}
