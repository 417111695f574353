import { generateKeyPairSync } from 'node:crypto';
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

test('an ordinary password is masked where it is named, and an unusual one wherever it stands alone', () => {
  const vault = new Vault(true);
  for (const value of ['4821', 'ab', 'password', 'swordfish', '482913']) vault.learnPassword(value);
  for (const [text, masked] of [
    ['pin 4821, order 4821', 'pin [secret:password-1], order 4821'],
    ['{"code":4821,"year":4821}', '{"code":"[secret:password-1]","year":4821}'],
    ['{pw: "ab", name: "ab"}', '{pw: "[secret:password-2]", name: "ab"}'],
    ['{"password":"password"}', '{"password":"[secret:password-3]"}'],
    ['grant_type=password&password=password', 'grant_type=password&password=[secret:password-3]'],
    ['password: password\nnext', 'password: [secret:password-3]\nnext'],
    ['typed swordfish. See img/swordfish.png', 'typed [secret:password-4]. See img/swordfish.png'],
    ['sent 482913 at 1482913007', 'sent [secret:password-5] at 1482913007'],
  ]) {
    expect(vault.redact(text)).toBe(masked);
    expect(vault.redact(masked)).toBe(masked);
  }
  vault.redact('{"secret":"password-1"}');
  expect(vault.list()).toHaveLength(5);
});

test('the arguments of the call that typed an ordinary password do not show it', () => {
  const vault = new Vault(true);
  vault.learnPassword('earlier');
  using typed = vault.watchTyping();
  vault.learnPassword('test');
  expect(typed.mask('earlier test App.test.tsx')).toBe('earlier [secret:password-2] App.test.tsx');
});

test('data is masked by its names, owners and neighbours', () => {
  const [access, flagged] = ['Zq7Kd93mXw1Lp0Rt5Yb8', 'Hn4Vc62sQe9Jf3Ua7Gk1'];
  expect(
    new Vault(true).redactData({
      token: { access, type: 'bearer' },
      args: ['deploy', '--token', flagged, '--env', 'prod'],
      fields: [{ name: 'password', value: 'lantern' }],
      eventAppKey: '127.0.0.1:5655',
      testID: 'password',
    }),
  ).toEqual({
    token: { access: '[secret:access-1]', type: 'bearer' },
    args: ['deploy', '--token', '[secret:token-1]', '--env', 'prod'],
    fields: [{ name: 'password', value: '[secret:password-1]' }],
    eventAppKey: '127.0.0.1:5655',
    testID: 'password',
  });
});

test("a user's id in a cookie, and a file's key in a URL, stay readable elsewhere", () => {
  const vault = new Vault(true);
  const id = '0b9f6c1e-52a7-4d3b-9e84-7a1c2d3e4f50';
  const url = `${URL}/users/${id}?key=products/2026/vase-01.png`;
  const sent = admitRequest(vault, url, {
    url,
    requestHeaders: { cookie: `ajs_user_id=${id}; _shop=Zq7Kd93mXw1Lp0Rt` },
  });
  expect(sent.url).toBe(url);
  expect(vault.redact(`${id} Zq7Kd93mXw1Lp0Rt`)).toBe(`${id} [secret:shop-1]`);
});

test('each line of a key that was seen is masked alone', () => {
  const vault = new Vault(true);
  const key = generateKeyPairSync('ec', { namedCurve: 'P-521' }).privateKey;
  for (const format of [{ type: 'pkcs8' }, { type: 'sec1', cipher: 'aes-128-cbc', passphrase: 'lantern' }]) {
    const pem = key.export({ format: 'pem', ...format });
    const lines = pem.match(/^[\w+/]{64}$/gm);
    expect(vault.redact(pem)).toMatch(/^-----BEGIN[^]*\n\[secret:private-key-\d\]\n-----END .*\n$/);
    for (const line of lines) expect(vault.redact(line)).toMatch(/^\[secret:private-key-\d\]$/);
  }
});

test('a card number that was typed can be typed again by its handle', () => {
  const vault = new Vault(true);
  vault.learnTyped('4539 1488 0343 6467');
  expect(vault.valueToType('card-1')).toBe('4539 1488 0343 6467');
});

test('a cut body does not end in half a credential', () => {
  const { responseBody } = admitRequest(new Vault(true), URL, {
    responseBody: { text: '{"a":1,"token":"half-a-secr', truncated: true },
  });
  expect(responseBody.text).toBe('{"a":1,"token":"');
});

test('floods push out no secret that was named, sent or given in an answer of its own', () => {
  const vault = new Vault(true);
  const many = (make) => Array.from({ length: 2100 }, (_, count) => make(count));
  vault.add('mine', 'named-value-1');
  admitRequest(vault, URL, { requestHeaders: { authorization: 'Bearer in-use-value-2' } });
  admitRequest(vault, URL, { responseBody: { text: '{"token":"not-yet-sent-3"}' } });
  vault.redact('restored token=from-a-log-4');
  const list = many((count) => `"https://cdn.example.com/${count}.png?token=listed-value-${count}x"`).join();
  expect(admitRequest(vault, URL, { responseBody: { text: list } }).responseBody.text).not.toContain('listed-value');
  expect(vault.redact('from-a-log-4')).toBe('[secret:token-3]');
  many((count) => vault.redact(`token=logged-value-${count}x`));
  many((count) => admitRequest(vault, URL, { requestHeaders: { 'x-csrf-token': `sent-value-${count}x` } }));
  expect(vault.list()).toHaveLength(3 + 2000 + 2000 + 2100);
  expect(vault.redact('named-value-1 in-use-value-2 not-yet-sent-3 sent-value-0x')).toBe(
    '[secret:mine] [secret:token-1] [secret:token-2] [secret:csrf-token-1]',
  );
});
