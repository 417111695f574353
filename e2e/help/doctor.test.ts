import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import net from 'node:net';
import { expect } from 'vitest';
import { signIn } from '../support/app.ts';
import { CHROMIUM, openDashboard, openPanel } from '../support/browser.ts';
import { runCli } from '../support/cli.ts';
import { isolatedEnv, startEngine } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { appTest } from '../support/test.ts';

/** A machine with no helper at all: nothing on PATH, and a login shell that adds nothing. */
const BARE = { PATH: '/nonexistent', SHELL: '/bin/false', ANDROID_HOME: undefined, ANDROID_SDK_ROOT: undefined };
const bareEnv = (home, env = {}) => isolatedEnv(home, { ...BARE, HOME: home, ...env });

const test = appTest({ env: BARE });

test('with no helper installed, logs, requests and evaluation work', async ({ app: { mcp } }) => {
  await signIn(mcp);
  await mcp.call('wait_for', { route: 'Products', timeoutMs: 60_000 });
  expect(await mcp.call('execute_in_app', { expression: '6 * 7' })).toBe('42');
  await expect.poll(() => mcp.call('get_logs')).toContain('signed in');
  await expect.poll(() => mcp.call('get_network_requests')).toMatch(/POST .*\/session/);
  await mcp.call('reload_app');
});

// Elsewhere, helpers are also found in folders of the system, which a test cannot empty.
test.runIf(process.platform === 'linux')(
  'the doctor names each missing helper, what it disables and the fix',
  async ({ app: { engine, project } }) => {
    const env = bareEnv(engine.home, { APPGLASS_METRO_PORTS: String(project.port) });
    const { code, stdout } = await runCli(['doctor', '--json'], env);
    const checks = Object.fromEntries(JSON.parse(stdout).map((check) => [check.name, check]));
    expect(checks.Hermes.detail).toContain('React Native 0.84 to 0.86.2');
    expect(checks['React Native'].detail).toContain('React Native 0.76 (Expo SDK 52) or later');
    expect(code).toBe(0);
    expect(Object.keys(checks)).toEqual(
      expect.arrayContaining(['Node', 'Electron', 'adb', 'xcrun', 'axe', 'idb', 'chrome', 'flutter', 'Metro', 'Port']),
    );
    expect(checks.adb).toMatchObject({
      status: 'missing',
      disables: expect.stringContaining('Android'),
      fix: expect.stringContaining('platform-tools'),
    });
    expect(checks.Metro).toMatchObject({ status: 'ok', detail: `http://127.0.0.1:${project.port}` });
    expect(checks.Port.detail).toContain(engine.info.url);
  },
);

test('the doctor shows an error that nobody expected, once and redacted, after the engine has gone', async () => {
  using home = scratchFolder();
  {
    await using engine = await startEngine({ APPGLASS_HOME: home.path });
    engine.services.timeline.visibleTo = () => {
      throw new TypeError(`cannot read ${engine.info.token}`);
    };
    for (const _try of [1, 2]) await expect(engine.mcp.call('get_logs')).rejects.toMatchObject({ code: 'internal' });
  }
  const { code, stdout } = await runCli(['doctor'], bareEnv(home.path));
  expect(stdout).toMatch(/^warning +Faults: [^]* TypeError: cannot read \[secret:\S+\] \(x2\) at .*doctor\.test/m);
  expect(code).toBe(0);
});

test('a taken port fails the check', async () => {
  using home = scratchFolder();
  const other = net.createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  const outcome = await runCli(['doctor'], bareEnv(home.path, { APPGLASS_PORT: String(other.address().port) }));
  other.close();
  expect(outcome).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/failed +Port: \d+ is taken.*\n.*\n.*APPGLASS_PORT/),
  });
});

test('doctor --device passes on a device that works, and fails on one that is not there', async ({ app }) => {
  const env = isolatedEnv(app.engine.home);
  const { code, stdout } = await runCli(['doctor', '--device', app.phone.address, '--json'], env);
  expect(
    JSON.parse(stdout).map(({ name, status }) => `${name} ${status}`),
    stdout,
  ).toEqual(['Screenshot ok', 'Screen read ok', 'Evaluation ok', 'Touch ok', 'Device log ok']);
  expect(code).toBe(0);
  expect(await runCli(['doctor', '--device', 'pixel-9'], env)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('pixel-9'),
  });
});

test.skipIf(!CHROMIUM)('the dashboard shows the same checks', async ({ app, browser }) => {
  const page = await openDashboard(browser, app.engine);
  await openPanel(page, 'Doctor');
  expect(await page.getByRole('row', { name: /^Metro/ }).textContent()).toContain(
    `ok${`http://127.0.0.1:${app.project.port}`}`,
  );
  await page.close();
});

test('an attached app has no package of ours, and no bundle of it holds our code', async ({ app: { project } }) => {
  const { dependencies } = JSON.parse(readFileSync(`${project.folder}/package.json`, 'utf8'));
  const bundle = await (
    await fetch(`http://127.0.0.1:${project.port}/index.bundle?platform=android&dev=true&lazy=true&minify=false`)
  ).text();
  expect(Object.keys(dependencies).join()).not.toMatch(/appglass/i);
  expect(bundle).toContain('GlassShop');
  expect(bundle).not.toMatch(/__APPGLASS__|__appglassReport/);
});
