import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { MockRule } from '../../../shared/network/mock.ts';
import { hasCode, messageOf, ToolError } from '../../base/errors.ts';
import type { Vault } from '../../vault/vault.ts';
import { checkMock, mockFields, type MockInput } from './mock-spec.ts';

const VERSION = 1;
const MAX_FILE_BYTES = 8 * 1024 * 1024;

const fileSchema = z.strictObject({
  version: z.literal(VERSION, `this Appglass reads version ${VERSION}`),
  mocks: z.array(z.strictObject({ ...mockFields, body: z.unknown().optional(), enabled: z.boolean().optional() })),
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
export async function loadMocks(file: string): Promise<(MockInput & { enabled?: boolean })[]> {
  const { parse, printParseErrorCode } = await import('jsonc-parser');
  const text = await readText(file);
  const errors: Parameters<typeof parse>[1] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0])
    throw badFile(
      file,
      `${printParseErrorCode(errors[0].error)} on line ${text.slice(0, errors[0].offset).split(/\r\n?|\n/).length}.`,
    );
  const { data, error } = fileSchema.safeParse(json);
  if (error)
    throw badFile(
      file,
      error.issues
        .slice(0, 3)
        .map((issue) => `${issue.path.join('.') || 'top level'}: ${issue.message}`)
        .join('; '),
    );
  return data.mocks.map((mock, at) => {
    try {
      return { ...checkMock(mock), enabled: mock.enabled };
    } catch (problem) {
      throw badFile(file, `mock ${at + 1}: ${messageOf(problem)}`);
    }
  });
}

/** Replaces only a file that is itself a set of mocks. Credentials are written as their handles. */
export async function saveMocks(file: string, rules: readonly MockRule[], vault: Vault): Promise<void> {
  if (await stat(file).catch(() => undefined))
    await loadMocks(file).catch(() => {
      throw badFile(file, 'it exists and is not a set of mocks, so it was left alone.', 'Choose another path.');
    });
  const mocks = rules.map(({ spec, enabled }) => ({ ...spec, ...(!enabled && { enabled }) }));
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, `${JSON.stringify({ version: VERSION, mocks: vault.redactData(mocks) }, null, 2)}\n`);
  } catch (error) {
    throw badFile(file, messageOf(error), 'Choose a path that can be written.');
  }
}
