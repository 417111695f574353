import { expect } from 'vitest';
import { CHROMIUM, openDashboard } from '../support/browser.ts';
import { test } from '../support/test.ts';
import { button, callRow } from './support.ts';

// The demo bundles the sample app with an empty cache, which is too slow for every run.
test.skipIf(!CHROMIUM)(
  'the first screen runs the demo, and stops it',
  { timeout: 300_000 },
  async ({ browser, engine }) => {
    await using page = await openDashboard(browser, engine);
    await button(page, 'Run the demo').click();
    await callRow(page, /Tap "Place order".*tokens/).waitFor({ timeout: 280_000 });
    await button(page, 'Stop the demo').click();
    await expect.poll(() => engine.services.apps.list().filter((app) => app.isLive)).toEqual([]);
  },
);
