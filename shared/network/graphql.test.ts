import { expect, test } from 'vitest';
import { operationsOf } from './graphql.ts';

const json = (body, url = '/gql') => ({ url, requestBody: { text: JSON.stringify(body) } });
const text = (body, url = '/gql') => ({ url, requestBody: { text: body } });
const get = (fields) => ({ url: `/gql?${new URLSearchParams(fields)}#top` });
const form = (fields) => ({
  url: '/gql',
  requestBody: { parts: Object.entries(fields).map(([name, value]) => ({ name, value })) },
});
const listed = (request) =>
  operationsOf(request)
    .map(({ kind, name }) => `${kind} ${name ?? '-'}`)
    .join(', ');

const CART = 'query Cart { cart { id } }';
const PAY = 'mutation Pay($to: In = {a: "}"}) @traced { pay(to: $to) }';
const HASH = { persistedQuery: { version: 1, sha256Hash: 'ab12' } };

test.for([
  ['a named POST', json({ operationName: 'Pay', variables: {}, query: PAY }), 'mutation Pay'],
  ['no operationName', json({ operationName: null, query: PAY }), 'mutation Pay'],
  ['shorthand', json({ query: '{cart{id}}' }), 'query -'],
  ['no name', json({ query: 'mutation($a:ID){pay(a:$a)}' }), 'mutation -'],
  ['a subscription', json({ query: 'subscription Ticks{tick}' }), 'subscription Ticks'],
  ['a fragment first', json({ query: `fragment query on Query { mutation }\n${PAY}` }), 'mutation Pay'],
  ['comments', json({ query: `# query Old {\r\nmutation # )\n Pay { pay } # }` }), 'mutation Pay'],
  ['strings', json({ query: String.raw`query A { a(b: "\"} mutation B {", c: """ \""" } """) }` }), 'query A'],
  ['the chosen one of several', json({ query: `${CART} ${PAY}`, operationName: 'Pay' }), 'mutation Pay'],
  ['several, none chosen', json({ query: `${CART} ${PAY}` }), 'unknown Cart'],
  ['a batch', json([{ query: CART }, { query: PAY }, {}]), 'query Cart, mutation Pay, unknown -'],
  ['a name in the URL', json({ query: `${CART} ${PAY}` }, '/gql?operationName=Pay'), 'mutation Pay'],
  [
    'a batch named in the URL',
    json([{ query: CART }, { query: PAY }], '/?operationName=Cart'),
    'query Cart, mutation Pay',
  ],
  ['a GET', get({ query: CART, variables: '{}' }), 'query Cart'],
  ['a batch by GET', get({ query: JSON.stringify([{ query: CART }, { query: '{a}' }]) }), 'query Cart, query -'],
  ['a URL with a bare percent sign', { url: '/gql?query=query%20Sale{off(by:"5%")}' }, 'query Sale'],
  ['a document in the URL of a POST', json({ variables: {} }, '/?query=mutation+A{a}&operationName=A'), 'mutation A'],
  ['a hash', json({ operationName: 'Pay', extensions: HASH }), 'unknown Pay'],
  ['a hash by GET', get({ extensions: JSON.stringify(HASH) }), 'unknown -'],
  ['a documentId', json({ documentId: 'sha256:ab', variables: {} }), 'unknown -'],
  ["Relay's doc_id", json({ doc_id: '41', name: 'Cart', variables: {} }), 'unknown Cart'],
  ["Relay's id", json({ id: 'ab12', query: null, variables: {} }), 'unknown -'],
  ['an upload', form({ operations: JSON.stringify({ query: PAY }), map: '{}', 0: undefined }), 'mutation Pay'],
  ["Relay's upload", form({ id: 'Pay', query: PAY, variables: '{}' }), 'mutation Pay'],
  ['an encoded form', text(new URLSearchParams({ query: PAY }).toString()), 'mutation Pay'],
  ['application/graphql', text(`\ufeff# Pays\n${PAY}`), 'mutation Pay'],
  ['application/graphql shorthand', text('{ cart }'), 'query -'],
  ['a long body', json({ variables: { photo: 'x'.repeat(3e6) }, query: PAY }), 'mutation Pay'],
  ['a cut body', { url: '/', requestBody: { text: '[{"operationName":"Cart","qu', truncated: true } }, 'unknown Cart'],
])('operations are read from %s', ([, request, expected]) => {
  expect(listed(request)).toBe(expected);
});

test.for([
  json({ query: 'red query shoes' }),
  json({ query: 'query shoes (red)' }),
  json({ query: 'query the {brand} shop' }),
  json({ query: '{"match":{"a":1}}' }),
  json({ query: { match: {} } }),
  json([{ id: 1, name: 'Vase' }]),
  json({ documentId: 'd7', title: 'Notes' }),
  text('{"query":'),
  text('"'.repeat(100_001)),
  form({ name: 'Ada', id: '7' }),
  { url: '/search?query=100%' },
])('other requests have none: %#', (request) => {
  expect(listed(request)).toBe('');
});
