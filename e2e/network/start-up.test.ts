import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { trafficTest } from './app.ts';
import { detailsOf, inApp } from './server.ts';

const test = trafficTest({ fixture: 'traffic', phoneArgs: ['--start-scripts'] });
const VERSION_1 = packagePath('e2e', 'fixtures', 'mocks', 'version-1.json');
const listed = async (mcp) => (await mcp.call('network_mock', { action: 'list' })).replace(/^m\d+ /gm, '');

test("where a script can run first, a rule covers the app's first line, and only as often as it says", async ({
  mcp,
}) => {
  await mcp.call('network_mock', { action: 'add', url: '/start-up', status: 204, times: 2 });
  const statuses = [];
  for (let run = 0; run < 3; run++) {
    await mcp.call('reload_app');
    statuses.push(await inApp(mcp, () => traffic.startUp));
  }
  expect(statuses).toEqual([204, 204, 401]);
  await expect
    .poll(() => mcp.call('get_network_requests'), { timeout: 30_000 })
    .toMatch(
      /^paths.*(\nr\d+ GET \/start-up 204.*mocked by m\d+\)\n── app restarted.*){2}\nr\d+ GET \/start-up 401 [^\n(]*$/,
    );
  expect(await detailsOf(mcp, 'start-up')).toMatch(/from index\.js:\d+/);
});

test('a bad rule gets a clear error and changes nothing', async ({ mcp }) => {
  await mcp.call('network_mock', { action: 'add', url: '/kept' });
  for (const [args, says] of [
    [{ url: '/(a+)+$/' }, 'could freeze'],
    [{ url: '/(open/' }, 'Unterminated group'],
    [{ url: ' ' }, 'needs `url`'],
    [{ url: 'x'.repeat(501) }, 'longer than 500'],
    [{ set: { 'items[0': 1 } }, 'cannot be read'],
    [{ remove: ['__proto__.x'] }, 'not a path'],
    [{ headers: { 'a b': '1' } }, 'not a valid header name'],
    [{ headers: { a: '1\n2' } }, 'not one line'],
    [{ status: 99 }, 'from 200 to 599'],
    [{ times: 0 }, 'times is 0'],
    [{ mode: 'replace', set: { a: 1 } }, 'never fetches'],
    [{ mode: 'tamper', body: '{}' }, 'is for mode'],
    [{ body: 'x'.repeat(1_100_000) }, 'larger than 1 MB'],
    [{ action: 'remove', id: 'm999' }, 'no mock m999'],
    [{ action: 'remove' }, 'needs its `id`'],
  ])
    await expect(mcp.call('network_mock', { action: 'add', url: '/x', ...args })).rejects.toThrow(says);
  expect(await listed(mcp)).toBe('/kept -> 200  0 hits');
});

test('rules are saved to the project and loaded again, and version 1 still opens', async ({ app, mcp }) => {
  await mcp.call('network_mock', { action: 'load', path: VERSION_1 });
  const rules = await listed(mcp);
  expect(rules).toBe(
    'POST /orders -> 500  0 of 1 hit\noperation LoadBasket -> real answer with set data.items[0].price; remove data.coupon  0 hits\n*/avatar.png -> network error after 300 ms  0 hits, switched off',
  );
  await mcp.call('network_mock', { action: 'save' });
  expect(JSON.parse(readFileSync(path.join(app.project.folder, '.appglass', 'mocks.json'), 'utf8'))).toEqual(
    JSON.parse(readFileSync(VERSION_1, 'utf8')),
  );
  await mcp.call('network_mock', { action: 'load' });
  expect(await listed(mcp)).toBe(rules);
  app.engine.services.vault.add('SESSION', 'named-tok-12');
  await mcp.call('network_mock', { action: 'add', url: '/session', body: [{ token: 'named-tok-12' }] });
  for (const action of ['save', 'load'])
    expect(await mcp.call('network_mock', { action })).toMatch(/note m\d+: the file has \[secret:…\]/);
  const saved = path.join(app.project.folder, '.appglass', 'mocks.json');
  const edited = readFileSync(saved, 'utf8').replace('500', '503');
  writeFileSync(saved, edited);
  await expect(mcp.call('network_mock', { action: 'save' })).rejects.toMatchObject({ code: 'exists' });
  expect(readFileSync(saved, 'utf8')).toBe(edited);
  await mcp.call('network_mock', { action: 'save', overwrite: true });
  expect(readFileSync(saved, 'utf8')).toContain('"status": 500');
  writeFileSync(saved, '{"version": 2, "mocks": []}');
  await expect(mcp.call('network_mock', { action: 'save', overwrite: true })).rejects.toThrow('left alone');
  copyFileSync(packagePath('package.json'), path.join(app.project.folder, 'other.json'));
  await expect(mcp.call('network_mock', { action: 'save', path: 'other.json' })).rejects.toThrow('left alone');
});

test('a file as editors save it loads the same, and a broken one loads nothing', async ({ app, mcp }) => {
  const clean = readFileSync(VERSION_1, 'utf8');
  const load = async (content) => {
    writeFileSync(path.join(app.project.folder, 'edited.json'), content);
    await mcp.call('network_mock', { action: 'clear' });
    await mcp.call('network_mock', { action: 'load', path: 'edited.json' });
    return listed(mcp);
  };
  expect(
    await load(`\ufeff// Checkout faults\r\n${clean.replaceAll('\n', '\r\n').replace(/\]\s*\}\s*$/, '],}')}`),
  ).toBe(await load(clean));
  const typed = clean.replace('500', '"500", "delayMs": null').replace('"tamper"', '" Tamper"');
  expect(await load(typed)).toBe(await load(clean));
  for (const [content, says] of [
    [' \n', 'it is empty'],
    [clean.replace('500', 'NaN'), 'not JSON at "NaN" on line 9'],
    [clean.replace('500', '500, "status": 404'), '"status" is given twice, on line 9'],
    [clean.replace('500', '"n/a"'), 'mock 1: status: '],
    [Buffer.from(`\ufeff${clean}`, 'utf16le'), 'not UTF-8'],
    [clean.slice(0, 60), 'on line'],
    [clean.replace('"version": 1', '"version": 2'), 'reads version 1'],
    [clean.replace('"times"', '"tmies"'), 'tmies'],
    [clean.replace('*/avatar.png', '/(a*)*/'), 'mock 3'],
  ]) {
    await expect(load(content)).rejects.toThrow(says);
    expect(await listed(mcp)).toBe('No mocks.');
  }
});

test('a mock sets headers, swaps a body, and is removed by its id', async ({ mcp, server }) => {
  const load = () =>
    inApp(
      mcp,
      async (url) => {
        const response = await fetch(url);
        return [response.status, response.headers.get('x-plan'), await response.text()];
      },
      `${server.origin}/status?code=200`,
    );
  const [id] = /m\d+/.exec(
    await mcp.call('network_mock', {
      action: 'add',
      url: '/status',
      mode: 'tamper',
      status: 402,
      headers: { 'X-Plan': 'free' },
      bodyReplace: 'pay up',
      device: 'a1',
    }),
  );
  expect(await load()).toEqual([402, 'free', 'pay up']);
  expect(await mcp.call('network_mock', { action: 'add', url: '/status' })).toContain(`${id} comes first`);
  await mcp.call('network_mock', { action: 'remove', id });
  expect(await load()).toEqual([200, null, '']);
});

test('mocks are switched, edited in place, put first and removed together', async ({ app, mcp, server }) => {
  const idOf = (text) => /m\d+/.exec(text)[0];
  const answer = () => mcp.call('app_request', { method: 'GET', url: `${server.origin}/json`, auth: 'none' });
  const id = idOf(await mcp.call('network_mock', { action: 'add', url: '/json', status: 500 }));
  expect(await mcp.call('edit_mocks', { action: 'off', ids: [id] })).toMatch(/^Switched off m.*switched off$/);
  expect(await answer()).toContain('/json 200');
  await mcp.call('edit_mocks', { action: 'on', ids: [id] });
  expect(await answer()).toContain('/json 500');
  await mcp.call('edit_mocks', { action: 'replace', ids: [id], rule: { url: '/json', set: { gone: null } } });
  expect(await answer()).toContain('"gone":null');
  const [{ id: device }] = app.engine.services.apps.list();
  const first = idOf(await mcp.call('edit_mocks', { action: 'prepend', rule: { url: '/json', status: 418 }, device }));
  expect(await answer()).toContain('/json 418');
  for (const args of [{ action: 'replace', ids: [id] }, { action: 'off' }, { action: 'on', ids: [id], rule: {} }])
    await expect(mcp.call('edit_mocks', args)).rejects.toMatchObject({ code: 'bad_arguments' });
  await expect(mcp.call('edit_mocks', { action: 'off', ids: [id, 'm0'] })).rejects.toMatchObject({
    code: 'unknown_id',
  });
  expect(await listed(mcp)).not.toContain('switched off');
  await mcp.call('edit_mocks', { action: 'remove', ids: [id, first, 'm0'] });
  expect(await listed(mcp)).toBe('No mocks.');
});

test("a flow's mock step waits out a pause as a call of its own", async ({ app, mcp }) => {
  const { control, timeline } = app.engine.services;
  const after = timeline.seq;
  const stepCalls = () => timeline.list('call', { after }).filter(({ tool }) => tool === 'edit_mocks');
  const pauseAtFirstStep = () =>
    stepCalls().length && (timeline.off('entry', pauseAtFirstStep), control.set({ paused: true }));
  timeline.on('entry', pauseAtFirstStep);
  const running = mcp.call('run_flow', { yaml: '- mock: {url: /json, status: 500}\n- clearMocks' });
  try {
    await expect.poll(() => stepCalls()[0]?.held).toBe(true);
    expect(await listed(mcp)).toBe('No mocks.');
  } finally {
    control.set({ paused: false });
  }
  await running;
  expect(stepCalls().map(({ phrase }) => phrase)).toEqual([
    'Add mock "/json"',
    expect.stringMatching(/^Remove mock m\d+$/),
  ]);
});

test('requests through the app take headers, a size and the newest credential', async ({ mcp, server }) => {
  const url = `${server.origin}/echo`;
  const sent = await mcp.call('app_request', {
    method: 'PATCH',
    url,
    body: [[1]],
    headers: { Authorization: 'Bearer older-tok-11' },
    maxResultLength: 9,
    device: 'a1',
  });
  expect(sent).toMatch(/\{"method"… \[\+\d+ chars/);
  expect(server.received[0]).toMatchObject({
    body: Buffer.from('[[1]]'),
    headers: { 'content-type': 'application/json' },
  });
  await inApp(mcp, (one) => traffic.loadJson(one, { headers: { authorization: 'Bearer newer-tok-22' } }), url);
  const requestId = /^r\d+/.exec(sent)[0];
  expect(
    await mcp.call('network_replay', {
      requestId,
      auth: 'auto',
      headers: { 'x-try': 2 },
      maxResultLength: 9,
      device: 'a1',
    }),
  ).toContain('{"method"…');
  expect(server.received.at(-1)).toMatchObject({
    method: 'PATCH',
    headers: { authorization: 'Bearer newer-tok-22', 'x-try': '2' },
  });
  expect(await mcp.call('search_network', { urlPattern: '/echo', maxResults: 1, device: 'a1' })).toContain(
    '2 earlier requests not shown',
  );
  expect(await mcp.call('clear_network', { device: 'a1' })).toMatch(/Cleared [34] requests/);
  expect(await mcp.call('get_request_details', { requestId, device: 'a1' })).toContain('PATCH');
  for (const [tool, args] of [
    ['get_network_requests', {}],
    ['get_request_details', { requestId }],
    ['clear_network', {}],
    ['network_mock', { action: 'add', url: '/x' }],
    ['network_condition', { mode: 'slow' }],
    ['network_replay', { requestId }],
    ['app_request', { method: 'GET', url }],
    ['vault_capture', { expression: '"x"', origin: url }],
  ])
    await expect(mcp.call(tool, { ...args, device: 'nowhere' })).rejects.toMatchObject({ code: 'unknown_device' });
});
