import { existsSync, statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { z } from 'zod';
import type { MockRule } from '../../../shared/network/mock.ts';
import { isContainer } from '../../../shared/network/path.ts';
import { hasCode, messageOf, ToolError } from '../../base/errors.ts';
import { cut, quote } from '../../base/text.ts';
import { saveFile } from '../../base/user-files.ts';
import type { Vault } from '../../vault/vault.ts';
import { checkMock, numberOrNumeral, writtenMockFields, type MockInput } from './mock-spec.ts';

const VERSION = 1;
const MAX_FILE_BYTES = 8 * 1024 * 1024;
const MAX_NAMED_PROBLEMS = 3;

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

/** Comments and trailing commas are allowed, since people edit these files. */
async function readJson(file: string): Promise<unknown> {
  const { parse, printParseErrorCode, visit } = await import('jsonc-parser');
  const text = await readText(file);
  if (!text.trim()) throw badFile(file, 'it is empty.');
  const objects: Set<string>[] = [];
  const options = { allowTrailingComma: true };
  visit(
    text,
    {
      onObjectBegin: () => void objects.push(new Set()),
      onObjectEnd: () => void objects.pop(),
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
  return parse(text, [], options);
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

/** Even `overwrite` replaces only a set of mocks that this version can read. Credentials are written as their handles. */
export async function saveMocks(
  file: string,
  rules: readonly MockRule[],
  vault: Vault,
  { home, overwrite = false }: { home: string; overwrite?: boolean },
): Promise<void> {
  if (existsSync(file) && statSync(file).size)
    await loadMocks(file).catch((error: unknown) => {
      if (!hasCode(error, 'bad_file')) throw error;
      throw badFile(file, 'it exists and is not a set of mocks, so it was left alone.', 'Choose another path.');
    });
  const mocks = rules.map(({ spec, enabled }) => ({ ...spec, ...(!enabled && { enabled }) }));
  saveFile(file, `${JSON.stringify({ version: VERSION, mocks: vault.redactData(mocks) }, null, 2)}\n`, {
    home,
    mayReplace: () => overwrite,
    hint: 'Choose another path, or give overwrite: true to replace its rules and comments.',
  });
}
