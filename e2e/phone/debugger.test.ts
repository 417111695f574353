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
  const { valueOf } = cdp;
  expect([await valueOf('1e-7'), await valueOf('1 / 3')]).toEqual([0, 0.333333]);
  expect((await cdp.evaluate('Promise.resolve(1)', { awaitPromise: true })).result).toMatchObject({
    type: 'object',
    className: 'Object',
  });
  expect((await cdp.evaluate('new Map()')).result.className).toBe('Object');
  expect((await cdp.evaluate('throw new TypeError("no")')).exceptionDetails.text).toMatch(/^no\nTypeError: no\n\s+at /);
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
  // The context comes first, then the history, and the answer last.
  expect(cdp.messages[1].method).toBe('Runtime.executionContextCreated');
  expect(logged(cdp).at(-1)).toBe('line 1099');
  expect(logged(cdp).slice(0, 2)).toEqual([
    expect.stringMatching(/^Only limited number of console messages can be cached. 10\d messages were/),
    'line 100',
  ]);
  expect(cdp.events('Runtime.consoleAPICalled').at(-1).args[1].preview).toBeUndefined();
});

test('a raw character above U+FFFF does not compile, and its escapes do', async ({ project }) => {
  using cdp = await attachDebugger(project.port);
  expect((await cdp.evaluate('1;\n// é 😀')).exceptionDetails.text).toBe(
    'Compiling JS failed: 2:7:Invalid UTF-8 code point 0xd83d, sourceURL: ',
  );
  expect(await cdp.valueOf(String.raw`"\ud83d\ude00 日本"`)).toBe('😀 日本');
});

test("a log line has Hermes's descriptions and previews, and the URL of each script", async ({ project }) => {
  using cdp = await attachDebugger(project.port);
  await cdp.send('Runtime.enable');
  await cdp.evaluate(`(function speak() {
    console.log(1e-7, /x/g, new (class Cart { get total() {} })(), { get n() { return 1e-7 }, list: [1], map: new Map() });
  })()
  //# sourceURL=speaker`);
  const { args, stackTrace } = cdp.events('Runtime.consoleAPICalled').at(-1);
  expect(args.map(({ value, description }) => value ?? description)).toEqual([0, 'Object', 'Object', 'Object']);
  expect(args.slice(1).map(({ preview }) => preview.properties.map(({ name, value }) => `${name}=${value}`))).toEqual([
    ['lastIndex=0'],
    [],
    ['n=1e-7', 'list=Array(1)', 'map=Object'],
  ]);
  expect(stackTrace.callFrames[0].url).toContain('/index.bundle');
  expect(stackTrace.callFrames.find(({ url }) => url === 'speaker')).toMatchObject({
    functionName: 'speak',
    lineNumber: 1,
  });
});

test('a logged object lives until ConsoleObjectGroup is released', async ({ project }) => {
  using cdp = await attachDebugger(project.port);
  await cdp.send('Runtime.enable');
  await cdp.evaluate('globalThis.logged = new WeakRef({}); console.log(logged.deref())');
  await cdp.send('Runtime.discardConsoleEntries');
  async function survives(objectGroup) {
    await cdp.send('Runtime.releaseObjectGroup', { objectGroup });
    await cdp.send('HeapProfiler.collectGarbage');
    return cdp.valueOf('logged.deref() !== undefined');
  }
  expect([await survives('console'), await survives('ConsoleObjectGroup')]).toEqual([true, false]);
});

test('a busy app answers an interrupt at once, and an evaluation afterwards', async ({ project }) => {
  using cdp = await attachDebugger(project.port);
  await cdp.send('Runtime.addBinding', { name: 'report' });
  await cdp.send('Runtime.enable');
  const [{ context }] = cdp.events('Runtime.executionContextCreated');
  const isBusy = cdp.nextEvent('Runtime.bindingCalled');
  await cdp.evaluate(
    'var order = []; setTimeout(function () { report(""); while (!order.length); order.push("app") })',
  );
  await isBusy;
  const late = cdp.valueOf('order.concat("evaluate")');
  const functionDeclaration = 'function () { order.push("interrupt") }';
  await cdp.send('Runtime.callFunctionOn', { executionContextId: context.id, functionDeclaration });
  expect(await late).toEqual(['interrupt', 'app', 'evaluate']);
});

test('the app can see its Hermes, and a session that has both Runtime and Log on', async ({ project }) => {
  using cdp = await attachDebugger(project.port);
  using other = await attachDebugger(project.port);
  await cdp.send('ReactNativeApplication.enable');
  expect(cdp.events('ReactNativeApplication.metadataUpdated')).toMatchObject([
    { appIdentifier: PACKAGE, platform: 'android', reactNativeVersion: '0.86.3' },
  ]);
  expect(await cdp.valueOf('HermesInternal.getRuntimeProperties()')).toMatchObject({
    'OSS Release Version': '250829098.0.17',
    'Static Hermes': true,
    'Imitated By': expect.stringMatching(/^V8 /),
  });
  const isActive = () => cdp.valueOf('__DEBUGGER_SESSION_OBSERVER__.hasActiveSession');
  await cdp.send('Runtime.enable');
  await other.send('Log.enable');
  expect(await isActive()).toBe(false);
  await other.send('Runtime.enable');
  expect(await isActive()).toBe(true);
  other.socket.close();
  await expect.poll(isActive).toBe(false);
});

test('a breakpoint pauses the app, and goes when any other session closes', async ({ project, phone }) => {
  using cdp = await attachDebugger(project.port);
  using other = await attachDebugger(project.port);
  await cdp.evaluate('var steps = [];\nfunction work() {\n  steps.push("work");\n}\n//# sourceURL=work.js');
  await cdp.send('Debugger.enable');
  const { result } = await cdp.send('Debugger.setBreakpointByUrl', { url: 'work.js', lineNumber: 2 });
  expect(result.locations).toHaveLength(1);
  const paused = cdp.nextEvent('Debugger.paused');
  await cdp.evaluate('setTimeout(work)');
  expect((await paused).callFrames[0]).toMatchObject({ functionName: 'work', location: { lineNumber: 2 } });
  const late = other.valueOf('steps.concat("evaluate")');
  await other.send('Runtime.enable');
  await phone.shows('Lab');
  await cdp.send('Debugger.resume');
  expect(await late).toEqual(['work', 'evaluate']);

  await other.send('Log.enable');
  other.socket.close();
  await expect.poll(() => cdp.valueOf('__DEBUGGER_SESSION_OBSERVER__.hasActiveSession')).toBe(false);
  expect(await cdp.valueOf('work(); steps.length')).toBe(2);
  expect(cdp.events('Debugger.paused')).toHaveLength(1);

  // The session still has its breakpoint, and binds it in the next run, even from a pause.
  await cdp.send('Runtime.enable');
  for (const _run of [1, 2]) {
    await reload(cdp);
    const pausedAgain = cdp.nextEvent('Debugger.paused');
    void cdp.evaluate('\n\nglobalThis.ran = true;\n//# sourceURL=work.js');
    await pausedAgain;
  }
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
