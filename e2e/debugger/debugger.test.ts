import { execFileSync } from 'node:child_process';
import { test as base, expect } from 'vitest';
import { attachDebugger } from '../phone/phone.ts';
import { startApp } from '../support/app.ts';
import { filesOf, landed } from '../support/edited-project.ts';
import { perFile } from '../support/test.ts';

const [TILL, PRICES] = ['Till.tsx', 'prices.ts'];

/** Each test starts on a new run of the unedited app, with no points. */
const test = base.extend({
  app: perFile(() => startApp({ fixture: 'till' })),
  files: ({ app }, use) => use(filesOf(app.project)),
  at: ({ files }, use) => use((file, text) => ({ file, line: Number(files.placeOf(file, text).split(':')[1]) })),
  mcp: async ({ app: { mcp }, files }, use) => {
    const originals = [TILL, PRICES].map((file) => [file, files.read(file)]);
    await use(mcp);
    for (const tool of ['logpoint', 'breakpoint']) await mcp.call(tool, { action: 'remove' });
    await mcp.call('reload_app');
    for (const [file, text] of originals.filter(([name, was]) => files.read(name) !== was)) {
      files.write(file, text);
      await landed(mcp, file);
    }
  },
});

const tap = (mcp, text) => mcp.call('tap', { text });
const hitsIn = (text) => [...text.matchAll(/ g\d+ (\S+:\d+ .*?)(?: \(l\d+\))?$/gm)].map(([, hit]) => hit);

test('logpoints show a wrong total, a race and a stale closure, with secrets masked', async ({ mcp, at }) => {
  await mcp.call('logpoint', at(PRICES, 'total += cost'));
  await mcp.call('logpoint', at(TILL, 'setTotal(discounted(sum'));
  const paid = await tap(mcp, 'Pay');
  expect(paid).toContain('{cost: 22, item: {name: "Vase", price: 20, quantity: 2}, total: 0, items: [');
  expect(paid).toMatch(/Till\.tsx:\d+ {password: "\[secret:.*sum: 30/);
  expect(paid).not.toContain('sesame');

  await mcp.call('logpoint', at(TILL, 'const answer'));
  await mcp.call('logpoint', { ...at(TILL, 'setFound(answer'), expressions: ['answer + "😀"', 'missing'] });
  await tap(mcp, 'Search');
  await expect
    .poll(() => mcp.call('get_logs'))
    .toMatch(/{query: "v", ms: 60}[^]*"vase😀", missing: <ReferenceError[^]*"v😀"/);

  await mcp.call('logpoint', at(TILL, 'setCount(count'));
  for (let taps = 0; taps < 2; taps++) expect(await tap(mcp, 'Bump')).toContain('{count: 0}');

  // Babel has renamed the inner `total`.
  await mcp.call('logpoint', { file: PRICES, line: at(PRICES, 'total = 50').line + 1, expressions: ['total'] });
  expect(await tap(mcp, 'Half')).toContain('{total: 50}');
});

test('a logpoint in a long loop ends at its limit, and says so', async ({ mcp, at }) => {
  const inLoop = { ...at(PRICES, 'best = Math'), expressions: ['round'] };
  await mcp.call('logpoint', { ...inLoop, condition: 'round % 2', times: 2 });
  const receipt = await tap(mcp, 'Rank');
  expect(hitsIn(receipt).join()).toMatch(/^\S+ {round: 1},\S+ {round: 3}$/);
  expect(receipt).toContain('has ended: it reached its limit of 2 hits');
  expect(await mcp.call('logpoint', { action: 'list' })).toMatch(/2 hits {2}ended/);
});

test('what cannot bind is refused with the next step', async ({ mcp, at }) => {
  const comment = at(PRICES, '// Nothing');
  for (const [args, code, says] of [
    [comment, 'cannot_bind', `nearest line that can bind is ${comment.line + 1}`],
    [at(TILL, 'async function search'), 'cannot_bind', `is ${at(TILL, 'const answer').line}`],
    [{ file: 'price.ts', line: 1 }, 'no_file', PRICES],
    [{ file: 'src/store.ts', line: 1 }, 'not_found', 'has not loaded'],
    [{ ...at(PRICES, 'total += cost'), condition: 'total >' }, 'syntax_error', 'does not parse'],
    [{ file: PRICES }, 'bad_arguments', 'a file and a line'],
    [{ action: 'remove', id: 'g0' }, 'unknown_id', 'no logpoint g0'],
  ])
    await expect(mcp.call('logpoint', args)).rejects.toMatchObject({ code, text: expect.stringContaining(says) });
  expect(await mcp.call('logpoint', { action: 'list' })).toBe('There are no logpoints.');
  await expect(mcp.call('breakpoint', { action: 'continue' })).rejects.toMatchObject({ code: 'not_paused' });
});

test('a logpoint follows its line through edits, and is there from the first line of a reload', async ({
  mcp,
  files,
  at,
}) => {
  await mcp.call('logpoint', { ...at(TILL, 'const sum'), expressions: ['ITEMS.length'] });
  await mcp.call('logpoint', at(PRICES, 'export const greeting'));
  const expected = () => [`${files.placeOf(TILL, 'const sum')} {ITEMS.length: 2}`];
  for (const added of ['one', 'two']) {
    files.edit(TILL, 'function pay() {', `function pay() {\n    const ${added} = totalOf([]);`);
    await landed(mcp, TILL);
    expect(hitsIn(await tap(mcp, 'Pay'))).toEqual(expected());
  }
  await mcp.call('clear_logs');
  await mcp.call('reload_app');
  expect(await mcp.call('get_logs')).toContain('{opensAt: 9}');
  expect(hitsIn(await tap(mcp, 'Pay'))).toEqual(expected());
});

test('a tap that hits a breakpoint returns the place and the locals, and the app can be stepped', async ({
  mcp,
  files,
  at,
}) => {
  const go = (action) => mcp.call('breakpoint', { action });
  await mcp.call('breakpoint', at(TILL, 'const sum'));
  const receipt = await tap(mcp, 'Pay');
  expect(receipt).toContain(`Paused at ${files.placeOf(TILL, 'const sum')} in pay`);
  expect(receipt).toMatch(/locals {password: "\[secret:/);
  expect(receipt).not.toContain('sesame');
  for (const [tool, args] of [['get_screen_state'], ['tap', { text: 'Bump' }], ['wait_for', { text: 'Never' }]])
    await expect(mcp.call(tool, args)).rejects.toMatchObject({ code: 'app_paused' });
  expect(await mcp.call('get_apps')).toContain('Paused at');

  expect(await go('step_into')).toMatch(/^Paused at prices\.ts:\d+ in totalOf[^]*called from Till\.tsx:\d+ in pay/);
  expect(await go('step_out')).toMatch(/^Paused at Till\.tsx/);
  while (!(await go('where')).includes('code setTotal')) await go('step_over');
  expect(await mcp.call('execute_in_app', { expression: 'sum += 69' })).toBe('99');
  expect(await go('continue')).toBe('The app is running.');
  await mcp.call('wait_for', { text: 'Total 99' });
});

test('a pause ends after its time, and when Appglass leaves', async ({ app, mcp, at }) => {
  await mcp.call('breakpoint', { ...at(TILL, 'setCount(count'), pauseMs: 300 });
  expect(await tap(mcp, 'Bump')).toContain('Paused at');
  await expect.poll(() => mcp.call('get_screen_state')).toContain('Count 1');

  await mcp.call('breakpoint', { ...at(TILL, 'const sum'), condition: 'password.length > 3' });
  expect(await tap(mcp, 'Pay')).toContain('Paused at');
  await mcp.call('disconnect_metro');
  await mcp.call('connect_app', { port: app.project.port });
  await mcp.call('wait_for', { text: 'Total 30' });
});

test("the developer's pause is shown and left alone", async ({ app, mcp, at }) => {
  await mcp.call('logpoint', at(TILL, 'setCount(count'));
  using devTools = await attachDebugger(app.project.port);
  for (const domain of ['Runtime', 'Log', 'Debugger']) await devTools.send(`${domain}.enable`);
  void devTools.evaluate('setTimeout(function () { debugger })');
  await expect.poll(() => mcp.call('get_apps')).toContain('by another debugger');
  await expect(mcp.call('get_screen_state')).rejects.toMatchObject({ code: 'app_paused' });
  await devTools.send('Debugger.resume');
  await expect.poll(() => mcp.call('get_screen_state')).toContain('Count 0');
});

test('a loop that keeps the thread is found', async ({ mcp }) => {
  await mcp.call('execute_in_app', { expression: 'setTimeout(() => require("prices").spin(2500))' });
  await expect.poll(() => mcp.call('breakpoint', { action: 'where' })).toMatch(/busy.*\n {2}spin {2}prices\.ts:\d+/);
});

test('edit_coverage names the changed branch that the steps did not reach', async ({ app, mcp, files }) => {
  const git = (...args) => execFileSync('git', args, { cwd: app.project.folder, stdio: 'ignore' });
  git('init');
  git('add', '--', ':!node_modules');
  git(
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-m',
    'Start',
  );
  files.write(
    PRICES,
    files
      .read(PRICES)
      .replace('price + item', 'price * item')
      .replace('= 50', '= 25')
      .replace('Nothing is', 'No work is'),
  );
  expect(await mcp.call('edit_coverage', { yaml: '- tapOn: Pay' })).toBe(
    `1 of 2 changed lines ran.\nnot run ${files.placeOf(PRICES, '= 25')}  const total = 25;`,
  );
  expect(await mcp.call('edit_coverage', { yaml: '- tapOn: Pay\n- tapOn: Half' })).toBe('2 of 2 changed lines ran.');
  expect(await mcp.call('edit_coverage', { yaml: 'appId: dev.appglass.shop\n---\n- launchApp' })).toContain(
    'not seen to run',
  );
  await expect(mcp.call('edit_coverage', { yaml: '- tapOn: Pay', since: '--output=x' })).rejects.toThrow('git cannot');
});

test('profile_cpu names a slow effect, and compares with the run before', async ({ mcp }) => {
  const profile = () => mcp.call('profile_cpu', { yaml: '- tapOn: Report' });
  expect(await profile()).toMatch(
    /^\d+ ms {2}spin {2}prices\.ts:\d+[^]*buildReport {2}Till\.tsx:\d+ .*with its callees/m,
  );
  expect(await profile()).toMatch(/\(was \d+\) {2}spin/);
  await expect(mcp.call('profile_cpu', { yaml: '- tapOn: Never', waitMs: 1 })).rejects.toThrow('Nothing was measured');
});
