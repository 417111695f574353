import { test as base } from 'vitest';
import { startApp } from './app.ts';
import { launchBrowser } from './browser.ts';
import { startEngine } from './engine.ts';

/** A fixture that is started once for its test file and disposed after it. */
export const perFile = (start) => [
  async ({}, use) => {
    await using resource = await start();
    await use(resource);
  },
  { scope: 'file' },
];

/** Tests with an `engine` of their own and its `mcp` client, and a shared `browser`. */
export const test = base.extend({
  browser: perFile(launchBrowser),
  engine: async ({}, use) => {
    await using engine = await startEngine();
    await use(engine);
  },
  mcp: ({ engine }, use) => use(engine.mcp),
});

/** Tests that share one `app` on the virtual phone. Asking for `mcp` reloads it, so each test starts afresh. */
export const appTest = (options = {}) =>
  base.extend({
    browser: perFile(launchBrowser),
    app: perFile(() => startApp(options)),
    mcp: async ({ app }, use) => {
      await app.mcp.call('reload_app');
      await app.mcp.call('clear_logs');
      await use(app.mcp);
    },
  });
