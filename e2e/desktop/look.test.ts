import path from 'node:path';
import { expect } from 'vitest';
import { SHOPPING } from '../../main/cli/demo/script.ts';
import { CHROMIUM, openDashboard, openPanel } from '../support/browser.ts';
import { startEngine } from '../support/engine.ts';
import { connectMcp } from '../support/mcp.ts';
import { appTest } from '../support/test.ts';
import { accessibilityFaults, button, callRow } from './support.ts';

const test = appTest();
const { SCREENSHOTS } = process.env;
const SIZES = SCREENSHOTS
  ? [
      [800, 700],
      [1000, 700],
      [1440, 900],
    ]
  : [[1440, 900]];

/** Checks the page in both themes. With SCREENSHOTS set to a folder, it also saves each look at three sizes. */
async function inspect(page, name) {
  for (const [width, height] of SIZES) {
    await page.setViewportSize({ width, height });
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      if (width === 1440) expect.soft(await accessibilityFaults(page), `${name}, ${colorScheme}`).toEqual([]);
      if (SCREENSHOTS) await page.screenshot({ path: path.join(SCREENSHOTS, `${name}-${colorScheme}-${width}.png`) });
    }
  }
}

test.skipIf(!CHROMIUM)('the first screen and the dialogs pass axe in both themes', async ({ browser }) => {
  await using engine = await startEngine();
  await using page = await openDashboard(browser, engine);
  await button(page, 'Run the demo').waitFor();
  await inspect(page, 'welcome');
  for (const [name, label] of [
    ['palette', 'Commands'],
    ['note', 'Leave the agent a note'],
  ]) {
    await button(page, label).click();
    await inspect(page, name);
    await page.keyboard.press('Escape');
  }
  expect(page.errors).toEqual([]);
});

test.skipIf(!CHROMIUM)('every panel passes axe in both themes', { timeout: 400_000 }, async ({ app, browser }) => {
  await using page = await openDashboard(browser, app.engine);
  await using agent = await connectMcp(app.engine.info, 'coding agent');
  await page.getByRole('img', { name: "The app's screen" }).waitFor();
  for (const { tool, args } of SHOPPING) {
    await agent.call(tool, args);
    await app.engine.features.live.camera.flush();
  }
  await agent.raw('tap', { ref: 'e9999' });
  await agent.call('execute_in_app', {
    expression: 'console.warn("Stock is low", {left: 2}); console.error(new TypeError("order.id is undefined"))',
  });
  await agent.call('get_logs');
  await callRow(page, 'Read the logs').waitFor();
  await inspect(page, 'live');
  await callRow(page, 'Place order').click();
  await page.getByRole('img', { name: 'The screen after the call' }).waitFor();
  await inspect(page, 'call');

  const titles = await page.getByRole('navigation').locator('button.row').allInnerTexts();
  expect(titles).toEqual(expect.arrayContaining(['Logs', 'Tools', 'Usage']));
  for (const title of titles.slice(1)) {
    await openPanel(page, title);
    const rows = page.getByRole('main').locator('.virtual-list button.row');
    if (await rows.count()) await rows.last().click();
    await inspect(page, title.toLowerCase());
    expect(await page.getByText('This panel could not be drawn').count()).toBe(0);
  }
  expect(page.errors).toEqual([]);
});
