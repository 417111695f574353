import fc from 'fast-check';
import { expect } from 'vitest';
import { startEngine } from '../support/engine.ts';
import { perFile, test as base } from '../support/test.ts';
import { startServer } from './server.ts';

const test = base.extend({ server: perFile(startServer), other: perFile(startServer) });
const jwt = (claims) =>
  `eyJhbGciOiJIUzI1NiJ9.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.c2lnbmF0dXJlLTE`;
const base64 = (text) => Buffer.from(text).toString('base64');

const PLANTS = {
  bearer: (value) => ({ headers: { Authorization: `Bearer ${value}` } }),
  basic: (value) => ({ headers: { Authorization: `Basic ${base64(`ada:${value}`)}` } }),
  vendor: (value) => ({ headers: { 'X-Acme-Api-Key': value } }),
  cookie: (value) => ({ headers: { Cookie: `theme=dark; sid=${encodeURIComponent(value)}` } }),
  url: (value) => ({ query: `&access_token=${encodeURIComponent(value)}&page=2` }),
  json: (value, pad) => ({ body: { pad, user: { refreshToken: value } } }),
  nested: (value, pad) => ({ body: { pad, payload: JSON.stringify({ client_secret: value }) } }),
  wrapped: (value, pad) => ({ body: { pad, token: { value } } }),
  form: (value, pad) => ({ body: new URLSearchParams({ pad, 'user[password]': value }).toString() }),
  graphql: (value) => ({ body: { query: `mutation In { signIn(password: "${value}") { id } }` } }),
  jwt: (value) => ({ body: { blob: jwt({ sub: value }) }, hidden: jwt({ sub: value }).split('.')[1] }),
};

test('secrets planted in generated traffic are in no output, wherever it is cut', async ({ engine, mcp, server }) => {
  const value = fc.stringMatching(/^[A-Za-z\d+/=_.~-]{10,40}$/).map((text) => `Zq7${text}`);
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...Object.keys(PLANTS)),
      value,
      fc.string({ maxLength: 60 }),
      fc.integer({ min: 1, max: 150 }),
      async (kind, secret, pad, maxChars) => {
        const { query = '', hidden = secret, ...request } = PLANTS[kind](secret, pad);
        const sent = await mcp.call('http_request', {
          method: 'POST',
          url: `${server.origin}/reflect?type=text/plain${query}`,
          maxResultLength: maxChars,
          ...request,
        });
        const requestId = /^r\d+/.exec(sent)[0];
        const outputs = [
          sent,
          await mcp.call('get_request_details', { requestId, maxBodyLength: maxChars }),
          await mcp.call('get_request_details', { requestId, verbose: true }),
          await mcp.call('list_secrets'),
          await mcp
            .call('get_request_details', { requestId: hidden })
            .catch(({ text }) => (hidden === secret ? text : '')),
          JSON.stringify(engine.services.timeline.list('request').at(-1)),
          JSON.stringify(engine.services.timeline.list('call').slice(-5, -1)),
        ].join('\n');
        for (const form of [hidden, encodeURIComponent(hidden), base64(`ada:${hidden}`).slice(4)])
          expect(outputs).not.toContain(form.slice(0, 10));
      },
    ),
    { seed: 2718, numRuns: 80 },
  );
});

test('list_secrets gives origin and expiry, but no value or claim', async ({ mcp, server }) => {
  await mcp.call('http_request', {
    method: 'POST',
    url: `${server.origin}/reflect?type=application/json`,
    body: { id_token: jwt({ sub: 'ada-lovelace', exp: Math.round(Date.now() / 1000) + 5 * 3600 }) },
  });
  expect(await mcp.call('list_secrets')).toMatch(
    /^id-token-1 {2}http:\/\/127\.0\.0\.1:\d+ {2}request body id_token {2}\d+ m?s old {2}expires in 5 h$/,
  );
});

test('a secret goes only to its own origin, across redirects too', async ({ engine, mcp, server, other }) => {
  engine.services.vault.add('key', 'bound-value-42', server.origin);
  const get = (url, auth = {}) => mcp.call('http_request', { method: 'GET', url, auth: { secret: 'key', ...auth } });
  await get(`${server.origin}/redirect?to=/json`, { scheme: 'Basic' });
  expect(server.received.at(-1)).toMatchObject({ url: '/json', headers: { authorization: 'Basic bound-value-42' } });
  await expect(get(`${other.origin}/json`)).rejects.toMatchObject({ code: 'wrong_origin' });
  expect(other.received).toEqual([]);
  expect(await get(`${server.origin}/redirect?code=307&to=${other.origin}/json`, { header: 'X-Odd-Name' })).toContain(
    'did not follow the redirect',
  );
  expect(server.received.at(-1).headers['x-odd-name']).toBe('bound-value-42');
  expect(JSON.stringify(other.received.at(-1))).not.toContain('bound-value');
  await expect(get(`${other.origin}/json`)).rejects.toMatchObject({ code: 'wrong_origin' });
});

test('a bad header, scheme, URL or handle sends nothing', async ({ engine, mcp, server }) => {
  engine.services.vault.add('key', 'bound-value-42', server.origin);
  server.received.length = 0;
  for (const [args, code] of [
    [{ auth: { secret: 'key', header: 'X-A: 1\r\nX-B' } }, 'bad_header'],
    [{ auth: { secret: 'key', header: '' } }, 'bad_header'],
    [{ auth: { secret: 'key', scheme: 'Bearer\nX' } }, 'bad_header'],
    [{ headers: { 'x-a': 'one\r\ntwo' } }, 'bad_header'],
    [{ headers: { 'x-a': '[secret:key]' } }, 'bad_arguments'],
    [{ body: 'text' }, 'bad_arguments'],
    [{ url: 'ftp://127.0.0.1/x' }, 'bad_url'],
    [{ url: '/orders' }, 'bad_url'],
    [{ auth: { secret: 'appglass-agent-token' } }, 'unknown_secret'],
    [{ auth: { secret: 'APPGLASS_VIEWER_TOKEN' } }, 'unknown_secret'],
  ])
    await expect(mcp.call('http_request', { method: 'GET', url: server.origin, ...args })).rejects.toMatchObject({
      code,
    });
  expect(server.received).toEqual([]);
  expect(await mcp.call('list_secrets')).not.toContain('appglass');
});

test('http_request reports an error status, a dropped connection, a redirect loop and a stream', async ({
  mcp,
  server,
}) => {
  const get = (route) => mcp.call('http_request', { method: 'GET', url: server.origin + route });
  expect(await get('/status?code=404')).toMatch(/ 404 /);
  await expect(get('/drop')).rejects.toMatchObject({ code: 'request_failed' });
  await expect(get(`${'/redirect?to='.repeat(12)}/json`)).rejects.toThrow('more than 10 redirects');
  expect(await get('/ticks')).toContain('only its start was kept');
  expect(await get('/bytes?count=3000000')).toContain('3.0MB: binary');
});

test('APPGLASS_REDACT=off shows values, and handles still work', async ({ server }) => {
  await using engine = await startEngine({ APPGLASS_REDACT: 'off' });
  const url = `${server.origin}/echo`;
  expect(
    await engine.mcp.call('http_request', { method: 'GET', url, headers: { authorization: 'Bearer in-the-open-1' } }),
  ).toContain('Bearer in-the-open-1');
  expect(await engine.mcp.call('http_request', { method: 'GET', url, auth: { secret: 'token-1' } })).toContain(
    'Bearer in-the-open-1',
  );
});
