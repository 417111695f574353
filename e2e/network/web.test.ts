import { expect } from 'vitest';
import { startWebEngine } from '../devices/expo-web.ts';
import { CHROMIUM } from '../support/browser.ts';
import { perFile, test as base } from '../support/test.ts';
import { expectSameAnswers, expectSplitBatches } from './answers.ts';
import { expectKeysToStay } from './keys.ts';
import { detailsOf, inApp, noise, startServer } from './server.ts';
import { expectSocketsToStop } from './sockets.ts';

async function openPage() {
  const server = await startServer();
  const engine = await startWebEngine();
  await engine.mcp.call('connect_app', { url: `${server.origin}/page` });
  return {
    server,
    engine,
    mcp: engine.mcp,
    async [Symbol.asyncDispose]() {
      await engine[Symbol.asyncDispose]();
      await server[Symbol.asyncDispose]();
    },
  };
}

const test = base.extend({ page: perFile(openPage) }).skipIf(!CHROMIUM);
const eventually = (read) => expect.poll(read, { timeout: 60_000 });

test("a browser's fetch is listed once, with its cookies, redirects and a Request's body", async ({
  page: { mcp },
}) => {
  await inApp(mcp, async () => {
    await fetch(`/reflect?type=text/plain&keep=sid%3D${['cookie', 'value', 7731].join('-')}`);
    await fetch(
      new Request('/redirect?code=307&to=/json', {
        method: 'POST',
        body: '{"query":"query Feed { id }"}',
        headers: { 'content-type': 'application/json' },
      }),
    );
  });
  await eventually(() => mcp.call('get_network_requests')).toMatch(
    /^paths.*\nr\d+ GET \/reflect.* 200.*\nr\d+ POST \/redirect\S+ Feed 200.*redirected\)$/,
  );
  await eventually(() => detailsOf(mcp, 'Feed')).toMatch(
    /redirected \(307\) to .*\/json\n[^]*cookie: sid=\[secret:sid-1\][^]*"name":"Ada"/,
  );
});

test("a tool's request follows redirects one by one, and its keys stay at their origin", ({ page: { mcp } }) =>
  expectKeysToStay(mcp));

test('offline ends WebSockets, and a sweep keeps back the mutations on one', ({ page }) =>
  expectSocketsToStop(page.engine));

test('a form that has only an iterator arrives whole, and its record lists every part', async ({
  page: { mcp, server },
}) => {
  await inApp(
    mcp,
    async (bytes) => {
      const form = new FormData();
      form.append('tag', 'red');
      form.append('tag', 'blue');
      form.append('photo', new File([new Uint8Array(bytes)], 'photo.png', { type: 'image/png' }));
      await fetch('/echo', { method: 'POST', body: form });
    },
    [...noise(300)],
  );
  const { body, headers } = server.received.findLast(({ url }) => url === '/echo');
  const form = await new Response(body, { headers }).formData();
  expect([form.getAll('tag'), Buffer.from(await form.get('photo').arrayBuffer())]).toEqual([
    ['red', 'blue'],
    noise(300),
  ]);
  expect(await detailsOf(mcp, '/echo')).toContain(
    'tag = "red"\n  tag = "blue"\n  photo = file "photo.png" image/png 300B',
  );
});

test('the app gets the same from a mock as from a server, for each kind of answer', ({ page: { mcp, server } }) =>
  expectSameAnswers(mcp, server));

test('a batch is mocked operation by operation', ({ page: { mcp, server } }) => expectSplitBatches(mcp, server));

test("a browser stores a mock's cookie, and a synchronous or twice-sent XHR stays off the server", async ({
  page: { mcp, server },
}) => {
  await mcp.call('network_mock', {
    action: 'add',
    url: '/held',
    headers: { 'set-cookie': 'tone=warm' },
    body: 'mocked',
  });
  await mcp.call('network_mock', { action: 'add', url: '/cut', networkError: 'No route' });
  await mcp.call('network_mock', { action: 'add', url: '/echo?changed', set: { method: 'changed' } });
  const seen = await inApp(mcp, () => {
    const send = (url, isAsync) => {
      const request = new XMLHttpRequest();
      request.open('POST', url, isAsync);
      try {
        request.send();
        if (isAsync) request.send();
        return request.responseText;
      } catch ({ name }) {
        return name;
      }
    };
    return [
      send('/held', false),
      send('/cut', false),
      send('/echo?changed', false),
      send('/cut', true),
      document.cookie,
    ];
  });
  expect(seen).toEqual([
    'mocked',
    'NetworkError',
    expect.stringContaining('"method":"changed"'),
    'InvalidStateError',
    expect.stringContaining('tone=warm'),
  ]);
  expect(server.received.filter(({ url }) => /held|cut/.test(url))).toEqual([]);
  await inApp(mcp, () => void (document.cookie = 'tone=; max-age=0'));
  await mcp.call('network_mock', { action: 'clear' });
  await mcp.call('clear_network');
});

test('a stream is recorded as it is read, and closes when the app lets go', async ({ page: { mcp, server } }) => {
  await inApp(mcp, async () => {
    globalThis.reader = (await fetch('/ticks')).body.getReader();
    await reader.read();
  });
  expect(await detailsOf(mcp, '/ticks')).toMatch(/200 streaming[^]*data: tick/);
  await inApp(mcp, () => reader.cancel());
  await eventually(() => server.received.at(-1).url).toBe('ticks closed');
  expect(await detailsOf(mcp, '/ticks')).not.toContain('streaming');
});

test("a browser's fetch and XHR are mocked, after a reload too", async ({ page: { mcp } }) => {
  await mcp.call('network_mock', { action: 'add', url: '/json?replaced', status: 418, body: { tea: true } });
  await mcp.call('network_mock', {
    action: 'add',
    url: '/json?tampered',
    set: { 'items[*].price': 0 },
    remove: ['user', 'token_count', 'items[*].id'],
  });
  await mcp.call('network_mock', { action: 'add', url: '/json?failed', networkError: 'No route' });
  await inApp(mcp, () => void setTimeout(() => location.reload(), (globalThis.isOld = 1))).catch(({ code }) =>
    expect(code).toMatch(/^app_(reloaded|refused)$/),
  );
  await eventually(() => inApp(mcp, () => typeof isOld).catch(String)).toBe('undefined');
  const answers = await inApp(mcp, () =>
    Promise.all(
      ['replaced', 'tampered', 'failed'].flatMap((kind) => [
        fetch(`/json?${kind}`).then(
          async (response) => [response.status, await response.json()],
          () => [0, null],
        ),
        new Promise((resolve) => {
          const request = Object.assign(new XMLHttpRequest(), {
            responseType: 'json',
            onloadend: () => resolve([request.status, request.response]),
          });
          request.open('GET', `/json?${kind}`);
          request.send();
        }),
      ]),
    ),
  );
  expect(answers).toEqual(
    [
      [418, { tea: true }],
      [200, { items: [{ price: 0 }, { price: 0 }] }],
      [0, null],
    ].flatMap((answer) => [answer, answer]),
  );
  expect((await mcp.call('get_network_requests', { epoch: 'current' })).match(/^r\d+ .*/gm)).toEqual(
    Array(6).fill(expect.stringContaining('mocked by')),
  );
});

test('what a frame, a worker, a beacon, a form or a synchronous request sends is stopped too', async ({
  page: { mcp, server },
}) => {
  const sendAll = (path) =>
    inApp(
      mcp,
      async (url) => {
        const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { name: 'sink' }));
        const code = `fetch(${JSON.stringify(url)}, { method: 'POST' }).catch(() => {}).then(() => postMessage(0))`;
        const worker = new Worker(URL.createObjectURL(new Blob([code])));
        navigator.sendBeacon(url, 'x');
        await Promise.all([
          new Promise((resolve) => (worker.onmessage = resolve)),
          frame.contentWindow.fetch(url, { method: 'POST' }).catch(() => {}),
        ]);
        const form = Object.assign(document.createElement('form'), { method: 'POST', action: url, target: 'sink' });
        await new Promise((resolve) => {
          frame.onload = resolve;
          document.body.appendChild(form).submit();
        });
        for (const added of [frame, form]) added.remove();
        const request = new XMLHttpRequest();
        request.open('POST', url, false);
        try {
          request.send();
          return request.status;
        } catch (error) {
          return error.name;
        }
      },
      server.origin + path,
    );
  const count = (path) => server.received.filter(({ url }) => url === path).length;
  try {
    await mcp.call('network_mock', { action: 'add', url: '/kept', status: 202 });
    expect(await sendAll('/kept')).toBe(202);
    expect(await mcp.call('get_network_requests', { urlPattern: '/kept' })).not.toMatch(/missed|got past/);
    expect(await sendAll('/free')).toBe(200);
    await mcp.call('network_condition', { mode: 'offline' });
    expect(await sendAll('/offline')).toBe('NetworkError');
  } finally {
    await mcp.call('network_condition', { mode: 'normal' });
    await mcp.call('network_mock', { action: 'clear' });
  }
  await eventually(() => count('/free')).toBe(5);
  expect([count('/kept'), count('/offline')]).toEqual([0, 0]);
});

test("a page's data is cleared only in its own name, with one load", async ({ page: { mcp, server } }) => {
  await inApp(mcp, () => localStorage.setItem('draft', 'kept'));
  const appId = 'com.example.ledger';
  await expect(mcp.call('manage_device', { action: 'clear_data', appId })).rejects.toMatchObject({ code: 'wrong_app' });
  for (const yaml of [
    `appId: ${appId}\n---\n- launchApp: {clearState: true}`,
    `- clearState: ${appId}`,
    'url: http://127.0.0.1:1/\n---\n- launchApp: {clearState: true}',
  ])
    await expect(mcp.call('run_flow', { yaml })).rejects.toMatchObject({ code: 'no_app' });
  expect(await inApp(mcp, () => localStorage.getItem('draft'))).toBe('kept');
  server.received.length = 0;
  await mcp.call('run_flow', { yaml: `url: ${server.origin}/page\n---\n- launchApp: {clearState: true}` });
  expect(await inApp(mcp, () => localStorage.getItem('draft'))).toBeNull();
  expect(server.received.filter(({ url }) => url === '/page')).toHaveLength(1);
});
