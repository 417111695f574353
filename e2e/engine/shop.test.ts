import { expect } from 'vitest';
import { SHOPPING } from '../../main/cli/demo/script.ts';
import { signIn } from '../support/app.ts';
import { CHROMIUM, openDashboard } from '../support/browser.ts';
import { refOf } from '../support/mcp.ts';
import { appTest } from '../support/test.ts';

const test = appTest();

test('an agent signs in, fills a cart and checks out', async ({ mcp }) => {
  for (const { tool, args, shows = /read back exactly/ } of SHOPPING) expect(await mcp.call(tool, args)).toMatch(shows);
  expect(await mcp.call('get_logs')).toMatch(/order placed \{id: \d+, total: 21\}/);
});

test('a receipt holds the handler, the route, the new screen and the logs', async ({ mcp }) => {
  const receipt = await signIn(mcp);
  expect(receipt).toMatch(/onPress ran\. Settled in \d+ ms/);
  expect(receipt).toContain('route SignIn -> Products');
  expect(receipt).toContain('button "Amber Tumbler · $18.00"');
  expect(receipt).toMatch(/signed in \{email: "shopper@example.com"\} \(l\d+\)/);
});

test('a ref from before a reload is refused', async ({ mcp }) => {
  const ref = refOf(await mcp.call('get_screen_state'), 'Email');
  await mcp.call('reload_app');
  await expect(mcp.call('tap', { ref })).rejects.toMatchObject({
    code: 'stale_ref',
    hint: expect.stringContaining('get_screen_state'),
  });
});

test.skipIf(!CHROMIUM)(
  'the dashboard shows the app, its screen and each call as it happens',
  async ({ app, mcp, browser }) => {
    const page = await openDashboard(browser, app.engine);
    await page.getByText('dev.appglass.shop').first().waitFor();
    await page.getByRole('img', { name: "The app's screen" }).first().waitFor();
    await mcp.call('input_text', { testID: 'email', text: 'seen@example.com' });
    await page.getByText('seen@example.com').first().waitFor();
    expect(page.errors).toEqual([]);
    await page.close();
  },
);
