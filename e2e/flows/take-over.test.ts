import { expect } from 'vitest';
import { CHROMIUM, openDashboard } from '../support/browser.ts';
import { appTest } from '../support/test.ts';

const test = appTest();

test.skipIf(!CHROMIUM)(
  'what the developer does on the mirrored screen is saved as a flow that replays',
  async ({ app, mcp, browser }) => {
    const page = await openDashboard(browser, app.engine);
    const picture = page.getByRole('img', { name: "The app's screen" }).first().locator('image');
    await picture.waitFor();
    const [x, y] = /#email .*\((\d+),(\d+)\)/
      .exec(await mcp.call('get_screen_state'))
      .slice(1)
      .map(Number);
    const box = await picture.boundingBox();
    const hasDone = (tool) =>
      app.engine.services.timeline.list('call').some((call) => call.tool === tool && call.status === 'ok');
    const isIdle = () => app.engine.services.timeline.list('call').every(({ status }) => status !== 'running');
    await page.mouse.click(box.x + (x * box.width) / 900, box.y + (y * box.height) / 2000);
    await expect.poll(() => hasDone('tap')).toBe(true);
    await page.keyboard.type('me@example.com');
    await expect.poll(() => mcp.call('get_screen_state')).toContain('"me@example.com"');
    await expect.poll(isIdle).toBe(true);
    await page.close();

    const file = `${app.engine.home}/mine.yaml`;
    await mcp.call('save_flow', { by: 'developer', path: file });
    await mcp.call('reload_app');
    expect(await mcp.call('run_flow', { path: file })).toMatch(/^passed/);
    expect(await mcp.call('get_screen_state')).toContain('#email = "me@example.com"');
  },
);
