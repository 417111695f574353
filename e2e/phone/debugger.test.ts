import { expect } from 'vitest';
import { test } from './lab.ts';
import { attachDebugger, bootPhone, PACKAGE } from './phone.ts';

const logged = (cdp) => cdp.events('Runtime.consoleAPICalled').map(({ args }) => args[0].value);

async function reload(cdp) {
  const created = cdp.next(({ method }) => method === 'Runtime.executionContextCreated');
  await cdp.send('Page.reload');
  await created;
}

test('values come back as Hermes gives them', async ({ project }) => {
  using cdp = await attachDebugger(project.port);
  const valueOf = async (expression) => (await cdp.evaluate(expression, { returnByValue: true })).result.value;
  expect([await valueOf('1e-7'), await valueOf('1 / 3')]).toEqual([0, 0.333333]);
  expect((await cdp.evaluate('Promise.resolve(1)', { awaitPromise: true })).result).toMatchObject({
    type: 'object',
    className: 'Object',
  });
  expect((await cdp.evaluate('new Map()')).result.className).toBe('Object');
  expect((await cdp.evaluate('throw new TypeError("no")')).exceptionDetails.text).toMatch(/^TypeError: no\n\s+at /);
  expect(await valueOf('[typeof process.versions, typeof require, typeof Buffer].join()')).toBe(
    'undefined,undefined,undefined',
  );
});

test("what Hermes lacks is refused in Hermes's words", async ({ project }) => {
  using cdp = await attachDebugger(project.port);
  for (const method of [
    'Runtime.awaitPromise',
    'Profiler.enable',
    'DOM.getDocument',
    'Input.dispatchTouchEvent',
    'Page.addScriptToEvaluateOnNewDocument',
  ])
    expect((await cdp.send(method)).error).toEqual({ code: -32601, message: `Unsupported method '${method}'` });
  expect((await cdp.send('Runtime.callFunctionOn', { functionDeclaration: 'function () {}' })).error.message).toBe(
    'Runtime domain not enabled',
  );
});

test('Runtime.enable replays the last 1000 console messages, without previews', async ({ project }) => {
  using cdp = await attachDebugger(project.port);
  await cdp.evaluate('for (var i = 0; i < 1100; i++) console.log("line " + i, { i: i })');
  await cdp.send('Runtime.enable');
  await expect.poll(() => logged(cdp).at(-1)).toBe('line 1099');
  expect(logged(cdp).slice(0, 2)).toEqual([
    expect.stringMatching(/^Only limited number of console messages/),
    'line 100',
  ]);
  expect(cdp.events('Runtime.consoleAPICalled').at(-1).args[1].preview).toBeUndefined();
});

test('a reload keeps the session and its bindings, and gives a new context', async ({ project }) => {
  using cdp = await attachDebugger(project.port);
  await cdp.send('Runtime.addBinding', { name: 'report' });
  await cdp.send('Runtime.enable');
  await cdp.evaluate('globalThis.leftover = 1');
  await reload(cdp);
  await cdp.evaluate('report(typeof leftover)');
  const [before, after] = cdp.events('Runtime.executionContextCreated').map(({ context }) => context.id);
  expect(after).not.toBe(before);
  expect(cdp.events('Runtime.executionContextDestroyed')).toEqual([{ executionContextId: before }]);
  expect(cdp.events('Runtime.bindingCalled')).toEqual([
    { name: 'report', payload: 'undefined', executionContextId: after },
  ]);
});

test('with --start-scripts a script runs before the bundle, and may throw', async ({ project, phone }) => {
  await phone.shell(`am force-stop ${PACKAGE}`);
  await using newer = await bootPhone(project.port, ['--start-scripts']);
  using cdp = await attachDebugger(project.port);
  await cdp.send('Runtime.enable');
  await cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: 'globalThis.early = typeof __r; throw 1' });
  await reload(cdp);
  await newer.shows('Lab');
  expect((await cdp.evaluate('early + " " + typeof __r')).result.value).toBe('undefined function');
});
