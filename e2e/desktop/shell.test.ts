import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { expect, vi } from 'vitest';
import { readEngineFile } from '../../main/base/home.ts';
import { packagePath } from '../../main/base/package.ts';
import { COMMAND_CHANNEL, HOSTS_ENGINE_FLAG, LISTENING_CHANNEL, REVEAL_CHANNEL } from '../../shared/desktop.ts';
import { startProject } from '../support/app.ts';
import { isolatedEnv } from '../support/engine.ts';
import { connectMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { test } from '../support/test.ts';
import { startPhone } from '../../main/cli/demo/sample.ts';

/** The built desktop entry under Node, with a stand-in for the `electron` module. */
function launch(home, env = {}, args = []) {
  const register = pathToFileURL(packagePath('e2e', 'stand-ins', 'electron', 'register.js')).href;
  const child = fork(packagePath('dist', 'desktop.js'), args, {
    env: isolatedEnv(home, env),
    execArgv: ['--import', register],
    silent: true,
  });
  const exited = once(child, 'close').then(([code]) => code);
  const waiting = new Map();
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  child.on('message', ({ id, result, error }) =>
    error ? waiting.get(id).reject(new Error(error)) : waiting.get(id).resolve(result),
  );
  const act = (action, ...details) =>
    new Promise((resolve, reject) => {
      child.send({ id: waiting.size, action, args: details });
      waiting.set(waiting.size, { resolve, reject });
    });
  const sees = (pick) => expect.poll(async () => pick(await act('seen')));
  return {
    act,
    sees,
    exited,
    errors: () => errors,
    async opened() {
      await sees(({ tray, windows }) => windows.length && tray.toolTip).toMatch(/connected/);
      return (await act('seen')).windows[0];
    },
    async quit() {
      await act('quit');
      return exited;
    },
    async [Symbol.asyncDispose]() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}

test('it hosts the engine, shows it in a locked-down window, and stops it on quit', async () => {
  using home = scratchFolder();
  await using desktop = launch(home.path);
  const { url, options } = await desktop.opened();
  expect(url).toBe(readEngineFile(home.path).dashboardUrl);
  expect(options.webPreferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  expect((await fetch(url)).headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);

  expect(await desktop.act('navigate', url)).toBe(true);
  for (const elsewhere of ['https://example.com/', 'file:///notes.txt', `${new URL(url).origin}0/`])
    expect(await desktop.act('navigate', elsewhere)).toBe(false);
  expect(await desktop.act('askPermission', 'media')).toBe(false);
  expect(await desktop.act('askPermission', 'clipboard-sanitized-write')).toBe(true);
  const har = `${home.path}/appglass.har`;
  await desktop.act('download', har);
  if (process.platform !== 'win32') await expect.poll(() => statSync(har).mode & 0o777).toBe(0o600);

  await desktop.act('answer', 'Cancel');
  await desktop.act('openWindow', 'https://example.com/declined');
  await desktop.act('answer', 'Open');
  for (const link of [
    'file:///notes.txt',
    'vscode://x',
    'not a link',
    'https://name@example.com/',
    'https://example.com/docs',
  ])
    expect(await desktop.act('openWindow', link)).toBe('deny');
  await desktop.sees(({ opened }) => opened).toEqual(['https://example.com/docs']);

  expect(await desktop.quit()).toBe(0);
  expect(existsSync(path.join(home.path, 'engine.json'))).toBe(false);
});

test('a secret is revealed only to the dashboard, after a native confirmation', async () => {
  using home = scratchFolder();
  await using desktop = launch(home.path, { APPGLASS_SECRET_SHOP: 'open-sesame-42' });
  expect((await desktop.opened()).options.webPreferences.additionalArguments).toEqual([HOSTS_ENGINE_FLAG]);
  await desktop.act('answer', 'Cancel');
  expect(await desktop.act('invoke', 'page', REVEAL_CHANNEL, 'shop')).toBeUndefined();
  await desktop.act('answer', 'Reveal');
  expect(await desktop.act('invoke', 'page', REVEAL_CHANNEL, 'shop')).toBe('open-sesame-42');
  await expect(desktop.act('invoke', 'subframe', REVEAL_CHANNEL, 'shop')).rejects.toThrow('Only the dashboard');
  await expect(desktop.act('invoke', 'page', REVEAL_CHANNEL, 'nothing')).rejects.toThrow('nothing');
  expect((await desktop.act('seen')).boxes).toHaveLength(2);
});

test('it shows a headless engine, pauses it from the tray, offers no secrets, and leaves it running', async ({
  engine,
  mcp,
}) => {
  await using desktop = launch(engine.home);
  expect(await desktop.opened()).toMatchObject({
    url: engine.info.dashboardUrl,
    options: { webPreferences: { additionalArguments: [] } },
  });
  await expect(desktop.act('invoke', 'page', REVEAL_CHANNEL, 'shop')).rejects.toThrow('No handler');

  await desktop.act('click', 'tray', 'Pause');
  await desktop
    .sees(({ tray }) => tray)
    .toMatchObject({ toolTip: 'Appglass: Paused, 0 apps connected', image: expect.stringContaining('paused') });
  expect(engine.services.control.state.paused).toBe(true);
  await desktop.act('click', 'menu', 'Resume');
  await expect.poll(() => engine.services.control.state.paused).toBe(false);

  expect(await desktop.quit()).toBe(0);
  await expect(mcp.call('get_apps')).resolves.toMatch(/\S/);
});

test('a crash raises one notification, which leads to its log', async ({ engine }) => {
  const crash = (message) =>
    engine.services.timeline.add('log', {
      app: 'a1',
      level: 'error',
      count: 1,
      message,
      native: { kind: 'crash', level: 'fatal', tag: 'AndroidRuntime' },
    });
  crash('From before the app was opened');
  await using desktop = launch(engine.home);
  await desktop.opened();
  await desktop.act('send', 'page', LISTENING_CHANNEL);
  engine.services.timeline.add('log', { app: 'a1', level: 'error', count: 1, message: 'An ordinary error' });
  const { id } = crash('NullPointerException\n at MainActivity');
  crash('The same crash, from another reporter');
  await desktop
    .sees(({ notifications }) => notifications)
    .toEqual([{ title: 'An app crashed', body: 'NullPointerException' }]);
  await desktop.act('clickNotification');
  await desktop
    .sees(({ windows }) => windows[0].sent)
    .toEqual([[COMMAND_CHANNEL, { name: 'show', panel: 'logs', entry: id }]]);
  engine.services.timeline.add('log', { app: 'a2', level: 'error', count: 1, message: 'Not caught', fatal: true });
  await desktop.sees(({ notifications }) => notifications[1]).toEqual({ title: 'An app crashed', body: 'Not caught' });
});

test('menus, traces and second launches reach the page once it listens', async ({ engine }) => {
  const [first, second] = ['first.appglass', 'my second.appglass'].map((name) => path.join(engine.home, name));
  await using desktop = launch(engine.home, {}, [`--trace=${first}`]);
  await desktop.opened();
  await desktop.act('send', 'subframe', LISTENING_CHANNEL);
  expect((await desktop.act('seen')).windows[0].sent).toEqual([]);
  await desktop.act('send', 'page', LISTENING_CHANNEL);
  await desktop.act('click', 'menu', 'Network');
  await desktop.act('emit', 'second-instance', ['appglass', '--flag', 'my second.appglass'], engine.home);
  const { windows } = await desktop.act('seen');
  expect(windows).toHaveLength(1);
  expect(windows[0].sent.map(([, command]) => command)).toEqual([
    { name: 'open-trace', file: first },
    { name: 'show', panel: 'network' },
    { name: 'open-trace', file: second },
  ]);
});

test('a second instance leaves at once and starts no engine', async () => {
  using home = scratchFolder();
  expect(await launch(home.path, { STAND_IN_LOCK_TAKEN: '1' }).exited).toBe(0);
  expect(existsSync(path.join(home.path, 'tokens.json'))).toBe(false);
});

test('a failure to start is shown, with its cause', async () => {
  using home = scratchFolder();
  const desktop = launch(home.path, { APPGLASS_PORT: 'eighty' });
  expect(await desktop.exited).toBe(1);
  expect(desktop.errors()).toMatch(/Appglass could not start: APPGLASS_PORT is "eighty"/);
});

test('the window comes back where it was, unless that display has gone', async ({ engine }) => {
  const bounds = { x: 200, y: 100, width: 1100, height: 800 };
  await using first = launch(engine.home);
  await first.opened();
  await first.act('move', bounds);
  await first.quit();
  await using second = launch(engine.home);
  expect((await second.opened()).options).toMatchObject(bounds);
  await second.quit();
  writeFileSync(
    path.join(engine.home, 'window.json'),
    JSON.stringify({ version: 1, bounds: { ...bounds, x: 4000 }, isMaximized: false }),
  );
  await using third = launch(engine.home);
  expect((await third.opened()).options).not.toHaveProperty('x');
});

test.runIf(process.platform === 'linux')("on Linux, screenshots go through sharp's WebAssembly build", async () => {
  using home = scratchFolder();
  await using project = await startProject();
  await using phone = await startPhone(project.port);
  await using desktop = launch(home.path);
  await desktop.opened();
  await using mcp = await connectMcp(readEngineFile(home.path));
  await mcp.call('connect_app', { adb: phone.address });
  expect((await mcp.raw('screenshot')).content).toContainEqual(expect.objectContaining({ mimeType: 'image/jpeg' }));
  const builds = await desktop.act('sharpBuilds');
  expect(builds.length).toBeGreaterThan(0);
  for (const file of builds) expect(file).toContain('sharp-wasm32');
});

test('the preload gives the page commands without their event, and reveals only in a hosting process', () => {
  function runPreload(argv) {
    const electron = {
      contextBridge: { exposeInMainWorld: vi.fn() },
      ipcRenderer: { on: vi.fn(), send: vi.fn(), invoke: vi.fn() },
    };
    // A sandboxed preload can require little but `electron`.
    runInNewContext(readFileSync(packagePath('dist', 'preload.cjs'), 'utf8'), {
      require: (name) => ({ electron })[name],
      process: { platform: 'linux', argv },
    });
    return { ...electron.ipcRenderer, bridge: electron.contextBridge.exposeInMainWorld.mock.calls[0][1] };
  }
  expect(Object.keys(runPreload([]).bridge)).toEqual(['platform', 'onCommand']);
  const { bridge, on, send, invoke } = runPreload([HOSTS_ENGINE_FLAG]);
  const listener = vi.fn();
  bridge.onCommand(listener);
  on.mock.calls[0][1]({ sender: 'private' }, { name: 'palette' });
  bridge.revealSecret('shop');
  expect([listener, send, invoke].map(({ mock }) => mock.calls)).toEqual([
    [[{ name: 'palette' }]],
    [[LISTENING_CHANNEL]],
    [[REVEAL_CHANNEL, 'shop']],
  ]);
});
