import { expect } from 'vitest';
import { CHROMIUM, openDashboard, openPanel } from '../support/browser.ts';
import { test } from '../support/test.ts';
import { startProgram } from './support.ts';

const rowsOf = (page) => async () => (await page.locator('.xterm-rows').innerText()).replaceAll('\u00a0', ' ');

test.skipIf(!CHROMIUM)('a late page shows the history, follows, and takes typing', async ({ browser, engine, mcp }) => {
  engine.services.vault.protect('canary', 'canary-tok-2718');
  const script = String.raw`seq 60; echo '<b>key</b> canary-tok-2718'; read name; echo "Hello, $name canary-tok-2718"; stty -echo; printf '\033[6nasked\n'; read reply; printf %s "$reply" | tr -dc R; echo .; read last`;
  const program = await startProgram(mcp, 'sh', ['-c', script], { name: 'greeter', wait_for: 'key' });
  const page = await openDashboard(browser, engine);
  await openPanel(page, 'Terminals');
  await expect.poll(rowsOf(page)).toContain('60\n<b>key</b> [secret:canary]');

  await page.locator('.xterm-screen').click();
  await page.keyboard.type('Ada\n');
  await expect.poll(rowsOf(page)).toContain('Hello, Ada [secret:canary]\nasked');
  await page.keyboard.press('Enter');
  const { content } = await mcp.raw('rc_wait_for', { session_id: program.session_id, pattern: '/^R*\\.$/' });
  expect(JSON.parse(content[0].text).match).toBe('R.');
  expect(content[1].text).toContain('Typed in terminal t1');

  await page.locator('.xterm-screen').hover();
  await expect.poll(async () => (await page.mouse.wheel(0, -2000), rowsOf(page)())).toMatch(/^1\n2\n/);
  await page.getByRole('button', { name: 'Fit' }).click();
  await expect.poll(() => engine.features.terminals.terminals.get('t1').summary().rows).not.toBe(40);
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await page.getByRole('button', { name: 'Remove' }).click();
  await page.getByText('No terminals yet').waitFor();
  expect(page.errors).toEqual([]);
});

test.skipIf(!CHROMIUM)('the developer starts a terminal, which an agent can read', async ({ browser, engine, mcp }) => {
  const page = await openDashboard(browser, engine);
  await openPanel(page, 'Terminals');
  await page.getByRole('button', { name: 'New terminal' }).click();
  await page.getByLabel('Command', { exact: true }).fill('read go; seq 200000 && echo "flood over"');
  await page.getByLabel('Folder').fill(`${engine.home}/missing`);
  await page.getByRole('button', { name: 'Start', exact: true }).click();
  await page.getByRole('alert').getByText('There is no folder').waitFor();
  await page.getByLabel('Folder').fill(engine.home);
  await page.getByRole('button', { name: 'Start', exact: true }).click();
  await page.locator('.xterm.focus').waitFor();
  await page.keyboard.press('Enter');
  await expect.poll(rowsOf(page)).toContain('200000\nflood over');
  expect((await mcp.json('rc_read_screen', { session_id: 't1' })).text).toMatch(/flood over$/);
  expect(page.errors).toEqual([]);
});
