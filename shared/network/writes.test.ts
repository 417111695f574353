import { expect, test } from 'vitest';
import { operationsOf } from './graphql.ts';
import { isWrite } from './writes.ts';

const READ = { query: '{ cart { id } }' };
const ORDER = { query: '# query\nmutation Order { order { id } }' };
const PERSISTED = { operationName: 'Cart', extensions: { persistedQuery: { sha256Hash: 'ab' } } };

test.for([
  ['GET', '/cart', undefined, false],
  ['GET', '/graphql?operationName=Cart', undefined, false],
  ['GET', `/graphql?query=${encodeURIComponent(ORDER.query)}`, undefined, true],
  ['POST', '/graphql', READ, false],
  ['POST', '/graphql', [READ, READ], false],
  ['POST', '/graphql', [READ, ORDER], true],
  ['POST', '/graphql', PERSISTED, true],
  ['POST', '/search', { query: 'query about vases' }, true],
  ['PUT', '/saved-queries/1', READ, true],
  ['DELETE', '/cart', undefined, true],
  ['PURGE', '/cache', undefined, true],
])('%s %s %j is a write: %s', ([method, url, body, expected]) => {
  expect(isWrite(method, operationsOf({ url, requestBody: body && { text: JSON.stringify(body) } }))).toBe(expected);
});
