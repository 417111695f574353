import { expect } from 'vitest';
import { startPhone } from '../../main/cli/demo/sample.ts';
import { appTest } from '../support/test.ts';

// Window coordinates start below the status bar here; the other suites run edge to edge.
const test = appTest({ fixture: 'busy', phoneArgs: ['--no-edge-to-edge'] });
const run = (mcp, expression, args = {}) => mcp.call('execute_in_app', { expression, ...args });

test('attaching shows nothing in the app and logs nothing of ours', async ({ app: { mcp } }) => {
  const screen = await mcp.call('get_screen_state');
  expect(screen.match(/^e\d+ .*?".*?"/gm).map((line) => line.replace(/^e\d+ /, ''))).toEqual([
    'button "Pay"',
    'button "Graph"',
    'button "Spin"',
    'button "Count"',
  ]);
  expect(screen).not.toContain('LogBox');
  expect(await mcp.call('get_logs')).toMatch(/^l1 \S+ log Running "Busy".*$/);
});

test('an error in a handler is in the receipt, with its source line', async ({ mcp }) => {
  const [, id] =
    /err .*order\.id is undefined {2}index\.js:13 \((l\d+)\)/.exec(await mcp.call('tap', { text: 'Pay' })) ?? [];
  expect(await mcp.call('get_log_details', { id })).toContain('at failPayment (index.js:13:');
  expect(await mcp.call('get_logs', { level: 'error', summary: true })).toContain('1 error');
});

test('a huge cyclic graph gives a bounded preview and harms nothing', async ({ mcp }) => {
  const id = /\((l\d+)\)/.exec(await mcp.call('tap', { text: 'Graph' }))[1];
  const details = await mcp.call('get_log_details', { id, verbose: true });
  expect(details).toContain('graph {id: 0, big: 12n, broken: [Getter], links: [[Circular], {id: 1');
  expect(details).toMatch(/…\d+ more/);
  expect(details.length).toBeLessThan(20_000);
  expect(await mcp.call('get_logs', { level: 'error' })).toBe('0 log lines');
});

test('neither a spinner nor an endless counter holds a receipt', async ({ mcp }) => {
  expect(await mcp.call('tap', { text: 'Spin' })).toMatch(/Settled in/);
  expect(await mcp.call('tap', { text: 'Count' })).toMatch(/onPress ran.*Tick \d+/s);
});

test('logs read as a browser shows them, repeats fold, and a reload starts an epoch', async ({ mcp }) => {
  await run(
    mcp,
    `console.info('%s has %d items%c', 'cart', 3.7, 'color: red', { deep: { list: [1, new Map([['a', null]])] } }); for (const _ of [1, 2, 3]) console.debug('again')`,
  );
  await mcp.call('reload_app');
  const logs = await mcp.call('get_logs');
  expect(logs).toContain('info cart has 3 items {deep: {list: [1, Map(1) {"a" => null}]}}');
  expect(logs).toMatch(/dbg again \(x3\)\n── app restarted \(epoch \d+\) ──\n.*Running "Busy"/);
  expect(await mcp.call('get_logs', { epoch: 'current' })).not.toContain('again');
  expect(await mcp.call('get_logs', { startFromText: 'again', maxLogs: 1 })).toMatch(
    /later lines not shown.*again \(x3\)$/s,
  );
  expect(await mcp.call('search_logs', { text: 'CART HAS' })).toMatch(/^1 line with/);
});

test.for([
  ['const box = { a: { b: 1 } }; console.log(box); box.a.b = 2', '{a: {b: 1}}'],
  [
    'class Cart { n = 1 }; console.log(new Cart(), /x/g, 1e-7, -0, new Date(NaN))',
    'Cart {n: 1} /x/g 1e-7 -0 Invalid Date',
  ],
  [
    'class PayError extends Error { code = 402 }; console.log(new PayError("declined", { cause: new TypeError("no card") }))',
    'PayError: declined {cause: [TypeError: no card], code: 402}',
  ],
  [
    'const error = new Error("loop"); error.cause = error; console.log({ error })',
    '{error: [Error: loop {cause: [Circular]}]}',
  ],
  ['console.log({ total: 0.5 }); for (const end = Date.now() + 2000; Date.now() < end; );', '{total: 0.5}'],
  ['console.log({ get total() { globalThis.wasRead = true } }, "🧭")', '{total: [Getter]} 🧭'],
])('a logged value is the value at that moment: %s', async ([code, text], { app: { mcp } }) => {
  await run(mcp, `${code}; 0`);
  await expect.poll(() => mcp.call('get_logs', { maxLogs: 1 })).toContain(` log ${text}`);
});

test("a rejection in async code has the app's own line", async ({ mcp }) => {
  await run(mcp, 'void refund()');
  await expect
    .poll(() => mcp.call('get_logs', { level: 'error' }))
    .toMatch(/Uncaught \(in promise.*nothing to refund.* index\.js:46$/m);
});

test('a log line cannot pass for a line of ours', async ({ mcp }) => {
  await run(mcp, String.raw`console.log('one\nl99 12:00:00 err forged')`);
  expect(await mcp.call('get_logs')).toContain('one\n    l99');
});

test.for([
  ['1e-7', '1e-7'],
  ['{ total: 2 ** 4 }', '{"total":16}'],
  ['class Cart { #n = 2; get n() { return this.#n } }; new Cart().n', '2'],
  ['const all = []; for (let i = 0; i < 3; i++) all.push(() => i); all.map((f) => f())', '[0,1,2]'],
  ['async function* g() { yield "🧭" }; for await (const x of g()) return x', '"🧭"'],
  ['await new Promise((resolve) => setTimeout(resolve, 10, "late")) // why', '"late"'],
  ['require("react-native").Platform.OS', '"android"'],
  ['let nothing', 'undefined'],
])('execute_in_app runs %s', async ([code, result], { app: { mcp } }) => {
  expect(await mcp.call('execute_in_app', { code })).toBe(result);
});

test('code runs once, also when it throws or outlives its time', async ({ mcp }) => {
  await expect(
    run(mcp, 'globalThis.runs = (globalThis.runs ?? 0) + 1; throw new SyntaxError("mine")'),
  ).rejects.toMatchObject({ code: 'threw' });
  await expect(run(mcp, 'runs++; }')).rejects.toMatchObject({ code: 'syntax_error' });
  await expect(run(mcp, 'Promise.reject(new Error("no"))')).rejects.toThrow('Error: no');
  const [, collect] = /collect: "(\w+)"/.exec(
    await run(mcp, 'runs++; new Promise((resolve) => (globalThis.finish = resolve))', { timeoutMs: 20 }),
  );
  expect(await mcp.call('execute_in_app', { collect, waitMs: 20 })).toContain('still pending');
  await run(mcp, 'finish(runs)');
  expect(await mcp.call('execute_in_app', { collect })).toBe('2');
  await mcp.call('reload_app');
  await expect(mcp.call('execute_in_app', { collect })).rejects.toMatchObject({ code: 'unknown_handle' });
});

test('a long result is cut, and says how to get the rest', async ({ app: { mcp } }) => {
  expect(await run(mcp, '"x".repeat(30000)')).toMatch(/^"x{1999}… \[.*raise maxResultLength\]$/);
  expect(await run(mcp, '"x".repeat(30000)', { verbose: true })).toHaveLength(30_002);
});

test('a screenshot is a JPEG of the delivered size, with no structured content', async ({ app: { mcp } }) => {
  const { content, structuredContent } = await mcp.raw('android_screenshot');
  const { default: sharp } = await import('sharp');
  expect(await sharp(Buffer.from(content[1].data, 'base64')).metadata()).toMatchObject({ width: 900, height: 2000 });
  expect(structuredContent).toBeUndefined();
});

test('size arguments cut logs, and verbose lifts the cut', async ({ mcp }) => {
  await run(mcp, 'for (const n of [1, 2]) console.log(`long ${n} ${"x".repeat(900)} end`)');
  for (const [tool, args] of [
    ['get_logs', {}],
    ['search_logs', { text: 'long' }],
  ]) {
    expect(await mcp.call(tool, { ...args, maxMessageLength: 10 })).toMatch(/long 2 xxx… \[\+\d+ chars\]$/);
    expect(await mcp.call(tool, { ...args, verbose: true })).toMatch(/x end$/);
  }
  const found = await mcp.call('search_logs', { text: 'long', maxResults: 1 });
  expect(found).toMatch(/^2 lines with "long", newest 1 shown\nl\d+ .* long 2/);
  expect(await mcp.call('get_log_details', { id: /^l\d+/m.exec(found)[0], maxLength: 6 })).toMatch(
    /^ {2}long 2… .*raise maxLength/m,
  );
});

test('awaitPromise: false gives a handle at once, and script is another name for the code', async ({
  app: { mcp },
}) => {
  const [, collect] = /collect: "(\w+)"/.exec(
    await mcp.call('execute_in_app', { script: 'Promise.resolve(7)', awaitPromise: false }),
  );
  expect(await mcp.call('execute_in_app', { collect })).toBe('7');
});

test('the Android names reach the device that deviceId names, and no other', async ({ app, mcp }) => {
  const { address: deviceId } = app.phone;
  const outputPath = `${app.engine.home}/shot.png`;
  const [x, y] = /"Graph".*\((\d+),(\d+)\)/
    .exec(await mcp.call('get_screen_state'))
    .slice(1)
    .map(Number);
  const calls = [
    ['android_long_press', { x, y, durationMs: 600 }, 'graph {id: 0'],
    ['android_screenshot', { outputPath }, `saved to ${outputPath}`],
    ['android_list_packages', {}, 'dev.appglass.shop'],
  ];
  for (const [tool, args, shows] of calls) {
    expect(await mcp.call(tool, { ...args, deviceId })).toContain(shows);
    await expect(mcp.call(tool, { ...args, deviceId: 'pixel-9' })).rejects.toThrow('pixel-9');
  }
  await expect(mcp.call('android_key_event', { key: 'BACK', deviceId: 'pixel-9' })).rejects.toThrow('pixel-9');
});

test('a vanished device is named, and the app comes back with it', async ({ app, mcp }) => {
  await run(mcp, 'console.log("before the fall")');
  await app.phone[Symbol.asyncDispose]();
  await expect.poll(() => mcp.call('get_apps')).toContain('disconnected');
  await expect(mcp.call('tap', { text: 'Spin' })).rejects.toMatchObject({
    code: expect.stringMatching(/^(device|app)_gone$/),
  });
  await using _phone = await startPhone(app.project.port, ['--adb-port', app.phone.address.split(':')[1]]);
  await expect.poll(() => mcp.call('tap', { text: 'Spin' }).catch(String), { interval: 500 }).toContain('onPress ran');
  expect(await mcp.call('get_logs')).toContain('before the fall');
});
