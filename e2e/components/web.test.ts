import { readFileSync } from 'node:fs';
import { expect, test as base } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { startWebApp } from '../devices/expo-web.ts';
import { CHROMIUM } from '../support/browser.ts';
import { refOf } from '../support/mcp.ts';
import { perFile } from '../support/test.ts';
import { filesOf, landed, middleOf } from '../support/edited-project.ts';

const test = base.extend({ app: perFile(startWebApp), mcp: ({ app }, use) => use(app.mcp) }).skipIf(!CHROMIUM);

const goHome = (mcp) => mcp.call('navigate', { to: '/', action: 'reset' });

test('a pixel of an Expo web page leads to its source line, before and after an edit', async ({ mcp, app }) => {
  const files = filesOf(app.project);
  const measured = await mcp.call('measure', { componentName: 'Action' });
  const ref = /^e\d+/.exec(measured)[0];
  const { x, y } = middleOf(measured);
  const screen = await mcp.call('get_screen_state');
  expect(refOf(screen, `${ref} button`)).toBe(ref);
  expect(await mcp.call('get_component_tree')).not.toMatch(/SceneView|\bdiv\b/);
  expect(await mcp.call('inspect_component', { componentName: 'Counter' })).toContain('useState 0');
  expect((await mcp.call('inspect_at_point', { x, y })).split('\n')[0]).toContain(
    files.placeOf('src/Action.js', '<Text'),
  );

  files.edit('src/Action.js', /^/, 'const a = 1;\nconst b = 2;\n');
  expect(await landed(mcp, 'Action.js')).toContain('applied by Fast Refresh');
  const inspected = await mcp.call('inspect_at_point', { x, y });
  expect(inspected.split('\n')[0]).toContain(files.placeOf('src/Action.js', '<Text'));
  expect(inspected).toContain(files.placeOf('app/index.js', '<Action'));
}, 300_000);

test('a syntax error on the web is reported until it is fixed', async ({ mcp, app }) => {
  const files = filesOf(app.project);
  files.edit('src/Action.js', /^/, 'const = 1;\n');
  await expect(landed(mcp, 'Action.js')).rejects.toThrow('build error in src/Action.js:1:7');
  files.edit('src/Action.js', 'const = 1', 'const mended = 1');
  await landed(mcp, 'Action.js');
  expect(await mcp.call('get_bundle_errors')).toContain('No build errors');
});

test('Expo Router takes paths, and unknown ones are refused with the nearest', async ({ mcp, onTestFinished }) => {
  onTestFinished(() => goHome(mcp));
  const routes = (await mcp.call('navigate', { routeTable: true })).split('\n').slice(1);
  // The test of stores adds a route.
  expect(routes.filter((route) => route !== '/stores').sort()).toEqual(['/', '/item/[id]', '/shelf']);
  expect(await mcp.call('navigate', { to: '/item/7' })).toContain('navigated to /item/7 (Expo Router)');
  expect(await mcp.call('navigate', { to: '/item/[id]', params: { id: 8 }, action: 'push' })).toContain(
    'navigated to /item/8',
  );
  expect(await mcp.call('find_components', { pattern: '^Counter$', visibleOnly: true })).toContain('not shown');
  expect(await mcp.call('navigate', { action: 'back' })).toContain('went back to /item/7');
  expect(await mcp.call('navigate', { to: 'shelf', action: 'reset' })).toContain('navigated to /shelf');
  await expect(mcp.call('navigate', { to: '/shelv' })).rejects.toThrow('Did you mean /shelf?');
});

test('Zustand, TanStack Query, Apollo and AsyncStorage are found with no global', async ({
  mcp,
  app,
  onTestFinished,
}) => {
  onTestFinished(() => goHome(mcp));
  filesOf(app.project).write('app/stores.js', readFileSync(packagePath('e2e/fixtures/expo-stores/stores.js'), 'utf8'));
  await mcp.call('get_refresh_status', { sincePath: 'stores.js', timeoutMs: 240_000 });
  await mcp.call('reload_app');
  await mcp.call('navigate', { to: '/stores' });
  await mcp.call('wait_for', { text: '5 pears' });
  expect(await mcp.json('redux_get_state', { store: 'useBasket' })).toEqual({ apples: 2 });
  expect(await mcp.json('redux_get_state', { store: 'tanstack' })).toMatchObject([
    { queryKey: ['pears'], status: 'success', data: 5 },
  ]);
  expect(await mcp.json('redux_get_state', { store: 'apollo', path: '["Shop:1"].name' })).toBe('Orchard');
  expect(await mcp.json('redux_get_state', { store: 'AsyncStorage', path: 'prefs.theme' })).toBe('dark');
  await mcp.call('write_storage', { key: 'prefs', value: { theme: 'light' } });
  expect(await mcp.call('execute_in_app', { expression: 'JSON.parse(localStorage.prefs).theme' })).toBe('"light"');
  await expect(mcp.call('redux_dispatch', { action: { type: 'x' } })).rejects.toMatchObject({ code: 'no_store' });
}, 300_000);
