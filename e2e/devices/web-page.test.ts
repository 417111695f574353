import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import http from 'node:http';
import { test as base, expect } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { freePort } from '../../main/base/ports.ts';
import { CHROMIUM } from '../support/browser.ts';
import { refOf } from '../support/mcp.ts';
import { perFile } from '../support/test.ts';
import { startWebEngine } from './expo-web.ts';
import { imageOf } from './stand-ins.ts';

/** Serves e2e/fixtures/pages, and at /engine a redirect to the engine. */
async function startSite() {
  const engine = await startWebEngine();
  const server = http.createServer(({ url }, response) => {
    const file = packagePath('e2e/fixtures/pages', url);
    if (url === '/engine') response.writeHead(302, { location: new URL(engine.info.url).origin }).end();
    else response.end(url.endsWith('.html') && existsSync(file) ? readFileSync(file) : '{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    engine,
    origin: `http://127.0.0.1:${(server.address() as { port: number }).port}`,
    async [Symbol.asyncDispose]() {
      await engine[Symbol.asyncDispose]();
      await once(server.close(), 'close');
    },
  };
}

const test = base
  .extend({
    site: perFile(startSite),
    mcp: async ({ site: { engine, origin } }, use) => {
      await engine.mcp.call('connect_app', { url: `${origin}/form.html` });
      await use(engine.mcp);
      for (const { id } of engine.services.devices.list())
        await engine.mcp.call('manage_device', { action: 'shutdown', device: id });
    },
  })
  .skipIf(!CHROMIUM);

test('a page gives the same answers as a native screen on sight, links, pickers and swipes', async ({ mcp, site }) => {
  await mcp.call('connect_app', { url: `${site.origin}/sight.html` });
  const screen = await mcp.call('get_screen_state');
  expect(screen).toContain('text "Under the tint"');
  expect(screen).not.toMatch(/Draft saved|Under the splash/);
  expect(await mcp.call('tap', { text: 'Send' })).toMatch(
    /\+ e\d+ text "Draft saved"\n~ e\d+ button "Sending" blocked by pointerEvents/,
  );
  await expect(mcp.call('wait_for', { gone: 'Sending', timeoutMs: 0 })).rejects.toMatchObject({ code: 'timeout' });
  for (const [text, name] of [
    ['Country', 'country'],
    ['mailing', 'terms'],
    ['I accept', 'row'],
  ])
    expect(await mcp.call('tap', { text })).toContain(`Pressed ${name}`);
  expect(await mcp.call('swipe', { ref: refOf(screen, '#page') })).toContain('#page scrolled');
});

test('a page without React is read and filled in', async ({ mcp }) => {
  const screen = await mcp.call('get_screen_state');
  expect(screen).toMatch(/input "Town"[^]*"Gift wrap".* off/);
  expect(screen).not.toMatch(/Hidden|Folded|Night/);
  expect(await mcp.call('get_network_requests')).toContain('/first.json');
  expect(await mcp.call('input_text', { textMatch: 'Town', text: 'Łódź' })).toContain('read back exactly');
  expect(await mcp.call('get_screen_state')).toContain('= "Łódź"');
  expect(await mcp.call('tap', { text: 'Gift wrap' })).toMatch(/"Gift wrap".* on/);
  expect(await mcp.call('input_text', { textMatch: 'Size', text: 'Large', replace: true })).toContain('Size Large');
  expect(await mcp.call('input_text', { textMatch: 'Day', text: '2026-03-01' })).toContain('read back exactly');
  await mcp.call('tap', { text: 'Enter code' });
  expect(await mcp.call('input_text', { text: '4821' })).toContain('"Code 4821"');
  expect(await mcp.call('tap', { text: 'In the shadow' })).toContain('text "Shadow"');
  await expect(mcp.call('tap', { text: 'Under' })).rejects.toMatchObject({
    code: 'blocked',
    text: expect.stringContaining('#veil'),
  });
  expect(await mcp.call('pinch', { x: 412, y: 900 })).toContain('2 fingers');
  expect(await mcp.call('tap', { text: 'Far away' })).toContain('onPress ran');
});

test('secrets on a page are painted over, wherever it draws them', async ({ site, mcp }) => {
  site.engine.services.vault.add('INVITE', 'marmalade-sky');
  await mcp.call('connect_app', { url: `${site.origin}/secrets.html` });
  await mcp.call('wait_for', { text: 'Welcome' });
  expect(await mcp.call('get_screen_state')).not.toContain('7391');
  const [, read] = (await mcp.call('screenshot', { ocr: true })).split('OCR:');
  expect(read.match(/"[^"]*"/g)).toEqual(['"Welcome"', '"Goodbye"']);
});

test('a link loads another document, and Back stops at the first', async ({ mcp }) => {
  expect(await mcp.call('tap', { text: 'terms' })).toContain('The terms');
  await mcp.call('press_key', { key: 'BACK' });
  await mcp.call('wait_for', { text: 'Visit 2' });
  await expect(mcp.call('press_key', { key: 'BACK' })).rejects.toMatchObject({ code: 'no_effect' });
});

test('a confirm is cancelled until dialogs are granted', async ({ mcp }) => {
  expect(await mcp.call('tap', { text: 'Delete' })).toMatch(/"Kept"[^]*confirm "Delete it\?" was cancelled/);
  await mcp.call('manage_device', { action: 'grant', value: 'dialogs' });
  expect(await mcp.call('tap', { text: 'Delete' })).toContain('"Deleted"');
});

test('appearance, location, storage and size are set', async ({ site, mcp }) => {
  const manage = (action, value?) => mcp.call('manage_device', { action, value });
  await manage('appearance', 'dark');
  await manage('grant', 'location');
  await manage('location', '52.52,13.405');
  await mcp.call('tap', { text: 'Locate' });
  await mcp.call('wait_for', { text: 'At 52.52' });
  await mcp.call('reload_app');
  expect(await mcp.call('get_screen_state')).toMatch(/Night[^]*Visit 2/);
  await manage('clear_data');
  expect(await mcp.call('get_screen_state')).toContain('Visit 1');
  await manage('rotate', 'landscape');
  expect(await imageOf(await mcp.raw('screenshot'))).toMatchObject({ width: 1830, height: 824 });
  expect(await mcp.call('tap', { text: 'In the shadow' })).toContain('"Shadow"');
  await mcp.call('connect_app', { url: `${site.origin}/form.html`, viewport: '1280x800' });
  expect(await imageOf(await mcp.raw('screenshot'))).toMatchObject({ width: 1280, height: 800 });
});

test("the engine's own origin is refused, however it is spelt or reached", async ({ site, mcp }) => {
  const { port } = new URL(site.engine.info.url);
  for (const url of [site.engine.info.dashboardUrl, `localhost:${port}`, `http://127.1:${port}/`])
    await expect(mcp.call('connect_app', { url })).rejects.toMatchObject({ code: 'own_origin' });
  await expect(
    mcp.call('manage_device', { action: 'open_url', url: `http://localhost:${port}` }),
  ).rejects.toMatchObject({ code: 'own_origin' });
  await expect(mcp.call('connect_app', { url: `${site.origin}/engine` })).rejects.toThrow('ERR_BLOCKED_BY_CLIENT');
  await expect(mcp.call('connect_app', { url: `file://${site.engine.home}/engine.json` })).rejects.toMatchObject({
    code: 'bad_arguments',
  });
});

test('a dead address and a closed page are errors, and the page comes back as the same app', async ({ site, mcp }) => {
  await expect(mcp.call('connect_app', { url: `127.0.0.1:${await freePort()}` })).rejects.toMatchObject({
    code: 'page_unreachable',
  });
  await mcp.call('manage_device', { action: 'shutdown' });
  await expect(mcp.call('tap', { text: 'Delete' })).rejects.toMatchObject({ code: 'device_gone' });
  expect(await mcp.call('connect_app', { url: `${site.origin}/terms.html` })).toMatch(/^a1 .*connected/);
});

test('a URL goes to the other connectors first', async ({ site, mcp }) => {
  const { runtimes } = site.engine.services;
  runtimes.urlConnectors.unshift(async ({ pathname }) => (pathname === '/vm' ? runtimes.list()[0] : undefined));
  expect(await mcp.call('connect_app', { url: `ws://127.0.0.1:${await freePort()}/vm` })).toMatch(/^a1 /);
});

test('a window that the page opens becomes an app, and a blank one when it gets an address', async ({ mcp }) => {
  for (const taps of [['Pop up'], ['Reserve', 'Fill']]) {
    for (const text of taps) await mcp.call('tap', { text, device: 'a1' });
    const [, device] = /is app (a\d+)/.exec(await mcp.call('wait_for', { device: 'a1', log: 'terms.html in a new' }));
    await mcp.call('wait_for', { device, text: 'The terms', timeoutMs: 60_000 });
    await mcp.call('manage_device', { action: 'shutdown', device });
  }
});
