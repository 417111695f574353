import { expect, test } from 'vitest';
import { admitRequest } from './traffic.ts';
import { Vault } from './vault.ts';

const URL = 'https://api.example.com/x';
const base64 = (text) => Buffer.from(text).toString('base64');

test.for([
  'authorization',
  'proxy-authorization',
  'x-api-key',
  'apikey',
  'x-amz-security-token',
  'x-goog-api-key',
  'ocp-apim-subscription-key',
  'x-shopify-storefront-access-token',
  'x-hasura-admin-secret',
  'x-csrf-token',
  'x-firebase-appcheck',
  'x-auth',
  'x-session-id',
  'private-token',
])('header %s is masked', (name) => {
  expect(
    admitRequest(new Vault(true), URL, { requestHeaders: { [name]: 'a1b2c3d4e5f6' } }).requestHeaders[name],
  ).toMatch(/^\[secret:[\w-]+\]$/);
});

test('harmless headers, fields and code stay readable', () => {
  const vault = new Vault(true);
  const headers = {
    'x-request-id': 'a1b2c3d4e5f6',
    'x-idempotency-key': 'a1b2c3d4e5f7',
    'www-authenticate': 'Bearer realm="shop"',
    'x-ratelimit-remaining-tokens': '14000000',
    'access-control-allow-credentials': 'true',
    authorization: 'Bearer undefined',
    cookie: 'theme=dark',
  };
  const text = JSON.stringify({
    token_count: 12,
    max_tokens: '40961234',
    token_type: 'Bearer',
    nextPageToken: 'CiAKGjBpNDd2',
    key: 'row-12345678-abcdefgh',
    code: 'ERR_TOO_MANY_REQUESTS_429',
    author: 'ada-1815',
    shipping: 'express-24h',
    errors: { password: 'is too short', token: 'expired' },
    token: null,
  });
  expect(admitRequest(vault, URL, { responseHeaders: headers, responseBody: { text } })).toEqual({
    responseHeaders: headers,
    responseBody: { text },
  });
  for (const line of [
    'const token = getToken();',
    'password: z.string().min(8)',
    'password: "Enter your password"',
    '{"session_id":"3f2a9c1e77b04d5e9a"}',
    'e5 input "Password" #password empty',
    'token: response.data.token',
    'const token = sha256(input)',
    'Password: ',
  ])
    expect(vault.redact(line)).toBe(line);
  expect(vault.list()).toEqual([]);
});

test('a known value is masked in its common encodings, and where a preview cut it', () => {
  const vault = new Vault(true);
  const value = 'p@ss/wörd "9" +&x';
  vault.learnPassword(value);
  const forms = [
    value,
    encodeURIComponent(value),
    new URLSearchParams({ v: value }).toString(),
    JSON.stringify(JSON.stringify(value)),
    Buffer.from(value).toString('hex'),
    Buffer.from(value).toString('base64url'),
    ...['', 'a:', 'me@:'].map((user) => base64(user + value)),
    `${value.slice(0, 10)}…`,
  ];
  for (const form of forms) expect(vault.redact(form), form).toMatch(/^.{0,7}\[secret:password-1\].{0,4}$/);
});

test('short passwords are masked as whole words, and markers survive a second pass', () => {
  const vault = new Vault(true);
  for (const value of ['4821', 'ab', 'secret', 'password']) vault.learnPassword(value);
  const once = vault.redact('pin 4821, order 148210, about {value: "ab"} secret password');
  expect(once).toBe(
    'pin [secret:password-1], order 148210, about {value: "[secret:password-2]"} [secret:password-3] [secret:password-4]',
  );
  expect(vault.redact(once)).toBe(once);
  vault.redact('{"secret":"password-1"}');
  expect(vault.list()).toHaveLength(4);
});

test('a cut body does not end in half a credential', () => {
  const { responseBody } = admitRequest(new Vault(true), URL, {
    responseBody: { text: '{"a":1,"token":"half-a-secr', truncated: true },
  });
  expect(responseBody.text).toBe('{"a":1,"token":"');
});

test('a flood of found secrets pushes out neither named ones nor those in use', () => {
  const vault = new Vault(true);
  vault.add('mine', 'named-value-1');
  admitRequest(vault, URL, { requestHeaders: { authorization: 'Bearer in-use-value-2' } });
  for (let count = 0; count < 4100; count++) vault.redact(`token=flood-value-${count}x`);
  expect(vault.list().length).toBeLessThanOrEqual(2001);
  expect(vault.redact('named-value-1 in-use-value-2')).toBe('[secret:mine] [secret:token-1]');
});
