import { readFileSync, statSync } from 'node:fs';
import { XMLParser } from 'fast-xml-parser';
import { expect } from 'vitest';
import { Child } from '../../main/base/child.ts';
import { packagePath } from '../../main/base/package.ts';
import { SHOPPING } from '../../main/cli/demo/script.ts';
import { readTraceFile } from '../../main/timeline/trace-file.ts';
import { connected, signIn } from '../support/app.ts';
import { isolatedEnv } from '../support/engine.ts';
import { refOf } from '../support/mcp.ts';
import { appTest } from '../support/test.ts';
import { failureOf, flowCommand, folderWith } from './support.ts';

const test = appTest();
// Not the password that other tests sign in with: the vault keeps the first name that it learns for a value.
const PIN = 'only-in-env-58';

/** On the port that it had, so that the app's bundle stays as it is. */
async function restartApi(project) {
  const { url } = project.api;
  const api = new Child("The shop's API", [`${project.folder}/api/server.mjs`, new URL(url).port]);
  project.api = Object.assign(api, { url });
  await api.prints(/listening on/, 60_000);
}

test('a flow of format 1 runs as it is, and its secret appears nowhere', async ({ mcp, app }) => {
  const path = packagePath('e2e', 'fixtures', 'flows', 'format-1.yaml');
  expect(await mcp.call('run_flow', { path, env: { SHOP_PASSWORD: 'never-seen-77' } })).toMatch(
    /^passed Format 1: 24 steps/,
  );
  const { timeline } = app.engine.services;
  const { flowReports } = app.engine.features.flows;
  expect(JSON.stringify([timeline.all(), flowReports.list()])).not.toContain('never-seen-77');
});

test('the flow for real devices passes on the virtual phone', async ({ mcp }) => {
  expect(await mcp.call('run_flow', { path: packagePath('e2e', 'real-device', 'shop.yaml') })).toMatch(/^passed shop/);
});

test('a batch gives what its reads found and the screen it ended on', async ({ mcp }) => {
  await signIn(mcp);
  const result = await mcp.call('run_flow', {
    yaml: '- tapOn: Jade Bowl\n- tapOn: Add to cart\n- redux_get_state: {path: "cart.items[0].quantity"}',
  });
  expect(result).toMatch(/^passed flow: 3 steps in .*\nredux_get_state: 1\nscreen: .*Cart \(1\)/s);
  const { text } = await failureOf(
    mcp.call('run_flow', { yaml: '- assertState: {path: cart.giftWrap, equals: true}', waitMs: 0 }),
  );
  expect(text).toContain('cart.giftWrap is false');
});

test('the password "password" is hidden where it is the password, and spoils no label, handle or flow', async ({
  mcp,
  app,
}) => {
  await mcp.call('input_text', { testID: 'email', text: 'shopper@example.com' });
  await mcp.call('input_text', { testID: 'password', text: 'password' });
  const { args } = app.engine.services.timeline.list('call').at(-1);
  const [, handle] = /^\[secret:(password-\d+)\]$/.exec(args.text);
  expect(args.testID).toBe('password');
  expect(await mcp.call('get_screen_state')).toContain('input "Password" #password = 8 hidden characters');
  expect(await mcp.call('list_secrets')).toContain(`${handle} `);
  const [requestId] = /\br\d+/.exec(await mcp.call('tap', { testID: 'sign-in' }));
  expect(await mcp.call('get_request_details', { requestId })).toContain(`"password":"[secret:${handle}]"`);

  const yaml = await mcp.call('save_flow');
  expect(yaml).toContain(`id: password\n- inputFromVault: ${handle}\n`);
  expect(await mcp.call('run_flow', { yaml })).toMatch(/^passed/);
});

test('a recording holds selectors and never refs or points, and a plain one only what Maestro runs', async ({
  mcp,
}) => {
  const screen = await signIn(mcp);
  await mcp.call('tap', { ref: refOf(screen, 'Cobalt Vase') });
  const [, x, y] = /Add to cart.*\((\d+),(\d+)\)/.exec(await mcp.call('get_screen_state'));
  await mcp.call('tap', { x, y });
  await mcp.call('redux_dispatch', { action: { type: 'cart/giftWrapSet', payload: true } });

  const yaml = await mcp.call('save_flow');
  expect(yaml).toMatch(
    /- launchApp\n.*inputFromVault: password-\d.*id: product-2.*id: add-to-cart.*tool: redux_dispatch.*assertNoErrors/s,
  );
  expect(yaml).not.toMatch(/\be\d+\b|point|open-sesame/);
  await mcp.call('run_flow', { yaml });
  expect(await mcp.json('redux_get_state', { path: 'cart' })).toMatchObject({
    giftWrap: true,
    items: [{ product: { id: 2 } }],
  });

  const plain = await mcp.call('save_flow', { format: 'maestro' });
  expect(plain).toMatch(/inputText: \$\{PASSWORD_\d\}/);
  expect(plain.replace(/^#.*\n/gm, '')).not.toMatch(/appglass:|inputFromVault|assertRoute|assertNoErrors|call:/);
  expect(await mcp.call('save_flow', { last: 2 })).toMatch(
    /not with a launch.*---\n- tapOn:\n {4}id: add-to-cart\n- call:/s,
  );

  using folder = folderWith({ 'mine.yaml': 'precious' });
  expect(await failureOf(mcp.call('save_flow', { path: folder.at('mine.yaml') }))).toMatchObject({ code: 'exists' });
  expect(readFileSync(folder.at('mine.yaml'), 'utf8')).toBe('precious');
});

test(
  'the recorded demo replays 20 times out of 20 with its API stopped',
  { timeout: 600_000 },
  async ({ mcp, app, onTestFinished }) => {
    using folder = folderWith();
    const path = folder.at('demo.yaml');
    for (const { tool, args } of SHOPPING) await mcp.call(tool, args);
    await mcp.call('save_flow', { path, mocks: true });
    const yaml = readFileSync(path, 'utf8');
    expect(yaml).toContain('assertVisible: Order \\d+ placed');
    expect(yaml).not.toMatch(/open-sesame|[\da-f]{40}/);

    await app.project.api[Symbol.asyncDispose]();
    onTestFinished(() => restartApi(app.project));
    await expect(fetch(app.project.api.url)).rejects.toThrow();
    for (let round = 0; round < 20; round++) expect(await mcp.call('run_flow', { path })).toMatch(/^passed demo/);
  },
);

test("a shell's named secret is masked by an engine that was running already, and a flow is not taken for the report", async ({
  app,
}) => {
  const invite = `made-up "invite" ${'0123456789'.repeat(9)}`;
  const flow =
    '- launchApp\n- tapOn: {id: email}\n- inputText: ${INVITE}\n- extendedWaitUntil: {visible: "No ${INVITE}", timeout: 100}';
  using folder = folderWith({ 'a.yaml': flow, 'b.yaml': flow });
  const run = (...args) =>
    flowCommand(['run', '--junit', ...args], {
      cwd: folder.path,
      env: isolatedEnv(app.engine.home, { APPGLASS_SECRET_INVITE: invite }),
    });
  expect(await run('a.yaml', 'b.yaml')).toMatchObject({ code: 2, stderr: expect.stringContaining('left as it is') });
  expect(readFileSync(folder.at('a.yaml'), 'utf8')).toBe(flow);

  const { code, stdout, stderr } = await run('junit.xml', 'a.yaml');
  expect([code, stdout]).toEqual([1, expect.stringMatching(/#email = "\[secret:INVITE]"/)]);
  const trace = folder.at('appglass-results/1-a.appglass');
  const { images: _, ...traced } = await readTraceFile(trace);
  const written = stdout + stderr + readFileSync(folder.at('junit.xml'), 'utf8') + JSON.stringify(traced);
  expect(written.match(/.{0,80}(made-up|0123456789).{0,20}/g)).toBeNull();
  if (process.platform !== 'win32') expect(statSync(trace).mode & 0o777).toBe(0o600);
});

test(
  'the command line uses a running engine or needs none, and writes JUnit and a trace',
  { timeout: 300_000 },
  async ({ app, onTestFinished }) => {
    const start = 'appId: dev.appglass.shop\ntags: [TAG]\n---\n- launchApp\n- tapOn: Password\n- inputFromVault: pin\n';
    using folder = folderWith({
      'flows/good.yaml': `${start.replace('TAG', 'smoke')}- assertVisible: \${TITLE}`,
      'flows/bad.yaml': `${start.replace('TAG', 'slow')}- extendedWaitUntil: {visible: Glass Shoe, timeout: 100}`,
    });
    const run = (home, ...args) =>
      flowCommand(['run', 'flows', '-e', 'TITLE=Glass Shop', ...args], {
        cwd: folder.path,
        env: isolatedEnv(home, { APPGLASS_SECRET_PIN: PIN }),
      });
    expect(await run(app.engine.home, '--include-tags', 'smoke')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1 of 1 flow passed'),
    });
    expect(app.engine.features.flows.flowReports.list().at(-1)).toMatchObject({ title: 'good', status: 'passed' });

    // The command's own engine needs the app's one debugger slot.
    await app.mcp.call('disconnect_metro');
    onTestFinished(async () => {
      await app.mcp.call('connect_app', { port: app.project.port });
      await connected(app.engine);
    });
    const { code, stdout } = await run(
      folder.at('home'),
      '--adb',
      app.phone.address,
      '--metro-port',
      String(app.project.port),
      '--junit',
      'out/junit.xml',
    );
    expect(stdout).toMatch(
      /ok {3}tapOn "Password".*FAIL extendedWaitUntil.*Nearest: e\d+ text "Glass Shop".*1 of 2 flows passed/s,
    );
    expect(code).toBe(1);
    const xml = readFileSync(folder.at('out/junit.xml'), 'utf8');
    expect(new XMLParser({ ignoreAttributes: false }).parse(xml).testsuites.testsuite).toMatchObject({
      '@_tests': '2',
      '@_failures': '1',
      testcase: [
        { '@_name': 'bad', failure: { '@_message': expect.stringContaining('bad.yaml:7') } },
        { '@_name': 'good' },
      ],
    });
    const trace = await readTraceFile(folder.at('appglass-results/1-bad.appglass'));
    expect(trace.entries.map(({ tool }) => tool)).toEqual(expect.arrayContaining(['tap', 'input_text']));
    expect(stdout + xml + JSON.stringify(trace.entries)).not.toContain(PIN);
  },
);
