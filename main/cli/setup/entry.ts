import { isDeepStrictEqual } from 'node:util';
import type { BridgeCommand } from '../../base/agent-config.ts';
import { isRecord } from '../../calls/arguments.ts';

export const SERVER_NAME = 'appglass';

export type Table = Record<string, unknown>;

/** A kind of settings file. Both functions throw with what is wrong with the text. */
export interface Format {
  parse(text: string): unknown;
  /** Sets fields of our server, under `key`, and leaves the rest of the text as it is. */
  edit(text: string, key: string, fields: Table): string;
}

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** Parsers give objects without a prototype, which cloning evens out. */
const isSame = (a: unknown, b: unknown) => isDeepStrictEqual(structuredClone(a), structuredClone(b));

function tableAt(parent: unknown, key: string): Table {
  if (!isRecord(parent)) throw new Error('it does not hold an object');
  const table = parent[key] === undefined ? {} : parent[key];
  if (!isRecord(table)) throw new Error(`"${key}" is not an object`);
  return table;
}

/** Fields, variables and options of `mcp` that the user added to our entry stay. */
function merge(current: Table, { command, args, env }: BridgeCommand, defaults: Table): Table {
  if (current.url ?? current.serverUrl ?? current.httpUrl)
    throw new Error(`it already has an "${SERVER_NAME}" server that connects by URL`);
  if (current.disabled === true || current.enabled === false)
    throw new Error(`its "${SERVER_NAME}" server is switched off`);
  const given: unknown[] = Array.isArray(current.args) ? current.args : [];
  const options = given.includes('mcp') ? given.slice(given.indexOf('mcp') + 1) : [];
  return {
    ...defaults,
    ...current,
    command,
    args: [...args, ...options],
    ...(env && { env: { ...tableAt(current, 'env'), ...env } }),
  };
}

/** The text with our server in it. It is parsed again, to prove that the server is there and that nothing else moved. */
export function withServer(
  text: string,
  format: Format,
  key: string,
  bridge: BridgeCommand,
  defaults: Table = {},
): string {
  const before = format.parse(text);
  const servers = tableAt(before, key);
  const current = tableAt(servers, SERVER_NAME);
  const entry = merge(current, bridge, defaults);
  const changes = Object.entries(entry).filter(([field, value]) => !isSame(current[field], value));
  if (!changes.length) return text;
  try {
    const edited = format.edit(text, key, Object.fromEntries(changes));
    if (isSame(format.parse(edited), { ...(before as Table), [key]: { ...servers, [SERVER_NAME]: entry } }))
      return edited;
  } catch {
    // The file was valid, so it is the edit that does not fit it.
  }
  throw new Error(`its "${key}" is written twice, or in a form that cannot be edited safely`);
}
