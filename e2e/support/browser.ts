import { chromium } from 'playwright-core';
import { programPath } from './programs.ts';

export const CHROMIUM = process.env.APPGLASS_BROWSER ?? programPath('chromium') ?? programPath('google-chrome');

export const launchBrowser = () =>
  chromium.launch({
    executablePath: CHROMIUM,
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  });

/** The dashboard of `engine` in a new page. `errors` collects what the page throws. */
export async function openDashboard(browser, engine, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(engine.info.dashboardUrl);
  return Object.assign(page, { errors });
}

export const openPanel = (page, title) =>
  page.getByRole('navigation').getByRole('button', { name: title, exact: true }).click();
