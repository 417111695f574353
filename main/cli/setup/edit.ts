import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, parse as parseJson, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import type { BridgeCommand } from '../../base/agent-config.ts';
import { isRecord } from '../../calls/arguments.ts';

const SERVER_NAME = 'appglass';

type Table = Record<string, unknown>;

/** Returns the file's text with our server in it and all else as it was, or throws with what is wrong with the file. */
export type Editor = (text: string, key: string, server: BridgeCommand) => string;

const lineEndOf = (text: string) => (text.includes('\r\n') ? '\r\n' : '\n');

function tableAt(parent: unknown, key: string): Table {
  if (!isRecord(parent)) throw new Error('it does not hold an object');
  const table = parent[key] ?? {};
  if (!isRecord(table)) throw new Error(`"${key}" is not an object`);
  return table;
}

/** What has to change. Fields and variables that the user added to our entry stay. */
function changesTo(current: Table, server: BridgeCommand): [string, unknown][] {
  if (current.url ?? current.serverUrl ?? current.httpUrl)
    throw new Error(`it already has an "${SERVER_NAME}" server that connects by URL`);
  const wanted = { ...server, ...(server.env && { env: { ...tableAt(current, 'env'), ...server.env } }) };
  return Object.entries(wanted).filter(([field, value]) => !isDeepStrictEqual(structuredClone(current[field]), value));
}

export const editJson: Editor = (text, key, server) => {
  const errors: ParseError[] = [];
  const root: unknown = parseJson(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error)
    throw new Error(`${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split('\n').length}`);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length, eol: lineEndOf(text) };
  const start =
    root === undefined ? `${text}${text && !text.endsWith('\n') ? lineEndOf(text) : ''}{}${lineEndOf(text)}` : text;
  return changesTo(tableAt(tableAt(root ?? {}, key), SERVER_NAME), server).reduce(
    (edited, [field, value]) =>
      applyEdits(edited, modify(edited, [key, SERVER_NAME, field], value, { formattingOptions })),
    start,
  );
};

/** No TOML library keeps comments, so our own tables are swapped as text, and the result is parsed to prove that nothing else moved. */
export const editToml: Editor = (text, key, server) => {
  const before = parseToml(text);
  const current = tableAt(tableAt(before, key), SERVER_NAME);
  const changes = changesTo(current, server);
  if (!changes.length) return text;
  const entry = { ...current, ...Object.fromEntries(changes) };
  const ownHeader = new RegExp(String.raw`^\s*\[\s*${key}\s*\.\s*["']?${SERVER_NAME}["']?\s*[.\]]`);
  let isOwn = false;
  const kept = text.split(/\r?\n/).filter((line) => {
    if (/^\s*\[/.test(line)) isOwn = ownHeader.test(line);
    return !isOwn || /^\s*#/.test(line);
  });
  const edited = `${kept.join('\n').trimEnd()}\n\n${stringifyToml({ [key]: { [SERVER_NAME]: entry } }).trim()}\n`
    .trimStart()
    .replaceAll('\n', lineEndOf(text));
  const expected = { ...before, [key]: { ...tableAt(before, key), [SERVER_NAME]: entry } };
  if (!isDeepStrictEqual(structuredClone(parseToml(edited)), structuredClone(expected)))
    throw new Error(`its "${key}" is written in a form that cannot be edited safely`);
  return edited;
};
