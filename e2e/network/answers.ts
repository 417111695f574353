// Checks of mocks that hold on every network stack.
import { expect } from 'vitest';
import { ANSWERS, BIG, inApp } from './server.ts';

/** Runs in the app, and gives all that it can tell of each answer. */
async function observe(origin, names, transports) {
  const isTelling = (name) => !/^(date|connection|keep-alive|transfer-encoding|access-control-.*)$/.test(name);
  const bytesOf = (buffer) => Array.from(new Uint8Array(buffer)).join();
  const sent = (method) => (method === 'POST' ? 'żółw' : undefined);
  const headers = { 'content-type': 'text/plain' };
  async function viaFetch(url, method, redirect) {
    const first = await fetch(url, { method, headers, body: sent(method), redirect });
    const response = first.clone();
    const { status, statusText, ok, redirected, type } = response;
    const shown = {};
    response.headers.forEach((value, name) => isTelling(name) && (shown[name] = value));
    const body = [await response.text(), bytesOf(await first.arrayBuffer())];
    return { status, statusText, ok, redirected, type, url: response.url, headers: shown, body };
  }
  const viaXhr = (url, method, responseType) =>
    new Promise((resolve) => {
      const xhr = new XMLHttpRequest();
      const events = [];
      for (const type of ['loadstart', 'progress', 'load', 'error', 'loadend']) {
        xhr.addEventListener(type, ({ loaded }) => events.push(`${type} ${xhr.readyState} ${loaded}`));
        xhr.upload.addEventListener(type, ({ loaded, total }) => events.push(`upload ${type} ${loaded}/${total}`));
      }
      xhr.addEventListener('readystatechange', () => events.push(`state ${xhr.readyState} ${xhr.status}`));
      xhr.addEventListener('loadend', () => {
        const { status, statusText, responseURL, response } = xhr;
        const lines = (xhr.getAllResponseHeaders() ?? '').split('\r\n');
        const xml = responseType ? undefined : xhr.responseXML?.documentElement.textContent;
        const body = responseType === 'arraybuffer' ? bytesOf(response) : response;
        const shown = lines.filter((line) => isTelling(line.split(':')[0]));
        resolve({ events, status, statusText, responseURL, headers: shown, xml, body });
      });
      xhr.open(method, url);
      xhr.setRequestHeader('content-type', 'text/plain');
      xhr.responseType = responseType;
      xhr.send(sent(method));
    });
  const ways = {
    fetch: [viaFetch, ['POST', 'follow'], ['HEAD', 'follow'], ['GET', 'manual']],
    xhr: [viaXhr, ['POST', ''], ['GET', 'arraybuffer']],
  };
  const seen = {};
  for (const transport of transports) {
    const [ask, ...options] = ways[transport];
    for (const [method, option] of options) {
      const answers = await Promise.all(names.map((name) => ask(`${origin}/answer/${name}`, method, option)));
      names.forEach((name, at) => (seen[`${name} ${transport} ${method} ${option}`] = answers[at]));
    }
  }
  return seen;
}

export async function expectSameAnswers(mcp, server, transports = ['fetch', 'xhr']) {
  const tour = (names = Object.keys(ANSWERS)) => inApp(mcp, observe, server.origin, names, transports);
  const mock = (rule) => mcp.call('edit_mocks', { action: 'prepend', rule });
  await mcp.call('network_mock', { action: 'clear' });
  const real = await tour();
  expect(real['ok fetch POST follow'].body[0]).toBe(ANSWERS.ok.body);
  expect(real['kept fetch POST follow'].body[0]).toContain('"method":"POST"');

  // Tampering that changes nothing, with the body read and with it left alone.
  const some = ['ok', 'none', 'denied', 'found'];
  for (const change of [{ remove: ['absent'] }, { mode: 'tamper', headers: { 'content-type': 'application/json' } }]) {
    await mock({ url: '/answer/', ...change });
    const tampered = await tour(some);
    expect(tampered).toEqual(Object.fromEntries(Object.keys(tampered).map((way) => [way, real[way]])));
  }
  await mcp.call('network_mock', { action: 'clear' });

  for (const [name, answer] of Object.entries(ANSWERS)) await mock({ url: `*/answer/${name}`, ...answer });
  server.received.length = 0;
  expect(await tour()).toEqual(real);
  expect(server.received.filter(({ url }) => url.startsWith('/answer'))).toEqual([]);

  await mock({ url: '/loop', status: 302, headers: { location: '/loop' } });
  expect(await inApp(mcp, (url) => fetch(url).catch(({ name }) => name), `${server.origin}/loop`)).toBe('TypeError');
  await mcp.call('network_mock', { action: 'clear' });
  await mcp.call('clear_network');
}

export async function expectSplitBatches(mcp, server) {
  const item = (name) => `{"query":"query ${name} { id }","variables":{"id":${BIG}}}`;
  const list = (...names) => `[${names.map(item).join()}]`;
  const real = (name) => `{"data":{"real":"${name}","id":${BIG}}}`;
  const ask = (url, init) =>
    inApp(mcp, async (...args) => (await fetch(...args)).text(), `${server.origin}/batch${url}`, init);
  const post = (body) => ask('', { method: 'POST', body, headers: { 'content-type': 'application/json' } });
  const inbox = '{ "data": {"unread": 1.0} }';
  await mcp.call('network_mock', { action: 'clear' });
  await mcp.call('network_mock', { action: 'add', operation: 'Inbox', body: inbox });
  await mcp.call('network_mock', { action: 'add', operation: 'Feed', set: { 'data.real': 'changed' } });
  await mcp.call('network_mock', { action: 'add', operation: 'Pay', status: 502, body: 'Down' });
  server.received.length = 0;

  expect(await post(list('Profile', 'Inbox', 'Feed'))).toBe(`[${real('Profile')},${inbox},${real('changed')}]`);
  expect(await ask(`?query=${encodeURIComponent(list('Inbox', 'Profile'))}`, {})).toBe(`[${inbox},${real('Profile')}]`);
  expect(await post(list('Inbox'))).toBe(`[${inbox}]`);
  expect(await post(list('Feed', 'Pay'))).toBe('Down');
  expect(server.received.map(({ url, body }) => String(body) || decodeURIComponent(url))).toEqual([
    list('Profile', 'Feed'),
    `/batch?query=${list('Profile')}`,
  ]);
  const listed = await mcp.call('get_network_requests', { urlPattern: '/batch' });
  expect(listed.match(/^r\d+ .*/gm)).toHaveLength(4);
  expect(listed).toMatch(/Profile,Inbox,Feed 200 .*mocked by m\d+ and m\d+/);
  expect(await mcp.call('network_mock', { action: 'list' })).toMatch(/3 hits\n.*1 hit\n.*1 hit/);
  await mcp.call('network_mock', { action: 'clear' });
  await mcp.call('clear_network');
}
