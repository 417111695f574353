import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { patternProblem } from '../../main/features/network/pattern.ts';
import { toCurl } from '../../shared/network/curl.ts';
import { isDevTraffic, matches, operationOf } from '../../shared/network/match.ts';
import { programPath } from '../support/programs.ts';
import { startServer } from './server.ts';

test.for([
  ['ORDERS/7', true],
  ['/orders/*/items', true],
  ['/orders/*/items/', false],
  ['*/items?page=*', true],
  ['*/orders', false],
  ['*', true],
  ['https://*.example.com/*', true],
  [String.raw`/orders\/\d+\/items/`, true],
  [String.raw`/ORDERS\/\d/i`, true],
  ['/^orders/', false],
  ['/orders/7/', true],
  ['loadBasket', true],
  ['page=3', false],
])('pattern %s matches: %s', ([url, expected]) => {
  expect(
    matches({ url }, { method: 'GET', url: 'https://api.example.com/orders/7/items?page=2', operation: 'LoadBasket' }),
  ).toBe(expected);
});

test.for([
  '/(a+)+$/',
  '/(a|aa)*b/',
  '/(.*a){20}/',
  '/((a*)b?)+c/',
  String.raw`/\w*\w*!/`,
  '/a.*a.*a.*a.*b/',
  '/(a*)(a*)b/',
  String.raw`/(a)\1/`,
  '/(?=a)/',
  `/${'a?'.repeat(30)}${'a'.repeat(30)}/`,
  `/${'(a|a)'.repeat(30)}b/`,
])('%s could freeze the app', (pattern) => {
  expect(patternProblem(pattern)).toContain('could freeze the app');
});

test.for([
  String.raw`/\/users\/\d+$/`,
  '/(orders|cart)/',
  String.raw`/^https?:\/\/[^/]+\/v\d+\/users\/[^/]+\/posts\/\d+$/`,
  '/api.*orders.*page/',
  '/.*orders.*/',
  '/[0-9a-f]{8}-[0-9a-f]{4}/',
  String.raw`/items(\?.*)?$/`,
  '/(ab)+c/',
  String.raw`/users\/(\d+)\/posts\/(\d+)\/likes\/(\d+)/`,
])('%s is safe', (pattern) => {
  expect(patternProblem(pattern)).toBeUndefined();
});

test('operations are read from batches, URLs and bare queries, and not from searches', () => {
  expect(operationOf('/gql', '[{"operationName":"A"},{"query":"mutation B($id: ID) { b }"}]')).toBe('A,B');
  expect(operationOf('/gql?query=query+Feed%7Bid%7D')).toBe('Feed');
  expect(operationOf('/gql', 'query Bare { id }')).toBe('Bare');
  expect(operationOf('/search?query=100%', '{"query":"red query shoes"}')).toBeUndefined();
});

test("Metro's traffic is hidden under any host name, but not an API route on its port", () => {
  const hidden = (url) => isDevTraffic(url, ['8081']);
  expect(
    ['http://10.0.2.2:8081/index.bundle?dev=true', 'ws://localhost:8081/hot', 'http://localhost:8081/logs'].map(hidden),
  ).toEqual([true, true, true]);
  expect(
    ['http://10.0.2.2:8081/api/orders', 'https://api.example.com/logs', 'http://localhost:4010/status'].map(hidden),
  ).toEqual([false, false, false]);
});

test.skipIf(!programPath('curl') || process.platform === 'win32')(
  'a copied curl command sends the text as it was, and the shell expands nothing',
  async () => {
    await using server = await startServer();
    const text = `@it's $(echo MARK) \`echo MARK\` "$HOME"\n\\`;
    const command = toCurl({
      method: 'POST',
      url: `${server.origin}/echo?q=l'eau&n[]={1,2}`,
      requestHeaders: { 'x-note': `'; echo MARK; '` },
      requestBody: { text },
    });
    await promisify(execFile)('sh', ['-c', command], { env: { PATH: process.env.PATH } });
    expect(server.received).toMatchObject([
      { url: "/echo?q=l'eau&n[]={1,2}", headers: { 'x-note': `'; echo MARK; '` }, body: Buffer.from(text) },
    ]);
  },
);
