import { expect } from 'vitest';
import { stageSample } from '../../main/cli/demo/sample.ts';
import { CHROMIUM, openDashboard } from '../support/browser.ts';
import { startFakeMetro } from '../support/fake-metro.ts';
import { scratchFolder } from '../support/scratch.ts';
import { test } from '../support/test.ts';

test.skipIf(!CHROMIUM)(
  'a button starts a project on the virtual phone, and the feed can be narrowed to one app',
  { timeout: 300_000 },
  async ({ engine, mcp, browser }) => {
    using folder = scratchFolder();
    await stageSample(folder.path, new AbortController().signal);
    const page = await openDashboard(browser, engine);
    await page.getByRole('button', { name: 'Use a virtual phone' }).click();
    await page.getByLabel('Project folder').fill(folder.path);
    await page.getByRole('button', { name: 'Start', exact: true }).click();
    await page.getByRole('dialog').waitFor({ state: 'hidden', timeout: 240_000 });
    await page.getByRole('navigation').getByText('virtual phone', { exact: true }).waitFor();
    expect(await mcp.call('get_screen_state', { device: 'a1' })).toContain('Glass Shop');

    await using metro = await startFakeMetro();
    metro.add('pixel');
    await mcp.call('connect_app', { port: metro.port });
    await mcp.call('execute_in_app', { device: 'pixel', expression: '"on the pixel"' });
    const calls = page.getByRole('region', { name: 'Calls' });
    await calls.getByText('on the pixel').waitFor();
    await page.getByLabel('App', { exact: true }).selectOption('a1');
    await expect.poll(() => calls.innerText()).not.toContain('on the pixel');
    expect(await calls.innerText()).toContain('get_screen_state');
    await mcp.call('stop_virtual_phone');
    await page.close();
  },
);
