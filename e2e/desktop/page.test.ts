import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { Child } from '../../main/base/child.ts';
import { readConfig } from '../../main/base/config.ts';
import { packagePath } from '../../main/base/package.ts';
import { freePort } from '../../main/base/ports.ts';
import { createEngine } from '../../main/engine.ts';
import { readTraceFile } from '../../main/timeline/trace-file.ts';
import { summarizeCall } from '../../shared/phrases.ts';
import { parseTrace } from '../../shared/parse-trace.ts';
import { MAX_TRACE_BYTES } from '../../shared/trace.ts';
import { CHROMIUM, openDashboard, openPanel } from '../support/browser.ts';
import { CLI, runCli } from '../support/cli.ts';
import { isolatedEnv, startEngine } from '../support/engine.ts';
import { connectMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { test } from '../support/test.ts';
import { button, callRow } from './support.ts';

const pageTest = test.skipIf(!CHROMIUM);
const FIXTURE = packagePath('e2e', 'fixtures', 'traces', 'version-1.appglass');
const content = readFileSync(FIXTURE, 'utf8');
const changed = (change) => JSON.stringify({ ...JSON.parse(content), ...change });

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

pageTest('`appglass open` shows a version 1 trace with no app and no engine running', async ({ browser }) => {
  using home = scratchFolder();
  await using cli = new Child('appglass open', [CLI, 'open', FIXTURE], {
    env: isolatedEnv(home.path, { APPGLASS_NO_WINDOW: '1', BROWSER: 'none' }),
  });
  await using page = await openDashboard(browser, {
    info: { dashboardUrl: await cli.prints(/ at (http\S+)\n/, 60_000) },
  });
  await callRow(page, 'Tap "Sign in"').click();
  await page.getByRole('img', { name: 'The screen after the call' }).locator('image[href]').waitFor();
  await page.getByRole('button', { name: /POST \// }).click();
  await page.getByRole('heading', { level: 1, name: 'Network' }).waitFor();
  await openPanel(page, 'Logs');
  await page.getByText('signed in').waitFor();
  expect(page.errors).toEqual([]);
});

test.for([
  ['cut short', content.slice(0, 5000), 'is damaged: it is cut short'],
  ['newer', changed({ version: 2 }), 'written by a newer Appglass'],
  [
    'missing a field',
    changed({ entries: [{ kind: 'log', id: 'l1', seq: 1, time: 1, level: 'log' }] }),
    'is damaged at entries.0.message',
  ],
  ['other JSON', '{"version": 1}', 'is not an Appglass trace'],
  ['empty', '', 'is not an Appglass trace'],
])('a file that is %s gets a clear message', async ([, text, message]) => {
  using home = scratchFolder();
  const file = path.join(home.path, 'bad.appglass');
  writeFileSync(file, text);
  expect(await runCli(['open', file], isolatedEnv(home.path))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});

test('a missing file, a folder and an oversized file are refused by name', async () => {
  using home = scratchFolder();
  await expect(readTraceFile(path.join(home.path, 'gone.appglass'))).rejects.toThrow('There is no file');
  await expect(readTraceFile(home.path)).rejects.toThrow('is not a file');
  await expect(parseTrace('huge.appglass', { size: MAX_TRACE_BYTES + 1 })).rejects.toThrow(
    'huge.appglass is larger than 300 MB',
  );
});

const SEEDED = { seed: 7, numRuns: 150 };
const parseText = (text) => parseTrace('any.appglass', { size: text.length, text: async () => text });
const REFUSAL = /^any\.appglass (is damaged|is not an Appglass trace|was written by a newer Appglass)/;

/** The path of every value in some JSON. */
const pathsIn = (value) =>
  typeof value === 'object' && value
    ? Object.entries(value).flatMap(([key, item]) => [[key], ...pathsIn(item).map((rest) => [key, ...rest])])
    : [];

/** The fixture with one value replaced or removed. */
const withOneValueWrong = fc
  .tuple(
    fc.constantFrom(...pathsIn(JSON.parse(content))),
    fc.constantFrom(undefined, null, -1, 1e99, 'x', true, [], [{}], { a: {} }),
  )
  .map(([keys, value]) => damage({ keys, value }));
function damage({ keys, value }, text = content) {
  const trace = JSON.parse(text);
  keys.slice(0, -1).reduce((parent, key) => parent[key], trace)[keys.at(-1)] = value;
  return JSON.stringify(trace);
}

test('a trace that is cut anywhere, or oversized by any amount, is refused', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(content.trimEnd().length - 1), fc.nat(), async (length, excess) => {
      await expect(parseText(content.slice(0, length))).rejects.toThrow(REFUSAL);
      await expect(parseTrace('any.appglass', { size: MAX_TRACE_BYTES + 1 + excess })).rejects.toThrow('is larger');
    }),
    SEEDED,
  );
});

test('a corrupted trace is refused by name, or its calls can be read', async () => {
  const spliced = fc
    .tuple(fc.nat(content.indexOf('"images"')), fc.nat(8), fc.string({ unit: 'binary', maxLength: 4 }))
    .map(([at, length, put]) => content.slice(0, at) + put + content.slice(at + length));
  await fc.assert(
    fc.asyncProperty(fc.oneof(spliced, withOneValueWrong), (text) =>
      parseText(text).then(
        ({ entries }) => entries.filter(({ kind }) => kind === 'call').forEach(summarizeCall),
        ({ message }) => REFUSAL.test(message),
      ),
    ),
    SEEDED,
  );
});

test('a trace that an editor has reformatted opens the same', async () => {
  using home = scratchFolder();
  const file = path.join(home.path, 'saved again.appglass');
  writeFileSync(file, `\uFEFF${JSON.stringify(JSON.parse(content), null, 2).replaceAll('\n', '\r\n')}\r\n`);
  expect(await readTraceFile(file)).toEqual(await readTraceFile(FIXTURE));
});

test('a written trace holds only its stretch, masked with what the vault has learnt since', async ({
  engine: { services, features, home },
  mcp,
}) => {
  await mcp.call('get_apps');
  const afterSeq = services.timeline.seq;
  services.timeline.add('log', { level: 'log', count: 1, message: 'code is learnt-later-99' });
  services.vault.learnPassword('learnt-later-99');
  const file = path.join(home, 'new folder', 'stretch.appglass');
  await features.live.traces.write(file, { afterSeq, title: 'A stretch' });
  expect(await readTraceFile(file)).toMatchObject({
    title: 'A stretch',
    entries: [{ message: expect.stringMatching(/^code is \[secret:/) }],
  });
});

pageTest('a dropped trace opens, and a damaged one leaves the page as it was', async ({ browser, engine }) => {
  await using page = await openDashboard(browser, engine);
  await button(page, 'Run the demo').waitFor();
  await drop(page, 'half.appglass', content.slice(0, 5000));
  await page.getByText('half.appglass is damaged').waitFor();
  await button(page, 'Run the demo').waitFor();
  await drop(page, 'whole.appglass', content);
  await callRow(page, 'Tap "Sign in"').waitFor();
});

pageTest('a trace with a value of the wrong type is refused, or drawn with no error', async ({ browser, engine }) => {
  // Every such damage that the reader lets through, in one file.
  let worst = content;
  for (const keys of pathsIn(JSON.parse(content)).toReversed()) {
    const worse = damage({ keys, value: { a: {} } }, worst);
    worst = await parseText(worse).then(
      () => worse,
      () => worst,
    );
  }
  await using page = await openDashboard(browser, engine);
  await button(page, 'Run the demo').waitFor();
  await drop(page, 'worst.appglass', worst);
  await callRow(page, /Tap/).click();
  await page.getByRole('button', { name: /POST \// }).click();
  await page.getByRole('tab', { name: 'Headers' }).click();
  await openPanel(page, 'Logs');
  await page.getByText('signed in').click();
  await page.getByRole('region', { name: 'Log details' }).waitFor();
  expect(page.errors).toEqual([]);
});

pageTest('the first screen offers a configuration to copy, with no token in it', async ({ browser, engine }) => {
  await using page = await openDashboard(browser, engine, { permissions: ['clipboard-read', 'clipboard-write'] });
  await button(page, 'Copy configuration').click();
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toContain('mcpServers');
  expect(JSON.parse(await copied()).mcpServers.appglass).toMatchObject({
    args: [CLI, 'mcp'],
    env: { APPGLASS_HOME: engine.home },
  });
  expect(await copied()).not.toContain(engine.info.token);
});

pageTest('the page reconnects to a restarted engine and stays on its panel', async ({ browser }) => {
  using home = scratchFolder();
  const config = readConfig(isolatedEnv(home.path, { APPGLASS_PORT: String(await freePort()) }));
  const first = await createEngine(config);
  first.services.timeline.add('log', { level: 'log', count: 1, message: 'from the first run' });
  await using page = await openDashboard(browser, first);
  await openPanel(page, 'Logs');
  await page.getByText('from the first run').waitFor();
  await first[Symbol.asyncDispose]();
  await page.getByText('Reconnecting').waitFor();

  await using second = await createEngine(config);
  await using mcp = await connectMcp(second.info);
  await mcp.call('get_apps');
  second.services.timeline.add('log', { level: 'log', count: 1, message: 'from the second run' });
  await page.getByText('from the second run').waitFor();
  expect(await page.getByText(/from the first run|Reconnecting/).count()).toBe(0);
});

pageTest('the page drops what the engine drops, and says so', async ({ browser }) => {
  await using engine = await startEngine({ APPGLASS_LOG_BUFFER: '100' });
  await using page = await openDashboard(browser, engine);
  await openPanel(page, 'Logs');
  for (let line = 1; line <= 350; line++)
    engine.services.timeline.add('log', { level: 'log', count: 1, message: `line ${line}` });
  await page.getByText('100 lines, 250 older dropped').waitFor();
  await page.getByText('line 350').waitFor();
});

pageTest('an address without its key says what to do', async ({ browser, engine }) => {
  await using page = await openDashboard(browser, { info: { dashboardUrl: new URL(engine.info.url).origin } });
  await page.getByText('This address has no key').waitFor();
});
