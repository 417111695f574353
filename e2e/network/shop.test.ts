import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { readTraceFile } from '../../main/timeline/trace-file.ts';
import { signIn } from '../support/app.ts';
import { CHROMIUM, openDashboard, openPanel } from '../support/browser.ts';
import { trafficTest } from './app.ts';
import { detailsOf, inApp, startServer } from './server.ts';

const test = trafficTest({ env: { APPGLASS_SECRET_SHOP_PASSWORD: 'from-the-env-93' } }).extend({
  // The vault outlives a test, and binds secrets to origins. At a new origin, no other test's secret signs a request in.
  otherServer: async ({ app: _started }, use) => {
    await using server = await startServer();
    await use(server);
  },
});
const rawToken = ({ engine }) =>
  engine.services.vault.reveal(engine.services.vault.list().find(({ handle }) => handle.startsWith('token')).handle);

test('a receipt lists its requests, and names the mock that changed one', async ({ mcp }) => {
  const [id] = /m\d+/.exec(
    await mcp.call('network_mock', { action: 'add', url: '/products', set: { 'products[0].name': 'Zed' } }),
  );
  const receipt = await signIn(mcp);
  expect(receipt).toContain('button "Zed · $18.00"');
  expect(receipt).toMatch(
    new RegExp(
      String.raw`net POST /session 200 \(r\d+\)\nnet GET /products 200 \(r\d+, mocked by ${id}\)[^]*mocks active: ${id}`,
    ),
  );
  expect(await detailsOf(mcp, '/products')).toMatch(/from src\/api\.ts:\d+/);
});

test('an agent signs in and calls the API without reading a credential', async ({ app, mcp, otherServer: server }) => {
  const api = app.project.api.url;
  const said = [];
  const call = async (tool, args) => (said.push(await mcp.call(tool, args)), said.at(-1));
  expect(await call('app_request', { method: 'GET', url: `${api}/products`, auth: 'none' })).toContain(' 401 ');
  await call('input_text', { testID: 'email', text: 'shopper@example.com' });
  await call('input_text', { testID: 'password', secret: 'SHOP_PASSWORD' });
  await call('inspect_component', { componentName: 'SignInScreen' });
  expect(await call('tap', { testID: 'sign-in' })).toContain('route SignIn -> Products');
  const session = await detailsOf(mcp, '/session', { verbose: true });
  expect(session).toContain('"password":"[secret:SHOP_PASSWORD]"');
  const [, secret] = /"token":"\[secret:(.*?)\]"/.exec(session);
  expect(await call('list_secrets')).toContain(`${secret}  ${api}  response body token`);
  expect(await call('redux_get_state', { path: 'session' })).toContain(`[secret:${secret}]`);
  expect(await call('app_request', { method: 'POST', url: `${api}/orders`, body: { items: [1] } })).toMatch(
    / 201 .*\nauth authorization: Bearer \[secret:token-\d+\]/,
  );
  expect(await call('http_request', { method: 'GET', url: `${api}/products`, auth: { secret } })).toContain(
    'Amber Tumbler',
  );
  expect(await call('app_request', { method: 'GET', url: `${server.origin}/json` })).toContain('auth none');
  expect(server.received[0].headers.authorization).toBeUndefined();
  await expect(
    mcp.call('vault_capture', {
      expression: 'require("src/store").store.getState().session.token',
      origin: server.origin,
    }),
  ).rejects.toMatchObject({ code: 'wrong_origin' });
  await expect(mcp.call('input_text', { testID: 'email', secret })).rejects.toMatchObject({
    code: 'secret_not_typable',
  });
  for (const value of [rawToken(app), 'from-the-env-93'])
    expect(JSON.stringify([said, session, app.engine.services.timeline.all()])).not.toContain(value);
});

test('a stored token goes only where the app has sent it, or where vault_capture says', async ({
  mcp,
  otherServer,
}) => {
  await using api = await startServer();
  await inApp(mcp, () => {
    const state = { push: { token: 'not-this-one-1' }, account: { accessToken: ['stored', 'only', 8].join('-') } };
    globalThis.useAccount = { getState: () => state, setState() {}, subscribe() {} };
  });
  const get = ({ origin }) => mcp.call('app_request', { method: 'GET', url: `${origin}/echo` });
  const capture = (origin, more = '') =>
    mcp.call('vault_capture', { expression: `useAccount.getState().account.accessToken${more}`, origin });
  expect(await get(otherServer)).toContain('auth none: the app has sent no credential');
  await expect(capture('https://api.example.com')).rejects.toThrow('The app has made no request to');
  await capture(api.origin);
  await expect(capture(otherServer.origin, ' + " "')).rejects.toMatchObject({ code: 'wrong_origin' });
  const [requestId] = /^r\d+/.exec(await get(api));
  await mcp.call('network_replay', { requestId, url: `${otherServer.origin}/echo`, auth: 'auto' });
  expect(api.received.map(({ headers }) => headers.authorization)).toEqual(['Bearer stored-only-8']);
  expect(otherServer.received.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

test('a captured token is masked in logs, exports and the data folder', async ({ app, mcp, otherServer: server }) => {
  await inApp(mcp, () => void console.log('early', (globalThis.held = ['canary', 'tok', 2718].join('-'))));
  const captured = await mcp.call('vault_capture', { expression: 'Promise.resolve(held)', origin: server.origin });
  const marker = `[secret:${/^Captured (captured-\d+) {2}http:/.exec(captured)[1]}]`;
  await inApp(mcp, () => void console.log({ late: held }));
  const logs = await mcp.call('get_logs');
  expect(logs).toContain(`early ${marker}`);
  expect(logs).toContain(`late: "${marker}"`);
  expect(await mcp.call('app_request', { method: 'GET', url: `${server.origin}/echo` })).toContain(
    `"authorization":"Bearer ${marker}"`,
  );
  expect(server.received[0].headers.authorization).toBe('Bearer canary-tok-2718');
  await expect(mcp.call('vault_capture', { expression: '({held})', origin: server.origin })).rejects.toMatchObject({
    code: 'not_a_secret',
  });
  const trace = path.join(app.engine.home, 'export.appglass');
  await app.engine.features.live.traces.write(trace, {});
  expect(JSON.stringify(await readTraceFile(trace))).toContain(`early ${marker}`);
  expect(JSON.stringify(await readTraceFile(trace))).not.toContain('canary-tok');
  const files = readdirSync(app.engine.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  for (const file of files)
    expect(readFileSync(path.join(file.parentPath ?? file.path, file.name), 'latin1')).not.toContain('canary-tok');
});

test.skipIf(!CHROMIUM)(
  'the developer inspects, exports, mocks and keeps secrets in the dashboard',
  async ({ app, mcp, browser }) => {
    await signIn(mcp);
    const page = await openDashboard(browser, app.engine, { permissions: ['clipboard-read', 'clipboard-write'] });
    const button = (name) => page.getByRole('button', { name, exact: true });
    await openPanel(page, 'Network');
    await page.getByRole('searchbox').fill('products 200');
    await page.getByRole('region', { name: 'Requests' }).getByRole('button').last().click();
    await page.getByRole('tabpanel').getByText('products:').waitFor();
    await button('Copy as cURL').click();
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()), { timeout: 30_000 })
      .toContain(`-H 'authorization: Bearer [secret:token-`);
    const [download] = await Promise.all([page.waitForEvent('download'), button('Export HAR').click()]);
    const har = readFileSync(await download.path(), 'utf8');
    expect(JSON.parse(har).log.entries.at(-1).response).toMatchObject({
      status: 200,
      content: { text: expect.stringContaining('Amber') },
    });
    expect(har).not.toContain(rawToken(app));

    await button('Mock this').click();
    await page.getByRole('dialog').getByLabel('Status').fill('503');
    await button('Save mock').click();
    await page.getByText('1 mock active').waitFor();
    await button('Replay').click();
    await page.getByRole('searchbox').fill('');
    await page.getByRole('button', { name: /503 GET \/products mock m\d+/ }).waitFor();

    await button('Show mocks').click();
    await page.getByRole('row', { name: /GET \*\/products 503 1 developer/ }).waitFor();
    await page.getByRole('button', { name: /^Edit m/ }).click();
    await page.getByRole('dialog').getByLabel('URL').fill('/(a+)+$/');
    await button('Save mock').click();
    await page.getByRole('alert').getByText('could freeze the app').waitFor();
    await page.getByRole('dialog').getByLabel('URL').fill('/orders');
    await button('Save mock').click();
    await page.getByRole('row', { name: /GET \/orders 503 0/ }).waitFor();
    await button('Offline').click();
    await page.getByText('network simulated as offline').waitFor();
    await button('Switch all off').click();
    await button('Switch all off').waitFor({ state: 'detached' });
    const told = (await mcp.raw('network_mock', { action: 'list' })).content.map(({ text }) => text).join('\n');
    expect(told).toMatch(/^m\d+ GET \/orders -> 503 {2}0 hits, switched off$/m);
    expect(told).toMatch(/Meanwhile[^]*- Edit mock m\d+ "\/orders"\n[^]*- Switch off mock m\d+/);

    await openPanel(page, 'Vault');
    await button('Add secret').click();
    await page.getByRole('dialog').getByLabel('Name').fill('staging');
    await page.getByRole('dialog').getByLabel('Value').fill('typed-by-a-person-5');
    await button('Add to vault').click();
    await button('Forget staging').waitFor();
    expect(await page.getByRole('button', { name: /^Reveal/ }).count()).toBe(0);
    expect(await mcp.call('list_secrets')).toContain('staging  no origin  named');
    await button('Forget staging').click();
    await button('Forget staging').waitFor({ state: 'detached' });
    expect(await mcp.call('list_secrets')).not.toContain('staging');
    expect(page.errors).toEqual([]);
    await page.close();
  },
);
