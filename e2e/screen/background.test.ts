import { expect } from 'vitest';
import { failure, sceneTest } from './scenes.ts';

// This test leaves its app frozen, so it shares it with no other.
const test = sceneTest();

test('an app that Home sent to the background is not read as if it were in front', async ({ mcp, show }) => {
  await show('Corner');
  const waiting = mcp.call('wait_for', { text: 'dev.appglass.shop', timeoutMs: 60_000 });
  expect(await mcp.call('press_key', { key: 'HOME' })).toContain('the app is in the background');
  expect(await waiting).toMatch(/^met after/);
  await expect(mcp.call('tap', { text: 'Corner' })).rejects.toMatchObject(failure('blocked', 'The app is covered by'));

  // Android freezes an app some seconds after it has left the screen.
  await mcp.raw('execute_in_app', { expression: 'freeze()' });
  expect(await mcp.call('android_screenshot')).toContain('no app in front described them');
  await expect
    .poll(() => mcp.call('get_screen_state'))
    .toMatch(/button "dev.appglass.shop"[^]*launcher3, in front of the app, which does not answer/);
});
