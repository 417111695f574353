import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect } from 'vitest';
import { drive } from '../phone/phone.ts';
import { connected } from '../support/app.ts';
import { CHROMIUM, openDashboard, openPanel } from '../support/browser.ts';
import { refOf } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { appTest } from '../support/test.ts';
import { filesOf, middleOf } from '../support/edited-project.ts';

const scratch = scratchFolder();
const [editor, opened] = ['code', 'opened'].map((name) => path.join(scratch.path, name));
writeFileSync(editor, `#!/bin/sh\necho "$@" > '${opened}'\n`);
chmodSync(editor, 0o755);
afterAll(() => scratch[Symbol.dispose]());

const test = appTest({ fixture: 'workbench', env: { LAUNCH_EDITOR: editor } });

describe('components', () => {
  test('the tree holds what the app wrote, and internals only when asked', async ({ mcp }) => {
    const tree = await mcp.call('get_component_tree');
    expect(tree).toMatch(/^Workbench\n Provider\n/);
    expect(tree).toMatch(/\n( +)Action\n\1 Pressable #press\n\1 {2}Text\n/);
    expect(tree).not.toMatch(/RCT|SceneView|LogBox/);
    expect(await mcp.call('get_component_tree', { hideInternals: false, maxDepth: 200 })).toContain('SceneView');
    expect(await mcp.call('get_component_tree', { maxDepth: 1 })).toMatch(
      /^note \d+ more components not shown.*\nWorkbench$/,
    );
    expect((await mcp.json('get_component_tree', { format: 'json', includeStyles: true })).nodes).toContainEqual(
      expect.objectContaining({ name: 'Pressable', style: { padding: 16 } }),
    );
    expect(await mcp.call('get_screen_layout', { extended: true })).toMatch(
      /e\d+ Pressable #fill \[\d+,\d+ \d+x\d+\] style \{"padding":16\}/,
    );
    expect(await mcp.call('get_screen_layout', { summary: true })).toContain('\nAction 4\n');
  });

  test('a search gives indexes, paths and source lines, and cannot be made slow', async ({ mcp, app }) => {
    const files = filesOf(app.project);
    const found = await mcp.call('find_components', { pattern: '^badge$' });
    expect(found).toContain('2 found');
    expect(found).toContain(`Badge[1] in Workbench > Home  ${files.placeOf('src/Home.js', 'label="two"')}`);
    expect(await mcp.call('find_components', { pattern: 'SceneView' })).toContain('all inside libraries');
    expect(await mcp.call('find_components', { pattern: '(.*.*.*.*)*\\d{9}' })).toContain('No mounted component');
    expect(await mcp.call('find_components', { pattern: 'Bagde' })).toContain('Nearest: Badge');
    await expect(mcp.call('find_components', { pattern: '(' })).rejects.toMatchObject({ code: 'bad_arguments' });
    expect(await mcp.json('find_components', { pattern: 'Action', format: 'json', maxResults: 1 })).toMatchObject({
      omitted: 3,
      matches: [{ name: 'Action', usedAt: { file: 'src/Home.js' } }],
    });
  });

  test('hooks keep their values apart, and a password stays hidden', async ({ mcp }) => {
    await mcp.call('tap', { testID: 'press' });
    const home = await mcp.call('inspect_component', { componentName: 'Home' });
    for (const hook of [
      'useContext(Theme) "dusk"',
      'useTransition false',
      'useSyncExternalStore 0',
      'useState 1',
      'useMemo 2',
      'useRef "[view]"',
      'useState "[hidden password]"',
    ])
      expect(home).toContain(hook);
    expect(home).not.toMatch(/useEffect|open-sesame/);
    expect(await mcp.call('inspect_component', { componentName: 'Home', simplifyHooks: false })).toContain(
      'useEffect {"deps"',
    );
    expect(await mcp.call('inspect_component', { componentName: 'Clock' })).toContain('state {"hour":9}');
    expect((await mcp.call('inspect_component', { componentName: 'Badge', index: 1 })).length).toBeLessThan(4000);
    await expect(mcp.call('inspect_component', { componentName: 'Clok' })).rejects.toThrow('Nearest: Clock');
    await expect(mcp.call('inspect_component', { componentName: 'Badge', index: 2 })).rejects.toThrow('only 2');
  });

  test.for(['Fabric', 'Paper'])('on %s every tool agrees on refs and coordinates', async (renderer, { mcp, app }) => {
    if (renderer === 'Paper') await mcp.call('execute_in_app', { expression: 'presentAsPaper()' });
    const screen = await mcp.call('get_screen_state');
    const ref = refOf(screen, '#press');
    const [centre] = /(?<=#press )\(\d+,\d+\)/.exec(screen);
    const measured = await mcp.call('measure', { componentName: 'Action' });
    expect(measured).toContain(`${ref} Action[0] [`);
    expect(measured).toContain(`centre ${centre}`);
    expect(await mcp.call('get_screen_layout')).toContain(/\[\d+,\d+ \d+x\d+\]/.exec(measured)[0]);
    expect(await mcp.call('inspect_component', { ref })).toContain('"title":"press"');
    expect(await mcp.call('inspect_component', { ref, componentName: 'Home' })).toContain('useMemo 0');
    const atPoint = await mcp.call('inspect_at_point', middleOf(measured));
    expect(atPoint.split('\n')[0]).toContain(filesOf(app.project).placeOf('src/Home.js', '<Text>{title}'));
    expect(atPoint).toContain('owners Action < Home');
    const [inner] = /e\d+(?= Pressable\[0\])/.exec(atPoint);
    expect(await mcp.call('tap', { ref: inner })).toContain('dusk 0 marbles 2');
    expect(await mcp.call('execute_in_app', { expression: 'globalThis.paperMeasures > 0' })).toBe(
      String(renderer === 'Paper'),
    );
  });

  test('each option adds or removes its part', async ({ mcp }) => {
    const device = 'a1';
    const home = await mcp.call('inspect_component', {
      componentName: 'Home',
      includeState: false,
      includeStyle: true,
      includeChildren: true,
      childrenDepth: 2,
      device,
    });
    expect(home).toMatch(/style \{"flex":1.*\nchildren\n e\d+ View .*\n {2}e\d+ Text #summary/);
    expect(home).not.toMatch(/hook|Badge one/);
    expect(await mcp.call('get_component_tree', { structureOnly: false, includeProps: true, device })).toMatch(
      /e\d+ Badge \[.*\] props \{"label":"one"\}/,
    );
    expect(await mcp.call('find_components', { pattern: 'Pressable', includeLayout: true, device })).toMatch(
      /#press \[.* style \{"padding":16\}/,
    );
    expect(await mcp.call('find_components', { pattern: 'Badge|Clock', summary: true })).toBe(
      '3 found\nBadge 2\nClock 1',
    );
    const bare = await mcp.call('inspect_at_point', {
      ...middleOf(await mcp.call('measure', { componentName: 'Badge', index: 1, device })),
      includeProps: false,
      includeFrame: false,
      source: false,
      device,
    });
    expect(bare).toContain('"Badge two"');
    expect(bare).not.toMatch(/props|\d+x\d+|src\//);
    const whole = { shortPath: false, device };
    await mcp.call('navigate', { to: 'Account > Billing' });
    for (const [tool, args] of [
      ['find_components', { pattern: '^Caption$' }],
      ['inspect_component', { componentName: 'Caption' }],
    ]) {
      expect(await mcp.call(tool, args)).toContain('in … > Account > Page > Sheet');
      expect(await mcp.call(tool, { ...args, ...whole })).toContain('in Workbench > Account > Page > Sheet');
    }
  });

  test('timeoutMs ends an inspection early, or lets it wait longer than usual for a busy app', async ({ mcp, app }) => {
    const inspections = (timeoutMs) =>
      Object.entries({
        get_screen_layout: {},
        get_component_tree: {},
        find_components: { pattern: 'Clock' },
        inspect_component: { componentName: 'Clock' },
      }).map(([tool, args]) => mcp.call(tool, { ...args, timeoutMs }));
    await mcp.call('get_screen_layout');
    // Holding the session's answers back is what a busy thread does, for just as long as the test needs.
    const { cdp } = app.engine.services.runtimes.list()[0];
    const send = cdp.send.bind(cdp);
    let release;
    const free = new Promise((resolve) => (release = resolve));
    cdp.send = (...args) => free.then(() => send(...args));
    const patient = inspections(80_000);
    try {
      for (const { reason } of await Promise.allSettled(inspections(20))) expect(reason.text).toContain('within 20 ms');
      await expect(mcp.call('get_screen_layout')).rejects.toMatchObject({ code: 'app_unresponsive' });
    } finally {
      cdp.send = send;
      release();
    }
    for (const text of await Promise.all(patient)) expect(text).toContain('Clock');
  });

  test('what is under the keyboard or on a hidden screen is said to be', async ({ mcp }) => {
    await mcp.call('tap', { testID: 'pin' });
    const footer = /e\d+(?= Text #footer)/.exec(await mcp.call('get_screen_layout'))[0];
    await expect.poll(() => mcp.call('measure', { ref: footer })).toContain('covers this');
    await mcp.call('navigate', { to: 'Details' });
    await expect(mcp.call('measure', { componentName: 'Clock' })).rejects.toMatchObject({ code: 'not_shown' });
    expect(await mcp.call('find_components', { pattern: 'Clock', visibleOnly: true })).toContain('not shown');
    expect(await mcp.call('get_screen_layout')).not.toContain('Clock');
  });
});

describe('state', () => {
  test("a receipt names a thunk's actions, and watching them runs no effect again", async ({ mcp }) => {
    expect(await mcp.call('tap', { testID: 'fill' })).toMatch(/^redux jar\/fill\/pending, jar\/fill\/fulfilled$/m);
    expect(await mcp.call('get_logs')).not.toContain('dispatch effect ran');
    expect(await mcp.json('redux_get_state', { path: 'jar', query: '$.marbles[*].type' })).toEqual([
      'shapes/round',
      'FLAT',
    ]);
    await expect(mcp.call('redux_get_state', { path: 'jar.marbels' })).rejects.toMatchObject({
      hint: 'Try jar.marbles.',
    });
  });

  test('data with a type is never taken for an action, and watching is hard to notice', async ({ mcp }) => {
    const filled = {
      type: 'jar/fill/fulfilled',
      payload: Array.from({ length: 30 }, () => ({ type: 'shapes/round' })),
    };
    expect(await mcp.call('redux_dispatch', { action: [filled, { type: 'shake' }, { type: 'pour' }] })).toMatch(
      /^redux jar\/fill\/fulfilled, shake, pour$/m,
    );
    const expression = `
      const touchy = new Proxy({}, { getOwnPropertyDescriptor() { throw new Error('touched'); } });
      const { name, length } = Object.getPrototypeOf;
      [name, length, Object.keys(Object), [touchy, Object.prototype, touchy].map(Object.getPrototypeOf).length]`;
    expect(await mcp.json('execute_in_app', { expression })).toEqual(['getPrototypeOf', 1, [], 3]);
  });

  test('storeIndex picks the store that takes an action', async ({ mcp }) => {
    const action = { type: 'jar/lidSet', payload: 'off' };
    expect(await mcp.call('redux_dispatch', { action, storeIndex: 1, returnPath: 'lid' })).toContain('lid = "off"');
    expect(await mcp.json('redux_get_state', { path: 'jar.lid' })).toBe('on');
  });

  test('a batch runs in order, and stops where it throws', async ({ mcp }) => {
    const lid = (payload) => ({ type: 'jar/lidSet', payload });
    const receipt = await mcp.call('redux_dispatch', {
      action: [lid('ajar'), { type: 'noop' }, lid('off')],
      returnPath: 'jar.lid',
    });
    expect(receipt).toContain('dispatched 3 actions: jar changed');
    expect(receipt).toContain('redux jar/lidSet (x2), noop\n');
    expect(receipt).toContain('jar.lid = "off"');
    await expect(mcp.call('redux_dispatch', { action: [lid('a'), { type: 'jar/cracked' }, lid('b')] })).rejects.toThrow(
      'the jar cracked',
    );
    await expect(mcp.call('redux_dispatch', { action: [lid('c'), {}] })).rejects.toThrow('none was dispatched');
    expect(await mcp.json('redux_get_state', { path: 'jar.lid' })).toBe('a');
  });

  test('MMKV is read and written with its types', async ({ mcp }) => {
    await mcp.call('write_storage', { key: 'user.prefs', value: { dark: true } });
    expect(await mcp.json('redux_get_state', { store: 'mmkv' })).toEqual({ launches: 3, 'user.prefs': { dark: true } });
    expect(await mcp.json('redux_get_state', { storeIndex: 2, path: 'launches' })).toBe(3);
    expect(await mcp.call('redux_get_state', { storeIndex: 2, maxResultLength: 20 })).toContain(
      'raise maxResultLength',
    );
    await expect(mcp.call('redux_dispatch', { storeIndex: 2, action: { type: 'x' } })).rejects.toMatchObject({
      code: 'no_store',
    });
    await mcp.call('write_storage', { key: 'launches', remove: true });
    expect(await mcp.json('redux_get_state', { store: 'settings', path: '["user.prefs"].dark' })).toBe(true);
    await expect(mcp.call('redux_get_state', { store: 'mmkv', path: 'launches' })).rejects.toMatchObject({
      code: 'unknown_path',
    });
  });

  test('huge, cyclic and throwing values give bounded JSON and run no getter', async ({ mcp }) => {
    await mcp.call('execute_in_app', {
      expression: 'globalThis.HermesAsyncIteratorsInternal = {}; globalThis.__notifyFastRefreshComplete = () => {}; 1',
    });
    expect(await mcp.call('list_debug_globals')).not.toMatch(/__appglass|Hermes|__notify/);
    expect(await mcp.call('list_debug_globals')).toMatch(/0 store \(redux\) from src\/store.js[^]*awkward \{…4 keys\}/);
    const whole = await mcp.call('inspect_global', { objectName: 'awkward', maxResultLength: 3000 });
    expect(JSON.parse(whole.split('\n')[0])).toMatchObject({ revoked: '[Unreadable]', last: 'still listed' });
    expect(whole).toMatch(/…\d+ more/);
    expect(await mcp.json('inspect_global', { objectName: 'globalThis.awkward.ring' })).toMatchObject({
      big: '12n',
      self: '[Circular]',
      trap: '[Getter]',
    });
    expect(await mcp.json('inspect_global', { objectName: 'awkward', query: 'ring.tags["a.b"].id' })).toBe(7);
    await expect(mcp.call('inspect_global', { objectName: 'trapRuns' })).rejects.toMatchObject({
      code: 'unknown_path',
    });
    await expect(mcp.call('inspect_global', { objectName: 'akward' })).rejects.toMatchObject({ hint: 'Try awkward.' });
  });
});

describe('navigate', () => {
  test('moves through stacks and nested navigators', async ({ mcp }) => {
    expect(await mcp.call('navigate', { routeTable: true })).toContain(
      'at Home. Routes:\nHome\nDetails\nDraft\nAccount',
    );
    expect(await mcp.call('navigate', { to: 'Details', params: { id: 4 } })).toContain('Details 4');
    expect(await mcp.call('navigate', { to: 'Details', action: 'push', params: { id: 5 } })).toContain('Details 5');
    expect(await mcp.call('navigate', { action: 'back' })).toContain('Details 4');
    expect(await mcp.call('navigate', { to: 'Account > Billing', action: 'replace' })).toContain(
      'navigated to Account > Billing',
    );
    expect(await mcp.call('navigate', { to: 'Profile' })).toContain('navigated to Account > Profile');
    expect(await mcp.call('navigate', { action: 'reset' })).toContain('navigated to Home');
    expect(await mcp.call('navigate', { to: 'Home' })).toContain('already at Home');
    expect(await mcp.call('get_logs', { level: 'error' })).toBe('0 log lines');
  });

  test('never calls staying put a success', async ({ mcp }) => {
    await expect(mcp.call('navigate', { to: '/detail' })).rejects.toThrow(/Did you mean Details\? Routes: Home, /);
    await expect(mcp.call('navigate', { action: 'back' })).rejects.toMatchObject({ code: 'no_history' });
    await mcp.call('navigate', { to: 'Draft' });
    await expect(mcp.call('navigate', { action: 'back' })).rejects.toMatchObject({ code: 'not_moved' });
  });
});

test('LogBox is detected, dismissed with its content, pushed to and told to ignore', async ({ mcp, app }) => {
  await mcp.call('tap', { testID: 'fail' });
  expect(await mcp.call('logbox', { action: 'detect' })).toContain('1 message, shown as a banner');
  expect(await mcp.call('logbox', { action: 'push', message: 'look', level: 'warning', expanded: true })).toContain(
    'full screen',
  );
  const dismissed = await mcp.call('logbox', { action: 'dismiss' });
  expect(dismissed).toContain(
    `error it failed  ${filesOf(app.project).placeOf('src/Home.js', 'it failed')}\nwarn look`,
  );
  await mcp.call('logbox', { action: 'push', message: 'title', subtitle: 'below' });
  expect(await mcp.call('logbox', { action: 'push', message: 'elsewhere', target: 'metro' })).toContain(
    'Sent to Metro',
  );
  expect(await mcp.call('logbox', { action: 'detect' })).toMatch(/1 message.*\nerror title\n +below$/);
  await mcp.call('logbox', { action: 'ignore', patterns: ['it fail'] });
  await expect(mcp.call('logbox', { action: 'push', message: 'it failed' })).rejects.toMatchObject({
    code: 'not_shown',
  });
});

test('an uncaught error is a crash, and one that is logged or that a boundary catches is not', async ({ mcp, app }) => {
  const { timeline } = app.engine.services;
  const after = timeline.seq;
  expect(await mcp.call('tap', { testID: 'fail' })).not.toContain('not caught');
  await mcp.call('execute_in_app', {
    expression: "require('Core/ExceptionsManager').default.handleException(new Error('caught'), false)",
  });
  await mcp.call('logbox', { action: 'dismiss' });
  const receipt = await mcp.call('tap', { testID: 'summary' });
  const [, id] = /^err Error: the summary broke .*\((l\d+)\)$/m.exec(receipt);
  expect(receipt).toContain(`${id} was not caught, and would crash a release build`);
  expect((await mcp.call('get_logs', { kind: 'crash' })).match(/^l\d+/gm)).toEqual([id]);
  expect(timeline.list('log', { after }).filter(({ fatal }) => fatal)).toMatchObject([{ id }]);
});

test('a released app stays released until it is asked for, and keeps its state', async ({ mcp }) => {
  const gaps = async () => Number(/(\d+) gaps?/.exec(await mcp.call('get_connection_status'))?.[1] ?? 0);
  const gapsBefore = await gaps();
  await mcp.call('tap', { testID: 'press' });
  expect(await mcp.call('disconnect_metro')).toContain('Released a1');
  await expect(mcp.call('get_screen_layout')).rejects.toThrow('released');
  expect(await mcp.call('ensure_connection')).toMatch(/connected[^]*\n {2}answered in/);
  await mcp.call('ensure_connection', { forceRefresh: true });
  expect(await mcp.call('inspect_component', { componentName: 'Home' })).toContain('useState 1');
  expect(await gaps()).toBe(gapsBefore + 2);
  expect(await mcp.call('get_connection_status', { events: true })).toContain('a1 released: disconnected on request');
  expect(await mcp.call('get_bundle_status')).toContain('runs what is on disk');
});

test.skipIf(!CHROMIUM || process.platform === 'win32')(
  'the dashboard inspects a click, opens its source, and searches state',
  async ({ mcp, app, browser }) => {
    const page = await openDashboard(browser, app.engine);
    await openPanel(page, 'Inspector');
    const { x, y } = middleOf(await mcp.call('measure', { componentName: 'Clock' }));
    const picture = await page.locator('.inspector-screen image').boundingBox();
    await page.mouse.click(picture.x + (x * picture.width) / 900, picture.y + (y * picture.height) / 2000);
    const place = filesOf(app.project).placeOf('src/Home.js', '<Text>Hour');
    await page.getByRole('button', { name: place }).click();
    await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toContain(`${place}:12`);
    expect(await page.locator('.inspector-outline').count()).toBe(1);
    await page.getByRole('region', { name: 'Components' }).getByRole('button', { name: 'Home' }).click();
    await page.getByRole('region', { name: 'Component', exact: true }).getByText('useMemo').waitFor();

    await mcp.call('tap', { testID: 'fill' });
    await openPanel(page, 'State');
    await page
      .getByRole('button', { name: /jar\/fill\/fulfilled/ })
      .last()
      .click();
    await page.getByRole('region', { name: 'Action', exact: true }).getByText('"FLAT"').waitFor();
    await page.getByRole('searchbox').fill('round');
    const state = page.getByRole('region', { name: 'State', exact: true });
    await state.getByText('"shapes/round"').waitFor();
    expect(await state.innerText()).not.toContain('lid');
    expect(page.errors).toEqual([]);
    await page.close();
  },
);

test('a reload that ends in an uncaught error is a failure', async ({ mcp, app }) => {
  const files = filesOf(app.project);
  const fault = "throw new Error('no start today');\n";
  files.edit('index.js', /$/, fault);
  try {
    await expect
      .poll(() => mcp.call('reload_app').catch(({ text }) => text), { timeout: 60_000 })
      .toMatch(/^app_crashed: .*not caught[^]*no start today/);
  } finally {
    files.edit('index.js', fault, '');
    await expect.poll(() => mcp.call('reload_app').catch(String), { timeout: 60_000 }).toMatch(/^reloaded/);
  }
});

test('a crash that came before Appglass attached is found, unless the app caught it', async ({ mcp, app }) => {
  const files = filesOf(app.project);
  const sound = files.read('index.js');
  files.write('src/route.js', "throw new Error('no route today');\n");
  const startWith = async (code) => {
    await mcp.call('disconnect_metro');
    files.write('index.js', `${sound}\n${code}; console.log(${JSON.stringify(code)});\n`);
    await expect.poll(() => drive(app.phone.address).shell('logcat -d'), { timeout: 60_000 }).toContain(code);
    await mcp.call('connect_app', { port: app.project.port });
  };
  try {
    await startWith("try { require('./src/route'); } catch {}");
    expect(await mcp.call('get_logs', { kind: 'crash', epoch: 'current' })).not.toContain('no route today');
    // As a router loads a screen's file: after the entry has run.
    await startWith("setTimeout(() => require('./src/route'))");
    await expect.poll(() => mcp.call('get_logs', { kind: 'crash' })).toContain('no route today');
    await expect(mcp.call('reload_app')).rejects.toMatchObject({ code: 'app_crashed' });
  } finally {
    files.write('index.js', sound);
    await expect.poll(() => mcp.call('reload_app').catch(String), { timeout: 60_000 }).toMatch(/^reloaded/);
  }
  expect(await mcp.call('get_logs')).not.toContain('was not caught');
});

test('an action that crashes the app says so, and the report is one event', async ({ mcp, app, onTestFinished }) => {
  onTestFinished(async () => {
    await mcp.call('manage_device', { action: 'launch' });
    await connected(app.engine);
  });
  await mcp.call('execute_in_app', { expression: "console.info('a quiet line')" });
  expect(await mcp.call('get_logs', { source: 'native' })).not.toContain('a quiet line');
  expect(await mcp.call('get_logs', { source: 'native', minLevel: 'debug', since: '5m' })).toContain(
    'ReactNativeJS: a quiet line',
  );
  expect(await mcp.call('get_logs', { source: 'native', minLevel: 'debug', since: '2999-01-01' })).toBe('0 log lines');
  expect((await mcp.call('get_logs', { source: 'all', minLevel: 'debug' })).match(/a quiet line/g)).toHaveLength(1);
  const receipt = await mcp.call('tap', { testID: 'crash' }).catch(({ text }) => text);
  expect(receipt).toMatch(/crash AndroidRuntime: .*JavascriptException: out of marbles/);
  const [, id] = /the app crashed; get_log_details \{id: "(l\d+)"\}/.exec(receipt);
  expect(await mcp.call('get_logs', { source: 'native', kind: 'crash' })).toMatch(new RegExp(`^${id} \\S+ crash .*$`));
  expect(await mcp.call('get_log_details', { id })).toMatch(/FATAL EXCEPTION[^]*\tat /);
  expect(await mcp.call('get_apps')).toContain('disconnected: crash');
  await mcp.call('clear_logs');
  expect(await mcp.call('get_logs', { source: 'native', kind: 'crash' })).toBe('0 log lines');
});
