import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { callExpression, readProbeSource } from '../../main/runtimes/js/probe.ts';
import { startWebEngine } from '../devices/expo-web.ts';
import { inApp, startServer } from '../network/server.ts';
import { bareDebugger, withoutAppglass } from '../support/bare-debugger.ts';
import { CHROMIUM } from '../support/browser.ts';
import { appTest, perFile } from '../support/test.ts';
import { SEED, tourIn, tourWithout } from './tour.ts';

const test = appTest({ fixture: 'awkward' }).extend({ server: perFile(startServer) });
const SCRIPT = readFileSync(packagePath('e2e/fixtures/apps/awkward/awkward.js'), 'utf8');
const RULE = { action: 'add', url: '/unrelated', status: 500 };
const OUR_GLOBALS = /^globalThis\.__appglass/i;

test('an app sees the same with and without Appglass, also beside a mock', async ({ app, mcp, server }) => {
  const attached = await tourIn(mcp, server, 'attached');
  expect(await mcp.call('get_network_requests', { urlPattern: '/reflect' })).toMatch(/POST \/reflect\S+ 200/);
  await mcp.call('network_mock', RULE);
  const besideMock = await tourIn(mcp, server, 'mocked');
  await mcp.call('network_mock', { action: 'clear' });
  const plain = await tourWithout(app, server);
  expect(attached).toEqual(plain);
  expect(besideMock).toEqual(plain);
  expect(await tourIn(mcp, server, 'late')).toEqual(plain);
  expect(Object.fromEntries(plain)).toMatchObject({ unhandled: ['TypeError'], xhrAbort: [expect.anything(), 0] });
});

test.skipIf(!CHROMIUM)('a page sees the same with and without Appglass', async ({ browser, server }) => {
  await using page = await browser.newPage();
  await page.goto(`${server.origin}/page`);
  await page.evaluate(SCRIPT);
  const seen = await page.evaluate(
    (args) => awkward.tour(...args).then(JSON.stringify),
    [server.origin, SEED, 'plain'],
  );
  const plain = JSON.parse(seen);
  expect(Object.fromEntries(plain)).toMatchObject({
    cancelledBodies: Array(6).fill(200),
    order: [200, 200],
    unhandled: ['TypeError'],
  });

  await using engine = await startWebEngine();
  const { mcp } = engine;
  await mcp.call('connect_app', { url: `${server.origin}/page` });
  await inApp(
    mcp,
    (text) => void document.head.append(Object.assign(document.createElement('script'), { text })),
    SCRIPT,
  );
  expect(await tourIn(mcp, server, 'attached')).toEqual(plain);
  await mcp.call('network_mock', RULE);
  expect(await tourIn(mcp, server, 'mocked')).toEqual(plain);
});

test("a mock reaches the app's own fetch, whose promise and forgotten rejections stay its own", async ({ mcp }) => {
  await inApp(mcp, () => {
    globalThis.fetch = () => (globalThis.made = Promise.reject(new RangeError('refused')));
  });
  await mcp.call('network_mock', RULE);
  const seen = await inApp(mcp, async () => {
    const facts = [(await fetch('http://127.0.0.1/unrelated')).status];
    const unhandled = await awkward.unhandledIn(async () => {
      facts.push(fetch('http://127.0.0.1/forgotten') === made);
      await fetch('http://127.0.0.1/handled').catch(() => {});
    });
    return [facts, unhandled];
  });
  await mcp.call('network_mock', { action: 'clear' });
  expect(seen).toEqual([[500, true], ['RangeError']]);
});

/** Also notes what the app's modules export, and who listens to React Native's events. */
function snapshotApp() {
  const more = {};
  __r.getModules().forEach(({ verboseName, isInitialized, publicModule: { exports } }) => {
    if (!isInitialized || !/Pressability.js|HMRClient|ExceptionsManager|NativeWebSocketModule/.test(verboseName))
      return;
    const value = exports.default ?? exports;
    Object.assign(more, { [verboseName]: value, [`${verboseName}.prototype`]: value.prototype });
  });
  globalThis.keyboardListeners = () => __r(emitterId).default.listenerCount('keyboardDidHide');
  const [emitterId] = [...__r.getModules()].find(([, { verboseName }]) => /RCTDeviceEventEmitter/.test(verboseName));
  globalThis.changes = undefined;
  globalThis.changes = awkward.snapshot(more);
  return keyboardListeners();
}

test("after Appglass leaves, an app's globals and prototypes are the very ones that it had", async ({
  app,
  server,
}) => {
  const { mcp } = app;
  let listeners;
  {
    await using bare = await withoutAppglass(app, 'awkward');
    await expect.poll(() => bare.read('__REACT_DEVTOOLS_GLOBAL_HOOK__.getFiberRoots(1).size')).toBe(1);
    listeners = await bare.read(`(${String(snapshotApp)})()`);
  }
  await mcp.call('network_mock', RULE);
  await mcp.call('tap', { testID: 'press' });
  await inApp(mcp, (origin) => fetch(`${origin}/json`).then(({ status }) => status), server.origin);
  const hooked = await inApp(mcp, () => changes());
  expect(hooked).toEqual(expect.arrayContaining(['XMLHttpRequest.prototype.send', 'Object.getPrototypeOf']));
  {
    await using bare = await bareDebugger(app);
    const changed = JSON.parse(await bare.read('JSON.stringify(changes())'));
    // That global is the test's own.
    expect(changed.filter((name) => !OUR_GLOBALS.test(name))).toEqual(['globalThis.changes']);
    expect(await bare.read('keyboardListeners()')).toBe(listeners);
  }
  // Letting go has switched the mock off.
  await mcp.call('network_mock', RULE);
  expect(await inApp(mcp, () => changes())).toEqual(hooked);
  expect(await inApp(mcp, (origin) => fetch(`${origin}/unrelated`).then(({ status }) => status), server.origin)).toBe(
    500,
  );
  await mcp.call('network_mock', { action: 'clear' });
});

test.skipIf(!CHROMIUM)("after Appglass leaves, a page's are too", async ({ browser, server }) => {
  await using page = await browser.newPage();
  await page.goto(`${server.origin}/page`);
  await page.evaluate(SCRIPT);
  const changes = await page.evaluateHandle(() => awkward.snapshot());
  const changed = async () => (await changes.evaluate((read) => read())).filter((name) => !OUR_GLOBALS.test(name));
  const cdp = await page.context().newCDPSession(page);
  const { result } = await cdp.send('Runtime.evaluate', { expression: 'window' });
  const listeners = async () => (await cdp.send('DOMDebugger.getEventListeners', result)).listeners.length;
  const before = await listeners();

  await page.evaluate(readProbeSource());
  await page.evaluate((origin) => awkward.tour(origin, 7, 'leaving'), server.origin);
  await page.evaluate(() => (globalThis.onunhandledrejection = null));
  expect(await changed()).toEqual(expect.arrayContaining(['globalThis.fetch', 'Response.prototype.body']));
  await page.evaluate(callExpression('1', 'leave', []));
  expect(await changed()).toEqual([]);
  expect(await listeners()).toBe(before);
});
