import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test as base, expect } from 'vitest';
import { CHROMIUM } from '../support/browser.ts';
import { perFile } from '../support/test.ts';
import { startWebApp } from './expo-web.ts';
import { imageOf } from './stand-ins.ts';

const test = base
  .extend({
    app: perFile(startWebApp),
    mcp: async ({ app }, use) => {
      await app.mcp.call('connect_app', { url: app.project.url });
      await use(app.mcp);
    },
  })
  .skipIf(!CHROMIUM);

test('the screen lists routes, fields, switches and buttons where the screenshot has them', async ({ mcp }) => {
  const screen = await mcp.call('get_screen_state');
  expect(screen).toMatch(
    /index.*824x1830[^]*input "Name" #name empty[^]*switch "Chilled" #chilled off[^]*"Sold out" <Action> disabled/,
  );
  expect(await imageOf(await mcp.raw('screenshot'))).toMatchObject({ width: 824, height: 1830 });
  const [, x, y] = /"Jars: 0".*\((\d+),(\d+)\)/.exec(screen).map(Number);
  expect(await mcp.call('tap', { x, y })).toMatch(/onPress .*ran[^]*"Jars: 1"/);
  expect(await mcp.call('get_apps')).toMatch(/^a1 localhost:\d+ on Chromium \(web-1\) {2}web /);
});

test('taps, holds and typing reach their handlers', async ({ mcp }) => {
  expect(await mcp.call('tap', { component: 'Counter' })).toContain('"Jars: 1"');
  expect(await mcp.call('tap', { testID: 'count', duration: 1000 })).toMatch(/onLongPress ran[^]*"Jars: 100"/);
  expect(await mcp.call('tap', { testID: 'chilled' })).toContain('#chilled on');
  for (const text of ['Grüße 東京 🧭', `it's 5%s "off" $x`])
    expect(await mcp.call('input_text', { testID: 'name', text, replace: true })).toContain(
      `text ${JSON.stringify(`Hello ${text}`)}`,
    );
  await expect(mcp.call('tap', { text: 'Sold out' })).rejects.toMatchObject({ code: 'disabled' });
});

test('a modal blocks what is under it', async ({ mcp }) => {
  await mcp.call('tap', { text: 'Empty the shelf' });
  await expect(mcp.call('tap', { testID: 'count' })).rejects.toMatchObject({
    code: 'blocked',
    text: expect.stringContaining('a modal'),
  });
  expect(await mcp.call('tap', { text: 'Keep it' })).toContain('"Jars: 0"');
});

test('a receipt holds requests and logs, and a mock answers in place of the server', async ({ mcp }) => {
  expect(await mcp.call('tap', { text: 'Load stock' })).toMatch(
    /Stock: 12 jars[^]*GET \/stock.json 200[^]*stock loaded \{jars: 12\}/,
  );
  await mcp.call('network_mock', { action: 'add', url: '/stock.json', body: { jars: 3 } });
  expect(await mcp.call('tap', { text: 'Load stock' })).toMatch(/Stock: 3 jars[^]*mocked by m1/);
  await mcp.call('network_mock', { action: 'clear' });
});

test('a virtualised list is swiped and searched, and Back returns to it', async ({ mcp }) => {
  expect(await mcp.call('tap', { text: 'Open the shelf' })).toContain('shelf');
  expect(await mcp.call('swipe', { direction: 'up' })).toContain('Jar 20');
  expect(await mcp.call('tap', { text: 'Jar 480' })).toContain('text "Item 480"');
  expect(await mcp.call('press_key', { key: 'BACK' })).toMatch(/route .*-> .*shelf/);
  expect(await mcp.call('navigate', { to: '/item/7' })).toContain('Item 7');
});

test('components are found with their state and source', async ({ mcp }) => {
  await mcp.call('tap', { testID: 'count' });
  expect(await mcp.call('find_components', { pattern: '^Counter$' })).toContain('Counter');
  expect(await mcp.call('inspect_component', { componentName: 'Counter' })).toMatch(/app\/index\.js:\d+[^]*step/);
  const [, x, y] = /"Load stock".*\((\d+),(\d+)\)/.exec(await mcp.call('get_screen_state')).map(Number);
  expect(await mcp.call('inspect_at_point', { x, y })).toContain('Action');
});

test('an error is mapped to its source line', async ({ app, mcp }) => {
  const source = readFileSync(path.join(app.project.folder, 'app/index.js'), 'utf8');
  const line = source.split('\n').findIndex((text) => text.includes('the jam is off')) + 1;
  expect(await mcp.call('tap', { text: 'Spoil' })).toContain(`Error: the jam is off  app/index.js:${line}`);
});

test('Fast Refresh keeps its state with the probe in the page', async ({ app, mcp }) => {
  const file = path.join(app.project.folder, 'app/index.js');
  await mcp.call('tap', { testID: 'count' });
  const original = readFileSync(file, 'utf8');
  writeFileSync(file, original.replace('Open the shelf', 'See the shelf'));
  await mcp.call('wait_for', { text: 'See the shelf', timeoutMs: 60_000 });
  expect(await mcp.call('get_screen_state')).toContain('"Jars: 1"');
  writeFileSync(file, original);
  await mcp.call('wait_for', { text: 'Open the shelf', timeoutMs: 60_000 });
});

test('logpoints, breakpoints and the CPU profile work in a page', async ({ mcp }) => {
  const onPress = { file: 'app/index.js', line: 12 };
  await mcp.call('logpoint', onPress);
  await mcp.call('reload_app');
  expect(await mcp.call('tap', { testID: 'count' })).toContain('app/index.js:12 {count: 0, step: 1}');
  await mcp.call('logpoint', { action: 'remove' });
  await mcp.call('breakpoint', onPress);
  expect(await mcp.call('tap', { testID: 'count' })).toContain('Paused at app/index.js:12');
  expect(await mcp.call('execute_in_app', { expression: 'count + step' })).toBe('2');
  await mcp.call('breakpoint', { action: 'remove' });
  await mcp.call('breakpoint', { action: 'continue' });
  await mcp.call('wait_for', { text: 'Jars: 2' });
  expect(await mcp.call('profile_cpu', { yaml: '- tapOn: "Jars: 2"' })).toMatch(/busy for [1-9]\d* ms/);
});
