import { describe, expect } from 'vitest';
import { startWebEngine } from '../devices/expo-web.ts';
import { detailsOf, inApp, startServer } from '../network/server.ts';
import { withoutAppglass } from '../support/bare-debugger.ts';
import { CHROMIUM } from '../support/browser.ts';
import { appTest, perFile } from '../support/test.ts';

const test = appTest({ fixture: 'awkward' }).extend({ server: perFile(startServer) });

/** Time stands still in 2001. Sinon's and Jest's fakes keep the real functions on a `clock`; a hand-made one does not. */
function fakeTimers(hasClock) {
  const clock = { _setTimeout: setTimeout, _clearTimeout: clearTimeout, _Date: Date };
  const fakes = {
    setTimeout: () => 0,
    setInterval: () => 0,
    clearTimeout() {},
    performance: { now: () => 0, measure() {}, mark() {}, clearMeasures() {} },
    Date: class extends Date {
      constructor(...args) {
        super(...(args.length ? args : [1e12]));
      }
      static now = () => 1e12;
    },
  };
  for (const name of Object.keys(fakes))
    Object.defineProperty(globalThis, name, { value: Object.assign(fakes[name], hasClock && { clock }) });
}

function changeBuiltIns() {
  const { stringify } = JSON;
  Object.assign(Array.prototype, { toJSON: () => 'an array' });
  Object.assign(Object.prototype, { toJSON: () => 'an object' });
  Object.defineProperty(Object.prototype, 'toJSON', { enumerable: false });
  JSON.stringify = (value) => `/**/${stringify(value)}`;
  globalThis.Map = class extends Map {};
  globalThis.Promise = class extends Promise {};
}

const MEDDLINGS = [
  ['fake timers with a clock', `(${String(fakeTimers)})(true)`],
  ['hand-made fake timers', `(${String(fakeTimers)})(false)`],
  ['changed built-ins', `(${String(changeBuiltIns)})()`],
];

/** XHR needs no timer of the app's, which React Native's `fetch` does. */
function loadOnPress(url) {
  globalThis.onPress = () => {
    const request = new XMLHttpRequest();
    request.open('GET', url);
    request.send();
  };
}

async function expectFullService({ mcp, engine }, target) {
  const began = Date.now();
  await mcp.call('network_mock', { action: 'add', url: '/json', delayMs: 30, times: 1, set: { items: [['żó"ł\n']] } });
  const receipt = await mcp.call('tap', target);
  expect(receipt).toMatch(/Pressed 1[^]*net GET \S*\/json 200/);
  expect(receipt).not.toMatch(/not settled/i);
  expect(await detailsOf(mcp, '/json')).toContain(String.raw`"items":[["żó\"ł\n"]]`);
  expect(engine.services.timeline.list('request').at(-1).time).toBeGreaterThanOrEqual(began);
}

describe.for(MEDDLINGS)('%s', ([, meddle]) => {
  test('that come after Appglass', async ({ app, mcp, server }) => {
    await inApp(mcp, loadOnPress, `${server.origin}/json`);
    await app.engine.services.runtimes.list()[0].cdp.send('Runtime.evaluate', { expression: meddle });
    await expectFullService(app, { testID: 'press' });
  });

  test('that come before Appglass', async ({ app, server }) => {
    {
      await using bare = await withoutAppglass(app, 'awkward');
      await expect.poll(() => bare.read('__REACT_DEVTOOLS_GLOBAL_HOOK__.getFiberRoots(1).size')).toBe(1);
      expect(await bare.read(`(${String(loadOnPress)})('${server.origin}/json'), ${meddle}, 'done'`)).toBe('done');
    }
    await expectFullService(app, { testID: 'press' });
  });

  test.skipIf(!CHROMIUM)('in a page', async ({ server }) => {
    await using engine = await startWebEngine();
    await engine.mcp.call('connect_app', { url: `${server.origin}/page` });
    await inApp(engine.mcp, loadOnPress, '/json');
    await inApp(engine.mcp, () => {
      const button = document.body.appendChild(document.createElement('button'));
      button.textContent = 'Press';
      button.onclick = () => onPress((button.textContent = 'Pressed 1'));
    });
    await engine.services.runtimes.list()[0].cdp.send('Runtime.evaluate', { expression: meddle });
    await expectFullService({ mcp: engine.mcp, engine }, { text: 'Press' });
  });
});
