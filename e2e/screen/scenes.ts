import { expect } from 'vitest';
import { drive } from '../phone/phone.ts';
import { startApp } from '../support/app.ts';
import { test as base } from '../support/test.ts';

/** Puts a scene of the fixture on screen, and returns the screen. */
async function showScene(mcp, name, props = {}) {
  const key = await mcp.call('execute_in_app', {
    expression: `show(${JSON.stringify(name)}, ${JSON.stringify(props)})`,
  });
  await mcp.call('dismiss_keyboard');
  // A modal covers the scene's own view.
  await mcp.call('wait_for', { ...(props.modal ? { text: 'Close' } : { testID: `scene-${key}` }), timeoutMs: 60_000 });
  return mcp.call('get_screen_state');
}

/** Tests that share one run of the `scenes` app. `pressed` gives the handlers that ran since the scene was shown. */
export const sceneTest = (options = {}) =>
  base.extend({
    app: [
      async ({}, use) => {
        await using app = await startApp({ fixture: 'scenes', ...options });
        await app.mcp.call('wait_for', { testID: 'scene-0', timeoutMs: 60_000 });
        await use(app);
      },
      { scope: 'file' },
    ],
    mcp: ({ app }, use) => use(app.mcp),
    show: ({ mcp }, use) => use((name, props) => showScene(mcp, name, props)),
    pressed: ({ mcp }, use) => use(() => mcp.json('execute_in_app', { expression: 'pressed' })),
  });

export const failure = (code, text = '') => ({ code, text: expect.stringMatching(text) });

/** The coordinates on the first line that holds `text`. */
export function pointOf(screen, text) {
  const [, x, y] = /\((\d+),(\d+)\)/.exec(screen.split('\n').find((line) => line.includes(text)));
  return { x: Number(x), y: Number(y) };
}

/** Holds the point that a screen lists for a label against the phone's own tree. */
export async function expectListedWhereDrawn({ phone }, screen, label) {
  const drawn = (await drive(phone.address).nodes()).find((node) => node['content-desc'] === label);
  const pixelsPerListed = 2400 / Number(/ \d+x(\d+)/.exec(screen)[1]);
  expect(Math.abs(pointOf(screen, label).y * pixelsPerListed - drawn.y)).toBeLessThan(3);
}
