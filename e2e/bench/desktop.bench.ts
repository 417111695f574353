import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import { connectViewer } from '../desktop/support.ts';
import { CHROMIUM, openDashboard, openPanel } from '../support/browser.ts';
import { appTest } from '../support/test.ts';
import { median, middleOf, record } from './measure.ts';

const test = appTest().skipIf(!CHROMIUM);
const LOGS_A_SECOND = 2000;

/** Writes logs at a steady rate, and returns how many. */
async function flood({ services: { timeline } }, seconds) {
  const began = performance.now();
  let written = 0;
  while (written < seconds * LOGS_A_SECOND) {
    await pause(10);
    for (const due = ((performance.now() - began) / 1000) * LOGS_A_SECOND; written < due; written++)
      timeline.add('log', {
        app: 'a1',
        level: written % 50 ? 'log' : 'warn',
        count: 1,
        message: `sync batch ${written} {items: 24, cursor: "c${written}", done: false}`,
      });
  }
}

test('a call reaches the screen', async ({ app, mcp, browser }) => {
  await using page = await openDashboard(browser, app.engine);
  await page.getByRole('img', { name: "The app's screen" }).waitFor();
  const delays = [];
  for (let run = 0; run < 21; run++) {
    const text = `needle-${run}-`;
    await page.evaluate((wanted) => {
      window.painted = new Promise((resolve) => {
        const look = () =>
          document.querySelector('.virtual-list').textContent.includes(wanted)
            ? resolve(Date.now())
            : requestAnimationFrame(look);
        look();
      });
    }, text);
    const sent = Date.now();
    await mcp.call('search_logs', { text });
    delays.push((await page.evaluate(() => window.painted)) - sent);
  }
  const ours = middleOf(delays);
  record({ work: 'dashboard: a call is on screen', ours, target: 'at most 100 ms', met: ours <= 100 });
});

test('a flood of logs', { timeout: 240_000 }, async ({ app, browser }) => {
  await using page = await openDashboard(browser, app.engine);
  await openPanel(page, 'Logs');
  const devtools = await page.context().newCDPSession(page);
  async function heapAfter(seconds) {
    await flood(app.engine, seconds);
    const marker = `end of ${seconds} s`;
    app.engine.services.timeline.add('log', { level: 'log', count: 1, message: marker });
    await page.getByText(marker).waitFor();
    // The engine reports what it has dropped once a second.
    await page.getByText(`${app.engine.services.config.logBuffer} lines`).waitFor();
    const longest = await page.evaluate(() => window.longestTask);
    await devtools.send('HeapProfiler.collectGarbage');
    await page.evaluate(() => new Promise((resolve) => setTimeout(() => resolve((window.longestTask = 0)))));
    return { longest, bytes: (await devtools.send('Runtime.getHeapUsage')).usedSize };
  }
  await page.evaluate(() => {
    // The browser reports only tasks of 50 ms and more.
    window.longestTask = 0;
    new PerformanceObserver((list) =>
      list.getEntries().forEach(({ duration }) => (window.longestTask = Math.max(window.longestTask, duration))),
    ).observe({ type: 'longtask' });
  });
  const [early, late] = [await heapAfter(6), await heapAfter(18)];
  const longest = Math.max(early.longest, late.longest);
  record({
    work: 'dashboard: longest task at 2,000 logs a second (0: none reached 50 ms)',
    ours: longest,
    target: 'at most 100 ms',
    met: longest <= 100,
  });
  const growth = late.bytes / early.bytes;
  record({
    work: 'dashboard: heap after 48,000 logs, against after 12,000',
    ours: growth,
    unit: 'x',
    target: 'at most 1.2x',
    met: growth <= 1.2,
  });
  expect(page.errors).toEqual([]);
});

test('a watching or stalled dashboard against none', { timeout: 240_000 }, async ({ app, mcp, browser }) => {
  const tap = () => median(20, () => mcp.call('tap', { testID: 'email' }));
  const compare = (work, ours, floor) =>
    record({ work, ours, floor, target: 'at most 1.2x no dashboard', met: ours <= 1.2 * floor });
  const floor = await tap();
  {
    using stalled = await connectViewer(app.engine);
    await stalled.ask('frames.record', { on: true });
    await stalled.ask('frames.watch', { app: 'a1' });
    stalled.socket.pause();
    for (let line = 0; line < 3000; line++)
      app.engine.services.timeline.add('log', { level: 'log', count: 1, message: `${line} `.padEnd(5000, 'x') });
    await pause(3000);
    compare('tap, with a dashboard that has stopped reading', await tap(), floor);
  }
  compare('tap, after the dashboard has closed', await tap(), floor);
  await using page = await openDashboard(browser, app.engine);
  await page.getByRole('img', { name: "The app's screen" }).waitFor();
  compare('tap, with a dashboard watching', await tap(), floor);
});
