// Runs in the engine and, lowered to ES5, in the app.
import type { Body } from '../timeline/request.ts';
import { isContainer } from './path.ts';
import { percentDecoded } from './url.ts';

/** `unknown` where the request does not say, as when a persisted operation is sent without its text. */
export type OperationKind = 'query' | 'mutation' | 'subscription' | 'unknown';

export interface Operation {
  name?: string;
  kind: OperationKind;
}

type Fields = Record<string, unknown>;

/** Strings and comments, which may hold brackets, and the brackets outside them. */
const STRUCTURE = /"""(?:\\"""|[\s\S])*?(?:"""|$)|"[^"\\]*(?:\\.[^"\\]*)*"?|#.*|[{}()]/g;
/** What comes before a definition's selection, with its arguments left out. It is empty for `{ shorthand }`. */
const HEAD = /^(?:(query|mutation|subscription)(?: (\w+))?(?: ?@ ?\w+)*|(fragment) \w+ on \w+(?: ?@ ?\w+)*)?$/;
const DOCUMENT_START = /^[\s,]*(#|"|(query|mutation|subscription|fragment)\b|\{[\s,]*[A-Za-z_.#])/;
const JSON_FIELD = /"(query|operationName|variables|persistedQuery|documentId|doc_id)"/;
const FORM_FIELD = /^(query|operationName|operations|variables|extensions|documentId|doc_id|id|name)$/;

const asName = (value: unknown) => (typeof value === 'string' && /^\w+$/.test(value) ? value : undefined);

function parse(text: unknown): unknown {
  try {
    return typeof text === 'string' ? JSON.parse(text) : text;
  } catch {
    // Not JSON, which most text is not.
    return undefined;
  }
}

/** The operations that a document defines. There are none in other text, such as the words of a search. */
function definedIn(document: unknown): Operation[] {
  if (typeof document !== 'string' || !DOCUMENT_START.test(document)) return [];
  const structure = new RegExp(STRUCTURE.source, 'g');
  const operations: Operation[] = [];
  let [head, depth, from] = ['', 0, 0];
  for (let found = structure.exec(document); found; found = structure.exec(document)) {
    const [token] = found;
    if (!depth) head += `${document.slice(from, found.index)} `;
    from = structure.lastIndex;
    if (token === '{' && !depth) {
      const words = HEAD.exec(head.replace(/[\s,]+/g, ' ').trim());
      if (!words) return [];
      if (!words[3]) operations.push({ name: words[2], kind: (words[1] ?? 'query') as OperationKind });
      head = '';
    }
    if (token === '{' || token === '(') depth++;
    else if ((token === '}' || token === ')') && --depth < 0) return [];
  }
  return depth || /[^\s,]/.test(head + document.slice(from)) ? [] : operations;
}

/** Apollo and urql send a hash in `extensions`, or a `documentId`. Relay sends a `doc_id`, or an `id` with variables. */
function isPersisted({ extensions, documentId, doc_id: docId, id, variables }: Fields): boolean {
  const more = parse(extensions);
  const hasId = (id ?? documentId ?? docId) !== undefined && variables !== undefined;
  return hasId || docId !== undefined || (isContainer(more) && more.persistedQuery !== undefined);
}

/** The one operation that a server would run for these fields. */
function chosenBy(fields: unknown, nameInUrl?: string): Operation | undefined {
  if (!isContainer(fields)) return undefined;
  const defined = definedIn(fields.query);
  const name = asName(fields.operationName) ?? nameInUrl;
  const [first] = defined;
  if (!first) return name || isPersisted(fields) ? { name: name ?? asName(fields.name), kind: 'unknown' } : undefined;
  const named = defined.find((operation) => name !== undefined && operation.name === name);
  const areAlike = defined.every(({ kind }) => kind === first.kind);
  return named ?? { name: name ?? first.name, kind: areAlike ? first.kind : 'unknown' };
}

function inJson(json: unknown, nameInUrl?: string): Operation[] {
  const chosen = Array.isArray(json) ? json.map((fields) => chosenBy(fields)) : [chosenBy(json, nameInUrl)];
  return chosen.some(Boolean) ? chosen.map((operation) => operation ?? { kind: 'unknown' }) : [];
}

/** An upload has its JSON in `operations`, and graphql-request puts a batch that it sends by GET in `query`. */
function inForm(fields: Fields, nameInUrl?: string): Operation[] {
  const json = parse(fields.operations ?? fields.query);
  return inJson('operations' in fields || Array.isArray(json) ? json : fields, nameInUrl);
}

function fieldsOf(encoded: string): Fields {
  const fields: Fields = {};
  for (const pair of encoded.split('&')) {
    const name = pair.slice(0, Math.max(0, pair.indexOf('=')));
    if (FORM_FIELD.test(name)) fields[name] = percentDecoded(pair.slice(name.length + 1).replace(/\+/g, ' '));
  }
  return fields;
}

function inBody({ text = '', parts, truncated }: Body, nameInUrl?: string): Operation[] {
  if (parts) {
    const fields: Fields = {};
    for (const { name, value } of parts) if (FORM_FIELD.test(name)) fields[name] = value;
    return inForm(fields, nameInUrl);
  }
  if (/^[\w%.-]+=/.test(text)) return inForm(fieldsOf(text), nameInUrl);
  if (!/^\s*(\[|\{\s*")/.test(text)) return inJson({ query: text }, nameInUrl);
  // Whatever follows the cut may change the kind.
  if (truncated) return inJson({ operationName: /"operationName"\s*:\s*"(\w+)"/.exec(text)?.[1] }, nameInUrl);
  return JSON_FIELD.test(text) ? inJson(parse(text), nameInUrl) : [];
}

/** The GraphQL operations that a request asks for, in order: one, or one for each item of a batch. Other requests have none. */
export function operationsOf({ url, requestBody }: { url: string; requestBody?: Body }): Operation[] {
  const inUrl = fieldsOf(/\?([^#]*)/.exec(url)?.[1] ?? '');
  const sent = requestBody ? inBody(requestBody, asName(inUrl.operationName)) : [];
  // A server may take the document from the URL although there is a body.
  return sent.length && (sent[0]?.kind !== 'unknown' || !definedIn(inUrl.query).length) ? sent : inForm(inUrl);
}

/** The names of some operations, joined by commas, as a request's record has them. */
export const namesOf = (operations: Operation[]): string | undefined =>
  operations
    .map(({ name }) => name)
    .filter(Boolean)
    .join(',') || undefined;
