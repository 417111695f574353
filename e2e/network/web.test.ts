import { expect } from 'vitest';
import { startWebEngine } from '../devices/expo-web.ts';
import { CHROMIUM } from '../support/browser.ts';
import { perFile, test as base } from '../support/test.ts';
import { expectKeysToStay } from './keys.ts';
import { detailsOf, inApp, noise, startServer } from './server.ts';

async function openPage() {
  const server = await startServer();
  const engine = await startWebEngine();
  await engine.mcp.call('connect_app', { url: `${server.origin}/page` });
  return {
    server,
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
