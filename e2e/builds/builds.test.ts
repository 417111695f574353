import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test as base } from 'vitest';
import WebSocket from 'ws';
import { SAMPLE_PACKAGE, startMetro, startPhone } from '../../main/cli/demo/sample.ts';
import { drive } from '../phone/phone.ts';
import { connected, startApp } from '../support/app.ts';
import { bareDebugger } from '../support/bare-debugger.ts';
import { appTest } from '../support/test.ts';
import { filesOf, landed, middleOf } from '../support/edited-project.ts';

const test = appTest({ fixture: 'workbench' });
/** For a test that stops the app's Metro or phone. */
const testWithOwnApp = base.extend({
  app: async ({}, use) => {
    await using app = await startApp({ fixture: 'workbench' });
    await use(app);
  },
  mcp: ({ app }, use) => use(app.mcp),
});

const BADGE = 'src/Badge.js';
const HOME = 'src/Home.js';

/** Metro loses a save that comes within 50 ms of a request to map a stack, and LogBox sends one for each error. */
async function stacksMapped(mcp) {
  await mcp.call('get_logs');
  const expression = `let logs; require('Libraries/LogBox/Data/LogBoxData').observe((state) => (logs = state.logs)).unsubscribe();
    [...logs].some(({ symbolicated }) => symbolicated.status === 'PENDING')`;
  await expect.poll(() => mcp.call('execute_in_app', { expression })).toBe('false');
}

test('an edit is confirmed file by file, and source lines follow it or say that they cannot', async ({ mcp, app }) => {
  const files = filesOf(app.project);
  const atBadge = async () =>
    mcp.call('inspect_at_point', middleOf(await mcp.call('measure', { componentName: 'Badge' })));
  await expect(mcp.call('get_refresh_status', { device: 'a9' })).rejects.toMatchObject({ code: 'unknown_device' });
  expect(await atBadge()).toContain(files.placeOf(BADGE, '<View'));

  // The app's other files lie before and after this one in the bundle.
  for (const round of [1, 2]) {
    const since = Date.now();
    const waiting = mcp.call('get_refresh_status', { since, sincePath: 'Badge', timeoutMs: 80_000, device: 'a1' });
    files.edit(BADGE, /^/, `const a${round} = 1;\nconst b${round} = 2;\nconst c${round} = 3;\n`);
    expect(await waiting).toMatch(/^updateCount 1\..*\n {2}src\/Badge.js \(.*\) applied by Fast Refresh$/);
    const inspected = await atBadge();
    expect(inspected.split('\n')[0]).toContain(files.placeOf(BADGE, '<Text>'));
    expect(inspected).toMatch(/View\[1\] \S+ \S+ {2}src\/Badge.js \(line stale\)/);
    expect(inspected).toContain(files.placeOf(HOME, 'label="one"'));
  }
  files.edit(HOME, /^/, 'const moved = 1;\n');
  await landed(mcp, HOME);
  const others = await mcp.call('find_components', { pattern: '^Provider$' });
  expect(others).toContain(files.placeOf('src/Workbench.js', '<Provider'));
  expect(await mcp.call('tap', { testID: 'fail' })).toContain(files.placeOf(HOME, 'it failed'));
  await mcp.call('reload_app');
  expect(await atBadge()).toContain(files.placeOf(BADGE, '<View'));
});

test('an edit made while the hooks were out is neither called applied nor missed', async ({ mcp, app }) => {
  const files = filesOf(app.project);
  {
    await using bare = await bareDebugger(app);
    files.edit(BADGE, /^/, 'globalThis.isEdited = true;\n');
    await expect.poll(() => bare.read('globalThis.isEdited'), { timeout: 80_000 }).toBe(true);
  }
  files.edit(HOME, /^/, 'const afterTheGap = 1;\n');
  expect(await landed(mcp, HOME)).toMatch(/Home.js \(.*\) applied by Fast Refresh/);
  await expect
    .poll(() => mcp.call('get_bundle_status'))
    .toMatch(/Badge.js \(.*\) Appglass was not following updates at the time/);
  await mcp.call('reload_app');
});

test('a syntax error is reported with its place until it is fixed, and holds other edits back', async ({
  mcp,
  app,
}) => {
  const files = filesOf(app.project);
  await mcp.call('get_bundle_errors', { clear: true });
  files.edit(BADGE, '<Text>Badge', '<Text =>Badge');
  const place = files.placeOf(BADGE, '<Text =>');
  await expect(landed(mcp, BADGE)).rejects.toMatchObject({ code: 'not_applied' });
  files.edit(HOME, 'Footer<', 'Held<');
  await expect(landed(mcp, HOME)).rejects.toThrow('holds it back');
  expect(await mcp.call('get_bundle_status')).toContain(
    `does NOT run what is on disk\nbuild error in ${place}:15: Unexpected token`,
  );
  expect(await mcp.call('get_bundle_errors')).toMatch(/> +\d+ \| +<Text =>/);
  expect(await mcp.call('get_apps')).toContain(`note build error in ${place}`);
  await expect(mcp.call('reload_app')).rejects.toMatchObject({ code: 'build_failed' });

  files.edit(BADGE, '<Text =>Badge', '<Text>Mended');
  await landed(mcp, BADGE);
  expect(await mcp.call('get_bundle_errors', { clear: true })).toBe('No build errors. 1 earlier one is fixed.');
  expect(await mcp.call('get_bundle_errors')).toBe('No build errors.');
  await expect.poll(() => mcp.call('get_screen_state')).toMatch(/Mended one[^]*Held/);
});

test('a missing import and a throw while loading are failures too', async ({ mcp, app }) => {
  const files = filesOf(app.project);
  files.edit(BADGE, /^/, "import './missing';\n");
  await expect(landed(mcp, BADGE)).rejects.toThrow(/src\/Badge.js:1:9: Unable to resolve module \.\/missing/);
  // A request for the bundle now could take the mending save for itself, and leave the app out of step with Metro.
  const events = new WebSocket(`ws://127.0.0.1:${app.project.port}/events`);
  const reported = [];
  events.on('message', (data) => reported.push(JSON.parse(data).type));
  await once(events, 'open');
  expect(await mcp.call('tap', { testID: 'fail' })).toContain('it failed');
  events.close();
  await once(events, 'close');
  expect(reported).not.toContain('bundle_build_started');
  await stacksMapped(mcp);
  files.write('src/missing.js', 'export const found = 1;\n');
  expect(await landed(mcp, 'missing')).toContain('applied by Fast Refresh');
  files.edit(BADGE, /$/, "throw new Error('too soon');\n");
  await expect(landed(mcp, BADGE)).rejects.toThrow('threw "Error: too soon", so the old code still runs');
  await stacksMapped(mcp);
  files.edit(BADGE, "throw new Error('too soon');\n", '');
  expect(await landed(mcp, BADGE)).toContain('runs what is on disk');
});

test('an app that reloads into a broken bundle says so, and its screen can be read', async ({ mcp, app }) => {
  const files = filesOf(app.project);
  files.edit(BADGE, /$/, 'const = 1;\n');
  try {
    await expect(landed(mcp, BADGE)).rejects.toThrow('failed to compile');
    await fetch(`http://127.0.0.1:${app.project.port}/reload`);
    await expect
      .poll(() => mcp.call('get_screen_state').catch(String))
      .toMatch(/Unable to load script[^]*is not running: its bundle does not build: src\/Badge.js/);
    await mcp.call('screenshot');
    await expect(mcp.call('get_component_tree')).rejects.toThrow('its bundle does not build');
  } finally {
    files.edit(BADGE, 'const = 1;\n', '');
    await connected(app.engine);
  }
});

test('full reloads, unused files, native code and a switched-off Fast Refresh each get their reason', async ({
  mcp,
  app,
}) => {
  const files = filesOf(app.project);
  files.edit('index.js', /$/, 'global.edited = true;\n');
  expect(await landed(mcp, 'index.js')).toContain('applied by a full reload (no component boundary');
  expect(await mcp.call('execute_in_app', { expression: 'edited' })).toBe('true');

  files.write(HOME, files.read(HOME));
  expect(await landed(mcp, HOME)).toMatch(
    /src\/Home.js .* (saved with the code that the app already runs|applied by Fast Refresh)/,
  );
  files.write('src/orphan.js', 'export {};\n');
  expect(await mcp.call('get_bundle_status')).toMatch(
    /runs what is on disk\n[^]*src\/orphan.js .* no code in the bundle imports it/,
  );
  await mcp.call('execute_in_app', { expression: "require('Libraries/Utilities/HMRClient').default.disable()" });
  files.edit(BADGE, 'gold', 'pink');
  await expect(landed(mcp, BADGE)).rejects.toThrow('Fast Refresh is switched off');
  mkdirSync(path.join(app.project.folder, 'android'));
  files.write('android/Main.kt', 'class Main\n');
  expect(await mcp.call('get_bundle_status')).toMatch(
    /android\/Main.kt .* native code needs the app to be built again/,
  );
});

testWithOwnApp(
  'after Metro restarts the app is stale until a reload, and a Metro that does not watch files is found out',
  async ({ mcp, app }) => {
    const files = filesOf(app.project);
    expect(await mcp.call('get_bundle_status')).toContain('runs what is on disk; nothing was edited');
    await mcp.call('tap', { testID: 'fail' });
    const cutShort = mcp
      .call('execute_in_app', { expression: 'new Promise(() => {})', timeoutMs: 60_000 })
      .catch((error) => error);
    await app.project.metro[Symbol.asyncDispose]();
    expect(await cutShort).toMatchObject({ code: 'app_gone' });
    await expect.poll(() => mcp.call('get_bundle_status')).toContain('Metro is down');
    files.edit(HOME, '{theme} {marbles}', 'missed {marbles}');
    app.project.metro = await startMetro(app.project.folder, app.project.port, { CI: '1' });
    await connected(app.engine);

    expect(await mcp.call('get_logs')).toContain('it failed');
    await expect.poll(() => mcp.call('get_screen_state')).toContain('staleBundle');
    expect(await mcp.call('tap', { testID: 'press' })).toContain('staleBundle');
    expect(await mcp.call('get_bundle_status')).toMatch(/does NOT run[^]*src\/Home.js .* Metro restarted/);
    await mcp.call('reload_app');
    const screen = await mcp.call('get_screen_state');
    expect(screen).toContain('missed 0 marbles');
    expect(screen).not.toContain('staleBundle');
    expect(await mcp.call('get_bundle_status')).toMatch(/src\/Home.js .* applied by a full reload/);

    // Metro dates a bundle to the second, so a save in that same second could be in it.
    await expect.poll(() => Date.now()).toBeGreaterThan(Date.now() + 1000);
    files.edit(BADGE, 'gold', 'teal');
    expect(await mcp.call('get_bundle_status')).toMatch(/does NOT run[^]*src\/Badge.js .* Metro has sent no update/);
    for (const _ of ['first', 'second']) {
      await mcp.call('reload_app');
      expect(await mcp.call('get_bundle_status')).toMatch(/may not run[^]*src\/Badge.js .* not seen to bring new code/);
    }
  },
  240_000,
);

testWithOwnApp(
  'a phone that dies during a call comes back unasked, and its error screen is read when it cannot load',
  async ({ mcp, app }) => {
    await mcp.call('tap', { testID: 'fail' });
    const cutShort = mcp
      .call('execute_in_app', { expression: 'new Promise(() => {})', timeoutMs: 60_000 })
      .catch((error) => error);
    await app.phone[Symbol.asyncDispose]();
    expect(await cutShort).toMatchObject({ code: 'app_gone' });
    await using _phone = await startPhone(app.project.port, ['--adb-port', app.phone.address.split(':').at(-1)]);
    await connected(app.engine);
    expect(await mcp.call('get_logs')).toContain('it failed');
    await expect.poll(() => mcp.call('get_component_tree')).toContain('Badge');

    await app.project.metro[Symbol.asyncDispose]();
    await mcp.call('manage_device', { action: 'terminate' });
    await drive(app.phone.address).shell(`am start -n ${SAMPLE_PACKAGE}/.MainActivity`);
    await expect
      .poll(() => mcp.call('get_bundle_errors', { platform: 'android', deviceId: app.phone.address, maxErrors: 1 }))
      .toMatch(/read by OCR[^]*Unable to load script/);
  },
  180_000,
);
