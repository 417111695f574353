import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { CHROMIUM, openDashboard, openPanel } from '../support/browser.ts';
import { connectMcp } from '../support/mcp.ts';
import { appTest } from '../support/test.ts';
import { button, callRow, notesOf } from '../desktop/support.ts';

// Each test has a page of its own, and asking for `mcp` reloads the app. The engine's timeline is shared.
const test = appTest()
  .extend({
    page: async ({ app, browser }, use) => {
      await using page = await openDashboard(browser, app.engine);
      await mirrorOf(page).waitFor();
      await use(page);
      expect(page.errors).toEqual([]);
    },
  })
  .skipIf(!CHROMIUM);

const mirrorOf = (page) => page.getByRole('img', { name: "The app's screen" });
const detailsOf = (page) => page.getByRole('region', { name: 'Call details' });

async function fillSignIn(mcp) {
  await mcp.call('input_text', { testID: 'email', text: 'shopper@example.com' });
  await mcp.call('input_text', { testID: 'password', text: 'open-sesame-42' });
}

/** Where an element of the app is on the page. */
async function placeOf(page, mcp, text) {
  const line = (await mcp.call('get_screen_state')).split('\n').find((candidate) => candidate.includes(text));
  const [x, y] = /\((\d+),(\d+)\)/.exec(line).slice(1).map(Number);
  return mirrorOf(page).evaluate(
    (svg, point) => {
      const onPage = new DOMPoint(point.x, point.y).matrixTransform(svg.getScreenCTM());
      return [onPage.x, onPage.y];
    },
    { x, y },
  );
}

test('a call shows its exact result, its touch, the screens around it and links to what followed', async ({
  app,
  mcp,
  page,
}) => {
  await fillSignIn(mcp);
  await app.engine.features.live.camera.flush();
  const receipt = await mcp.call('tap', { testID: 'sign-in' });
  await page.locator('.stage .touch-mark .finger').last().waitFor({ state: 'attached' });

  await callRow(page, 'Tap "Sign in"').click();
  expect(await callRow(page, 'Tap "Sign in"').innerText()).toMatch(/\d m?s\s+test agent · tap\s+\d+ tokens/);
  await expect.poll(() => detailsOf(page).locator('pre').first().textContent()).toBe(receipt);
  const pictureOf = (side) =>
    page
      .getByRole('img', { name: `The screen ${side} the call` })
      .locator('image[href]')
      .getAttribute('href');
  expect(await pictureOf('before')).not.toBe(await pictureOf('after'));
  expect(await page.locator('.stage .touch-mark rect').count()).toBe(1);
  expect(await page.content()).not.toContain('open-sesame-42');

  await detailsOf(page)
    .getByRole('button', { name: /signed in/ })
    .click();
  await page
    .getByRole('region', { name: 'Log details' })
    .getByText(/SignInScreen.tsx:\d+/)
    .first()
    .waitFor();
  await button(page, 'Tap "Sign in"').click();
  await detailsOf(page)
    .getByRole('button', { name: /POST \// })
    .click();
  await page.getByRole('heading', { level: 1, name: 'Network' }).waitFor();
});

test('the filmstrip and the arrow keys go back in time, and the place survives a reload', async ({ mcp, page }) => {
  await fillSignIn(mcp);
  await mcp.call('tap', { testID: 'sign-in' });
  await mcp.call('search_logs', { text: 'after the tap' });
  await callRow(page, 'after the tap').click();
  await page.keyboard.press('ArrowUp');
  await page.getByRole('heading', { name: 'Tap "Sign in"' }).waitFor();
  await page.reload();
  await page.getByRole('heading', { name: 'Tap "Sign in"' }).waitFor();
  const slider = page.getByRole('slider', { name: 'Scrub through time' });
  await slider.press('End');
  await mirrorOf(page).waitFor();
  await slider.press('ArrowLeft');
  await page
    .getByRole('img', { name: /^The screen at/ })
    .locator('image[href]')
    .waitFor();
  await button(page, 'Back to now').click();
  await mirrorOf(page).waitFor();
});

test('agents are told apart and filtered, and so are failures', async ({ app, page }) => {
  await using other = await connectMcp(app.engine.info, 'second agent');
  await other.call('get_apps');
  await other.raw('tap', { ref: 'e9999' });
  await app.mcp.call('get_logs');
  const rows = () => page.getByRole('region', { name: 'Calls' }).locator('.summary').allInnerTexts();
  await page.getByRole('combobox', { name: 'Agent' }).selectOption({ label: 'second agent' });
  await expect.poll(rows).toEqual(['List the apps', 'Tap e9999']);
  await button(page, 'Only failures').click();
  await expect.poll(rows).toEqual(['Tap e9999']);
});

test('the developer pauses, signs in and drags by hand; the agent hears of it, and it replays as a flow', async ({
  app,
  mcp,
  page,
}) => {
  await button(page, 'Pause').click();
  await button(page, 'Resume').waitFor();
  const held = mcp.raw('tap', { text: 'Amber Tumbler' });
  await page.getByText('Paused, with 1 call waiting').waitFor();

  const [email, password, submit] = [
    await placeOf(page, mcp, '#email'),
    await placeOf(page, mcp, '#password'),
    await placeOf(page, mcp, '#sign-in'),
  ];
  await page.mouse.click(...email);
  await page.keyboard.type('shopper@example.com');
  await page.mouse.click(...password);
  await page.keyboard.type('by-hand-7731', { delay: 60 });
  await page.mouse.click(...submit);
  const lastByHand = () =>
    app.engine.services.timeline.list('call').findLast(({ caller }) => caller.role === 'developer');
  await expect.poll(() => lastByHand()?.result).toContain('POST');
  await button(page, 'Resume').click();

  const [note] = notesOf(await held);
  expect(note).toMatch(
    /Meanwhile the developer did this by hand[^]*- Type "\[secret:[\w-]+\]" into "Password"[^]*- Tap "Sign in"/,
  );
  expect(JSON.stringify(app.engine.services.timeline.all())).not.toContain('7731');

  await mcp.call('press_key', { key: 'BACK' });
  const { x, y, width, height } = await mirrorOf(page).boundingBox();
  await page.mouse.move(x + width / 2, y + height * 0.75);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height * 0.3, { steps: 4 });
  await page.mouse.up();
  await callRow(page, /Swipe from.*You.*tokens/).waitFor();
  expect(notesOf(await mcp.raw('get_apps'))).toEqual([
    expect.stringMatching(/- Swipe from \(\d+, \d+\) to \(\d+, \d+\).* in a1$/),
  ]);

  await page.mouse.wheel(0, -400);
  await expect.poll(() => lastByHand().result).toMatch(/^swiped down.*scrolled/);

  expect(await mcp.call('save_flow')).toMatch(/id: sign-in.*id: product-1.*back.*swipe:/s);
  const yaml = await mcp.call('save_flow', { by: 'developer' });
  expect(yaml).toMatch(/inputText: shopper@example.com.*inputFromVault.*swipe:/s);
  expect(await mcp.call('run_flow', { yaml })).toMatch(/^passed.*screen: Products/s);
});

test('pointing at an element leaves a note and does not touch the app', async ({ mcp, page }) => {
  const place = await placeOf(page, mcp, '#email');
  await button(page, 'Point at an element to leave a note').click();
  await page.locator('.candidate').first().waitFor({ state: 'attached' });
  await page.mouse.click(...place);
  await page.keyboard.type('Validate this');
  await page.keyboard.press('Enter');
  await page.getByText('1 note for the agent').waitFor();
  const {
    content: [screen, note],
  } = await mcp.raw('get_screen_state');
  expect(screen.text).not.toContain('focused');
  expect(note.text).toMatch(/Note: Validate this\nAbout \(app data\): element e\d+ "Email"/);
  await page.getByText('1 note for the agent').waitFor({ state: 'detached' });
});

test('a running call is cancelled from the feed', async ({ app: { mcp }, page }) => {
  const waiting = mcp.raw('wait_for', { text: 'Never shown', timeoutMs: 60_000 });
  await button(page, 'Cancel this call').click();
  expect(await waiting).toMatchObject({ _meta: { errorCode: 'cancelled' } });
});

test('app text is only text, and the prompt’s logs can be searched and filtered', async ({ mcp: _reloaded, page }) => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
  await page.keyboard.press('2');
  const prompt = page.getByRole('textbox', { name: 'Evaluate in the app' });
  const line = `console.error(${JSON.stringify(markup)}); console.log('bold but calm'); 6 * 7`;
  await prompt.fill(line);
  await prompt.press('Enter');
  await page.getByRole('status', { name: 'Answer' }).getByText(/^42/).waitFor();
  await prompt.press('ArrowUp');
  expect(await prompt.inputValue()).toBe(line);
  await prompt.blur();
  await page.keyboard.press('/');
  await page.keyboard.type('BOLD');
  const lines = () => page.getByRole('region', { name: 'Logs' }).locator('.grow').allInnerTexts();
  await expect.poll(lines).toEqual([markup, 'bold but calm']);
  await page.getByRole('button', { name: /^Errors/ }).click();
  await expect.poll(lines).toEqual([markup]);
  expect(await page.locator('main img, main b').count()).toBe(0);
});

test('the component tree folds by mouse and by key', async ({ mcp: _reloaded, page }) => {
  await openPanel(page, 'Inspector');
  const tree = page.getByRole('region', { name: 'Components' });
  const field = tree.getByRole('button', { name: /#email/ }).first();
  await field.waitFor();
  await tree.getByRole('button', { name: 'Show what is inside' }).first().click();
  await field.waitFor({ state: 'detached' });
  await tree.locator('[aria-current=true]').waitFor();
  await page.keyboard.press('ArrowRight');
  await field.waitFor();
});

test('the palette finds a tool, its form runs it, and Usage counts it', async ({ page }) => {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Search commands' }).fill('execute in');
  await page.getByRole('option', { name: 'execute_in_app' }).click();
  await page.getByLabel('expression', { exact: true }).fill('6 * 7');
  await button(page, 'Run').click();
  await page.getByRole('region', { name: 'Tool', exact: true }).getByText('42', { exact: true }).waitFor();
  await openPanel(page, 'Usage');
  await page.getByRole('table', { name: 'Usage by tool' }).getByRole('rowheader', { name: 'execute_in_app' }).waitFor();
});

test('an exported trace holds the calls and screens, and no secret', async ({ app, mcp, page }) => {
  await fillSignIn(mcp);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export trace').click()]);
  expect(download.suggestedFilename()).toMatch(/^trace-[\d-]+\.appglass$/);
  const text = readFileSync(await download.path(), 'utf8');
  for (const secret of ['open-sesame-42', app.engine.info.token]) expect(text).not.toContain(secret);

  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Open trace').click()]);
  await chooser.setFiles(await download.path());
  await page.getByRole('heading', { level: 1, name: 'Calls' }).waitFor();
  await page
    .getByRole('img', { name: /^The screen at/ })
    .locator('image[href]')
    .waitFor();
  await mcp.call('search_logs', { text: 'made meanwhile' });
  expect(await callRow(page, 'made meanwhile').count()).toBe(0);
  await button(page, 'Close trace').click();
  await callRow(page, 'made meanwhile').waitFor();
});
