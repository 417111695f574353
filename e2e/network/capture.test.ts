import { readFileSync } from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { expect } from 'vitest';
import { bareDebugger, withoutAppglass } from '../support/bare-debugger.ts';
import { trafficTest } from './app.ts';
import { expectSameAnswers, expectSplitBatches } from './answers.ts';
import { keyedApi, keysIn } from './keys.ts';
import { BIG, detailsOf, idOf, inApp, noise, WORDS } from './server.ts';
import { expectSocketsToStop } from './sockets.ts';

const test = trafficTest();
const eventually = (read) => expect.poll(read, { timeout: 60_000 });

test('each request is listed once, with its outcome, and Metro is not', async ({ mcp, server }) => {
  await inApp(mcp, (origin) => traffic.tour(origin), server.origin);
  await inApp(mcp, () => console.error(new Error('makes LogBox call Metro')) ?? 1);
  await eventually(() => mcp.call('get_network_requests')).not.toContain('pending');
  const list = await mcp.call('get_network_requests');
  expect(list.match(/^r\d+ .*/gm).map((line) => line.replace(/^r\d+ | \d+ms.*|(?<=\/drop failed).*/g, ''))).toEqual([
    ...Array(4).fill('GET /json 200'),
    'GET /bytes?count=40 200',
    'POST /echo 200',
    'PUT /echo 200',
    'GET /redirect?to=/json 200',
    'GET /status?code=503 503',
    'GET /drop failed',
    'GET /never failed: timed out',
    'GET /never failed: aborted',
    'POST /echo 200',
    'GET /drop failed',
  ]);
  expect(await mcp.call('get_network_requests', { summary: true })).toMatch(
    /14 requests, 5 failed.*\nmethod: GET x11, POST x2, PUT x1/,
  );
  expect(await mcp.call('get_network_requests', { method: 'post', status: 200, maxRequests: 1 })).toMatch(
    /1 earlier request not shown[^]*POST \/echo/,
  );
  expect(await mcp.call('search_network', { urlPattern: 'NOWHERE' })).toBe('No request matches, out of 14.');
  expect(list.match(/\/drop failed.*/g)).toEqual(Array(2).fill(expect.stringContaining('failed: socket hang up')));
  expect(await detailsOf(mcp, '/redirect')).toMatch(/redirected .*to http:.*\/json\n/);
  expect(await detailsOf(mcp, '/echo')).toMatch(/from index\.js:\d+\n[^]*request body 7B\n {2}\{"a":1\}/);
});

test('a query gives one part of one side, and a miss shows what is there', async ({ mcp, server }) => {
  await inApp(
    mcp,
    (url) => traffic.loadJson(url, { method: 'POST', body: '{"asked":{"a.b":[1,2]}}' }),
    `${server.origin}/json`,
  );
  const found = await detailsOf(mcp, '/json', { query: '$.items[*].id' });
  expect(found).toMatch(/\n {2}\[9007199254740993,2\]$/);
  expect(found).not.toMatch(/headers\n|asked/);
  expect(await detailsOf(mcp, '/json', { query: 'asked["a.b"][-1]', include: 'request' })).toMatch(/\n {2}2$/);
  expect(await detailsOf(mcp, '/json', { include: 'response', maxBodyLength: 20 })).toMatch(
    /is an object with items, user, token_count\n.*\[\+\d+ chars/,
  );
  await expect(detailsOf(mcp, '/json', { query: 'user.age' })).rejects.toThrow(
    'There is no user.age: user is an object with name',
  );
  await expect(detailsOf(mcp, '/json', { query: 'items[0' })).rejects.toMatchObject({ code: 'bad_arguments' });
  await expect(mcp.call('get_request_details', { requestId: 'r99999' })).rejects.toMatchObject({ code: 'unknown_id' });
});

test('a start-up request is listed once, under its own run', async ({ mcp }) => {
  for (let run = 0; run < 2; run++) {
    await mcp.call('reload_app');
    await inApp(mcp, () => traffic.startUp);
  }
  await eventually(() => mcp.call('get_network_requests')).toMatch(
    /^paths.*\nr\d+ GET \/start-up 401.*\n── app restarted \(epoch \d+\) ──\nr\d+ GET \/start-up 401.*$/,
  );
  expect((await mcp.call('get_network_requests', { epoch: 'current' })).match(/start-up 401/g)).toHaveLength(1);
  expect(await detailsOf(mcp, 'start-up', { query: 'error' })).toContain('"Sign in first."');
});

test('a form arrives whole, and its record lists every part', async ({ mcp, server }) => {
  await inApp(
    mcp,
    (url, uri) => {
      const form = new FormData();
      form.append('tag', 'red');
      form.append('tag', 'blue');
      form.append('password', 'in-a-form-77');
      form.append('photo', { uri, name: 'photo.png', type: 'image/png' });
      return traffic.loadJson(url, { method: 'POST', body: form });
    },
    `${server.origin}/echo`,
    `data:image/png;base64,${noise(300).toString('base64')}`,
  );
  const { body, headers } = server.received.at(-1);
  const form = await new Response(body, { headers }).formData();
  expect([form.getAll('tag'), Buffer.from(await form.get('photo').arrayBuffer())]).toEqual([
    ['red', 'blue'],
    noise(300),
  ]);
  expect(await detailsOf(mcp, '/echo')).toMatch(
    /tag = "red"\n {2}tag = "blue"\n {2}password = "\[secret:password-\d+\]"\n {2}photo = file "photo.png" image\/png/,
  );
});

test('15 MB go down and up intact, and are recorded as a type and a size', async ({ mcp, server }) => {
  await inApp(
    mcp,
    async (origin) => {
      const body = await (await fetch(`${origin}/bytes?count=15000000`)).blob();
      return traffic.loadJson(`${origin}/echo`, {
        method: 'POST',
        body,
        headers: { 'content-type': 'application/octet-stream' },
      });
    },
    server.origin,
  );
  expect(server.received.at(-1).body.equals(noise(15_000_000))).toBe(true);
  expect(await detailsOf(mcp, '/bytes', { verbose: true })).toMatch(
    /response body application\/octet-stream 15\.0MB: binary$/,
  );
  expect(await detailsOf(mcp, '/echo', { include: 'request' })).toMatch(
    /request body application\/octet-stream 15\.0MB: binary$/,
  );
});

test('an endless stream reaches the app as it comes, and its record is capped', async ({ mcp, server }) => {
  const chars = await inApp(
    mcp,
    (url) =>
      new Promise((resolve) => {
        const request = new XMLHttpRequest();
        request.onprogress = () => request.responseText.length > 1_500_000 && resolve(request.responseText.length);
        request.open('GET', url);
        request.send();
      }),
    `${server.origin}/ticks?pad=200000`,
  );
  expect(chars).toBeGreaterThan(1_500_000);
  expect(await detailsOf(mcp, '/ticks')).toMatch(
    /200 streaming[^]*response body \d\.\dMB \(only its start was kept\)\n {2}data: tick/,
  );
  await mcp.call('reload_app');
  expect(await detailsOf(mcp, '/ticks')).toMatch(/failed: (the app restarted before it ended|aborted)/);
});

test('compressed bodies read the same whether or not the stack decoded them', async ({ mcp, server }) => {
  for (const as of ['gzip', 'br']) {
    await inApp(mcp, (url) => traffic.xhr(url, { responseType: 'blob' }), `${server.origin}/packed?as=${as}`);
    await eventually(() => detailsOf(mcp, `packed?as=${as}`)).toContain(WORDS);
  }
  const send = async (bytes, encoding) => {
    await inApp(
      mcp,
      (url, list, type) =>
        traffic.xhr(url, {
          method: 'POST',
          body: new Uint8Array(list),
          headers: { 'content-type': 'application/json', 'content-encoding': type },
        }),
      `${server.origin}/json`,
      [...bytes],
      encoding,
    );
    return detailsOf(mcp, '/json', { include: 'request' });
  };
  expect(await send(zlib.gzipSync(WORDS), 'gzip')).toContain(WORDS);
  expect(await send(zlib.brotliCompressSync(WORDS), 'br')).toContain(WORDS);
  expect(await send(zlib.gzipSync(WORDS).subarray(0, 14), 'gzip')).toContain(
    '14B: binary, or gzip that could not be decoded',
  );
});

test('a fetch that avoids XHR is captured once and mocked', async ({ mcp, server }) => {
  await inApp(
    mcp,
    () =>
      !!(globalThis.fetch = async () =>
        new Response('{"own":true}', { headers: { 'content-type': 'application/json' } })),
  );
  await mcp.call('network_mock', { action: 'add', url: '/stock', times: 1, body: { left: 0 } });
  await mcp.call('network_mock', { action: 'add', url: '/stock', times: 1, set: { extra: 1 } });
  const bodies = [];
  for (let round = 0; round < 3; round++)
    bodies.push((await inApp(mcp, (url) => traffic.loadJson(url), `${server.origin}/stock`)).body);
  expect(bodies).toEqual([{ left: 0 }, { own: true, extra: 1 }, { own: true }]);
  await eventually(() => mcp.call('get_network_requests')).toMatch(
    /^paths.*(\nr\d+ GET \/stock 200.*mocked by m\d+\)){2}\nr\d+ GET \/stock 200 \d+ms 12B$/,
  );
});

test("an app's own wrappers around fetch make no second record, and tamper applies once", async ({ mcp, server }) => {
  await inApp(mcp, () => {
    for (const name of ['x-inner', 'x-outer']) {
      const inner = fetch;
      globalThis.fetch = (url, init) =>
        Promise.resolve().then(() =>
          inner(url, { ...init, headers: { ...Object.fromEntries(new Headers(init?.headers)), [name]: '1' } }),
        );
    }
    return true;
  });
  await mcp.call('network_mock', { action: 'add', url: '/json?tampered', remove: ['items[0]'] });
  const answers = await inApp(
    mcp,
    (url) => Promise.all([url, url, `${url}?tampered`].map((one) => traffic.loadJson(one))),
    `${server.origin}/json`,
  );
  expect(answers.map(({ body }) => body.items.length)).toEqual([2, 2, 1]);
  await eventually(async () =>
    (await mcp.call('get_network_requests')).match(/^r\d+ GET \/json\S* \w+/gm).map((line) => line.slice(-3)),
  ).toEqual(['200', '200', '200']);
  expect(await detailsOf(mcp, 'tampered')).toMatch(/x-outer: 1\n {2}x-inner: 1/);
});

test('GraphQL operations are named, filtered and mocked one by one', async ({ mcp, server }) => {
  await mcp.call('network_mock', { action: 'add', operation: 'SaveBasket', body: { errors: [] } });
  const post = (body) =>
    inApp(
      mcp,
      (url, text) => traffic.loadJson(url, { method: 'POST', body: text }),
      `${server.origin}/gql`,
      JSON.stringify(body),
    );
  expect((await post({ query: 'query LoadBasket { basket { id } }' })).body.user).toEqual({ name: 'Ada' });
  expect((await post({ operationName: 'SaveBasket', query: 'mutation SaveBasket { save }' })).body).toEqual({
    errors: [],
  });
  expect((await mcp.call('get_network_requests', { urlPattern: 'loadbasket' })).match(/^r.*/gm)).toEqual([
    expect.stringMatching(/POST \/gql LoadBasket 200[^(]*$/),
  ]);
  expect(await mcp.call('search_network', { urlPattern: 'SaveBasket' })).toMatch(/SaveBasket 200.*mocked by/);
});

test('WebSocket frames are recorded both ways, with credentials masked', async ({ mcp, server }) => {
  const echoed = await inApp(
    mcp,
    (url) =>
      new Promise((resolve) => {
        const socket = new (class extends WebSocket {})(url);
        socket.onopen = () => [socket.send('{"authToken":"socket-tok-4417"}'), socket.send(new Uint8Array(5))];
        socket.onmessage = ({ data }) =>
          typeof data === 'string' || resolve(socket instanceof WebSocket && data.byteLength);
      }),
    `${server.origin.replace('http', 'ws')}/live`,
  );
  expect(echoed).toBe(5);
  expect(await detailsOf(mcp, '/live')).toMatch(
    /WS ws:.* 101 streaming, 4 frames[^]*sent \{"authToken":"\[secret:auth-token-1\]"\}\n.*sent binary 5B\n.*got \{"authToken":"\[secret:auth-token-1\]"\}/,
  );
});

test('offline ends WebSockets, and a sweep keeps back the mutations on one', ({ app }) =>
  expectSocketsToStop(app.engine));

test('a mocked XHR tells the app what a real one does, for each response type', async ({ mcp, server }) => {
  const request = (options) =>
    inApp(mcp, (url, given) => traffic.xhr(url, given), `${server.origin}/reflect?type=application/json`, {
      method: 'POST',
      body: WORDS,
      headers: { 'content-type': 'text/plain' },
      ...options,
    });
  const all = async () =>
    Promise.all(
      [{}, { incremental: true }, ...['json', 'blob', 'arraybuffer'].map((responseType) => ({ responseType }))].map(
        request,
      ),
    );
  const real = await all();
  for (const rule of [
    { body: WORDS },
    { headers: { 'x-added': '1' }, mode: 'tamper' },
    { remove: ['absent'] },
    { delayMs: 10 },
  ]) {
    await mcp.call('network_mock', { action: 'add', url: '/reflect', times: real.length, ...rule });
    expect(await all()).toEqual(real);
  }
  expect(server.received).toHaveLength(4 * real.length);
  expect(await mcp.call('get_network_requests')).toContain('the body has no absent');
  expect(await mcp.call('get_network_requests', { summary: true })).toContain('25 requests');
  await mcp.call('network_mock', { action: 'add', url: '/reflect', delayMs: 100_000, status: 200 });
  expect((await request({ timeout: 20 })).events).toEqual(['timeout 4 0']);
  expect((await request({ abort: true })).events).toEqual(['abort 4 0']);
});

test('the app gets the same from a mock as from a server, for each kind of answer', ({ mcp, server }) =>
  expectSameAnswers(mcp, server));

test('a batch is mocked operation by operation', ({ mcp, server }) => expectSplitBatches(mcp, server));

test('a body is served as it was written after saving and loading, and a real token is not saved', async ({
  app,
  mcp,
  server,
}) => {
  const body = `{"token":"made-up-tok-5521","id":${BIG},"price":1.50}`;
  const load = (route, init = {}) =>
    inApp(mcp, async (...args) => (await fetch(...args)).text(), server.origin + route, init);
  await load('/json', { headers: { authorization: 'Bearer real-tok-880213' } });
  await mcp.call('network_mock', { action: 'add', url: '/pasted', body: { token: 'real-tok-880213' } });
  // An MCP library would round the number before it is sent.
  const { url, token } = app.engine.info;
  await fetch(url, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"network_mock","arguments":{"action":"add","url":"/crème brûlée","body":${body}}}}`,
  }).then((response) => response.text());
  const signIn = () => load(`/cr%C3%A8me%20br%C3%BBl%C3%A9e`).then(() => detailsOf(mcp, '/cr'));
  expect(await signIn()).toContain(`"id":${BIG}`);
  await load('/json', { headers: { authorization: 'Bearer made-up-tok-5521' } });
  const file = path.join(app.engine.home, 'exact-mocks.json');
  const flow = path.join(app.engine.home, 'exact-mocks.yaml');
  await mcp.call('save_flow', { last: 6, path: flow });
  expect(readFileSync(flow, 'utf8')).toMatch(
    new RegExp(String.raw`token: .?\[secret:[^]*token: made-up-tok-5521\s+id: ${BIG}\s+price: 1\.50\n`),
  );
  await mcp.call('network_mock', { action: 'save', path: file });
  await mcp.call('network_mock', { action: 'clear' });
  await mcp.call('network_mock', { action: 'load', path: file });
  expect(readFileSync(file, 'utf8')).not.toContain('real-tok');
  // Compared in the app, because a result would be masked.
  const isSame = async (route, text) => (await (await fetch(route)).text()) === text;
  expect(await inApp(mcp, isSame, `${server.origin}/crème brûlée`, body)).toBe(true);
});

test('a flow sees escaped and masked requests, and leaves a long poll open', async ({ mcp, server }) => {
  const send = (route, init = {}) =>
    `- execute_in_app: ${JSON.stringify({ expression: `void fetch('${server.origin}${route}', ${JSON.stringify(init)})` })}`;
  const run = (...steps) => mcp.call('run_flow', { yaml: steps.join('\n'), waitMs: 600_000 });
  const sent = send('/json?to=kim%40example.org', { method: 'POST', body: 'password=flow+pass+4410' });
  const found = '- assertRequest: {url: kim@example.org, body: {password: flow pass 4410}}';
  await expect(run(sent, found, '- assertRequest: {url: kim@example.org, count: 0}')).rejects.toThrow(
    'Expected 0 matching requests, and there was 1',
  );
  expect(await run(send('/never?transport=polling'), '- assertRequest: /never', '- assertNoErrors')).toContain(
    'still open: GET /never',
  );
});

test('times, errors and hit counts serve a retry test, across a reload', async ({ mcp, server }) => {
  const status = () =>
    inApp(
      mcp,
      (url) => fetch(url).then((response) => response.status, String),
      `${server.origin}/orders/7/items?page=1`,
    );
  await mcp.call('network_mock', { action: 'add', url: '/orders', method: 'POST', status: 418 });
  await mcp.call('network_mock', { action: 'add', url: '/orders/*/items', times: 1, networkError: 'No route' });
  await mcp.call('network_mock', { action: 'add', url: String.raw`/orders\/\d+\//`, times: 2, status: 503 });
  expect([await status(), await status()]).toEqual(['TypeError: Network request failed', 503]);
  await mcp.call('reload_app');
  expect([await status(), await status()]).toEqual([503, 200]);
  expect(await mcp.call('network_mock', { action: 'list' })).toMatch(
    /418 {2}0 hits\n.*network error {2}1 of 1 hit, used up\n.*503 {2}2 of 2 hits, used up/,
  );
  expect(await mcp.call('get_network_requests')).toMatch(/note mocks active: m\d+\n[^]*failed: No route/);
});

test('a native request that got past a rule is announced, and fails its flow', async ({ mcp, server }) => {
  const expression = `require('react-native').Networking.sendRequest('GET', '', '${server.origin}/native', {}, null, 'text', false, 0, () => {}, false)`;
  const steps = [{ mock: { url: '/native' } }, { execute_in_app: { expression } }, { assertRequest: '/native' }];
  await expect(mcp.call('run_flow', { yaml: JSON.stringify(steps) })).rejects.toThrow(
    /mock_missed: .*native.* went out/,
  );
  await mcp.call('network_mock', { action: 'add', url: '/native', status: 204 });
  await mcp.call('execute_in_app', { expression });
  await eventually(() => mcp.call('get_network_requests')).toMatch(/2 requests got past unchanged[^]*m\d+ missed it/);
});

test('offline and slow leave mocks alone', async ({ mcp, server }) => {
  const load = (route) =>
    inApp(mcp, (url) => fetch(url).then((response) => response.status, String), server.origin + route);
  await mcp.call('network_mock', { action: 'add', url: '/cached', status: 203 });
  expect(await mcp.call('network_condition', { mode: 'offline' })).toContain('has not loaded NetInfo');
  expect([await load('/json'), await load('/cached'), server.received]).toEqual([
    'TypeError: Network request failed',
    203,
    [],
  ]);
  await mcp.call('network_condition', { mode: 'slow', latencyMs: 200 });
  expect(
    await inApp(
      mcp,
      (url) => Promise.race([fetch(url), new Promise((resolve) => setTimeout(resolve, 100, 'timer first'))]),
      `${server.origin}/json`,
    ),
  ).toBe('timer first');
  await eventually(() => mcp.call('get_network_requests')).toMatch(
    /simulated as slow \(\+200 ms\)[^]*simulated offline[^]*\/json 200.*simulated slow\)$/,
  );
  await mcp.call('network_condition', { mode: 'normal' });
  expect([await load('/json'), await load('/cached')]).toEqual([200, 203]);
});

test('a replay sends the same bytes, and takes no credential to another origin', async ({ mcp, server }) => {
  const init = {
    method: 'POST',
    body: '{"password":"p&ss wörd \\"9"}',
    headers: { authorization: 'Bearer replayed-tok-31', 'content-type': 'application/json' },
  };
  await inApp(mcp, (url, given) => traffic.loadJson(url, given), `${server.origin}/json?api_key=key%2Fin-url-55`, init);
  const requestId = await idOf(mcp, '/json');
  expect(await mcp.call('network_replay', { requestId })).toMatch(/POST .*api_key=\[secret:api-key-1\] 200/);
  expect(server.received[1]).toEqual(server.received[0]);
  const url = `${server.origin.replace('127.0.0.1', 'localhost')}/echo`;
  await expect(mcp.call('network_replay', { requestId, url })).rejects.toMatchObject({ code: 'cannot_replay' });
  expect(await mcp.call('network_replay', { requestId, url, body: '{}', method: 'put' })).toContain(
    'another origin: authorization',
  );
  expect(server.received.at(-1)).toMatchObject({
    method: 'PUT',
    headers: expect.not.objectContaining({ authorization: expect.anything() }),
  });
});

test("keys that React Native's stack would carry through a redirect are left out", async ({ mcp }) => {
  await using keyed = await keyedApi(mcp);
  const { api, other, requestId, away } = keyed;
  expect(await mcp.call('app_request', { method: 'GET', url: away(302) })).toContain(
    'Left out x-api-key, x-auth-token',
  );
  await mcp.call('network_replay', { requestId, url: away(307), body: '{}' });
  await expect(mcp.call('network_replay', { requestId, url: away(307) })).rejects.toThrow('The body holds a secret');
  expect(other.received.map(keysIn)).toEqual([[], []]);
  await mcp.call('network_replay', { requestId });
  await mcp.call('app_request', { method: 'GET', url: `${api.origin}/echo`, auth: 'all' });
  expect(api.received.map((request) => keysIn(request).length)).toEqual([3, 1, 1, 3, 3]);
});

test('rules rest in an app that the engine has left, and can be switched on when it returns', async ({
  app,
  mcp,
  server,
}) => {
  const url = `${server.origin}/lease`;
  const ids = /m\d+/.exec(await mcp.call('network_mock', { action: 'add', url: '/lease', status: 500 })).slice();
  {
    await using bare = await bareDebugger(app);
    await bare.read(`void fetch('${url}?late')`);
    await eventually(() => server.received.map((request) => request.url)).toEqual(['/lease?late']);
  }
  await mcp.call('edit_mocks', { action: 'on', ids });
  await eventually(() => inApp(mcp, (one) => fetch(one).then(({ status }) => status), url)).toBe(500);
});

test('the app sends and receives the same bytes and events with and without Appglass', async ({ app, mcp, server }) => {
  const watched = await inApp(mcp, (origin) => traffic.tour(origin), server.origin);
  // Whether an aborted request reaches the server is a race.
  const takeReceived = () => server.received.splice(0).filter(({ url }) => url !== '/never');
  const sentWatched = takeReceived();
  {
    await using bare = await withoutAppglass(app);
    await bare.read(`void traffic.tour('${server.origin}').then((seen) => (traffic.seen = JSON.stringify(seen)))`);
    await eventually(() => bare.read('traffic.seen')).toBeDefined();
    expect(JSON.parse(await bare.read('traffic.seen'))).toEqual(watched);
    expect(takeReceived()).toEqual(sentWatched);
  }
  expect(await mcp.call('get_network_requests')).toContain('start-up requests may be missing');
});

test("the execbro SDK's buffers supply what came before the attach, and repeat nothing", async ({
  app,
  mcp,
  server,
}) => {
  {
    await using bare = await withoutAppglass(app);
    await bare.read('traffic.imitateSdk()');
  }
  await inApp(mcp, (url) => traffic.loadJson(url), `${server.origin}/json`);
  await eventually(() => mcp.call('get_network_requests', { epoch: 'current' })).toMatch(
    /^paths.*\nr\d+ POST \S*\/early pending\nr\d+ GET \S*\/json 200.*$/,
  );
  await inApp(mcp, () =>
    Object.assign(__EXECBRO__.getNetworkEntries()[0], { completed: true, status: 201, responseBody: '{"early":true}' }),
  );
  expect(await detailsOf(mcp, '/early')).toMatch(/ 201\n[^]*authorization: Bearer \[secret:[^]*"early":true/);
});

test("Expo's second report of a request adds its redirects, and no second record", async ({ app, mcp, server }) => {
  const url = `${server.origin}/json`;
  const wallTime = (await inApp(mcp, (one) => traffic.loadJson(one).then(Date.now), url)) / 1000;
  const startedAt = app.engine.services.timeline.list('request').at(-1).time / 1000;
  // Only a real Expo build sends these, so they are put on the session by hand.
  const send = (name, params) =>
    app.engine.services.runtimes
      .list()[0]
      .cdp.emit('event', `Network.${name}`, { requestId: 'expo-1', referrerPolicy: 'no-referrer', ...params });
  send('requestWillBeSent', {
    wallTime: startedAt,
    request: { url, method: 'GET', headers: { 'User-Agent': 'okhttp' } },
  });
  send('requestWillBeSent', {
    wallTime,
    request: { url: `${url}/moved`, method: 'GET' },
    redirectResponse: { status: 301 },
  });
  expect((await mcp.call('get_network_requests', { urlPattern: '/json' })).match(/^r\d+/gm)).toHaveLength(1);
  expect(await detailsOf(mcp, '/json')).toMatch(/redirected \(301\) to .*moved[^]*user-agent: /);
});
