// Redacting data, in which a string's name is not part of its text.
import { findInHeader } from './find/headers.ts';
import { isNestedCredential } from './find/named.ts';
import { judgeWhole, type Finding, type Search } from './judge.ts';
import { ADDRESS_PART, POSTAL_PIN, mayOwnCredentials, sensitivityOf } from './names.ts';

export interface Redactor {
  search: Search;
  /** Masks a text, given what its place already shows to be a credential. */
  redact(text: string, findings?: Finding[]): string;
}

/** Shorter keys are the names of fields, and there are many. */
const MIN_SCANNED_KEY_CHARS = 16;
const HEADERS = /^(request|response)?headers$/i;

type Fields = Record<string, unknown>;

const findNested = (owner: string | undefined, field: string | undefined, value: string): Finding[] =>
  owner && isNestedCredential(owner, field, value)
    ? [{ start: 0, end: value.length, name: owner, value, reach: 'anywhere' }]
    : [];

/** Names that mean something else by their neighbours: the key of a row in a list, and India's postal PIN code. */
const isExplained = (label: string, fields: Fields, isRow: boolean) =>
  label === 'key' ? isRow : POSTAL_PIN.test(label) && Object.keys(fields).some((field) => ADDRESS_PART.test(field));

function findInField(fields: Fields, field: string, value: string, isRow: boolean, { search }: Redactor): Finding[] {
  const label = field === 'value' ? (fields.name ?? fields.key) : field;
  if (typeof label !== 'string' || isExplained(label, fields, isRow)) return [];
  return judgeWhole({ name: label, value, syntax: 'field' }, search);
}

/** An item may be named by the one before it, as in a command's arguments or an entry of a map. */
function findInItem(items: unknown[], index: number, value: string, { search }: Redactor): Finding[] {
  const name = items[index - 1];
  if (typeof name !== 'string' || value.startsWith('-')) return [];
  if (/^--?[\w-]+$/.test(name)) return judgeWhole({ name, value, syntax: 'variable' }, search);
  return items.length === 2 && /^[\w@-]+$/.test(name)
    ? judgeWhole({ name, value, syntax: 'loose' }, { ...search, isKnown: () => false })
    : [];
}

function redactValue(data: unknown, name: string, redactor: Redactor, isRow = false): unknown {
  if (typeof data === 'string') return redactor.redact(data);
  if (typeof data !== 'object' || data === null) return data;
  const owner = mayOwnCredentials(sensitivityOf(name)) ? name : undefined;
  if (Array.isArray(data))
    return data.map((item: unknown, index) =>
      typeof item === 'string'
        ? redactor.redact(item, [...findInItem(data, index, item, redactor), ...findNested(owner, undefined, item)])
        : redactValue(item, name, redactor, true),
    );
  const isHeaders = HEADERS.test(name);
  const find = (field: string, value: string) =>
    isHeaders || (/^(authorization|cookie)$/i.test(field) && /[ =]/.test(value))
      ? findInHeader(field, value)
      : [...findInField(data as Fields, field, value, isRow, redactor), ...findNested(owner, field, value)];
  return Object.fromEntries(
    Object.entries(data).map(([field, value]) => [
      field.length < MIN_SCANNED_KEY_CHARS ? field : redactor.redact(field),
      typeof value === 'string' ? redactor.redact(value, find(field, value)) : redactValue(value, field, redactor),
    ]),
  );
}

export const redactData = (data: unknown, redactor: Redactor): unknown => redactValue(data, '', redactor);
