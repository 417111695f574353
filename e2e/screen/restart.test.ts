import { once } from 'node:events';
import { expect } from 'vitest';
import { drive } from '../phone/phone.ts';
import { startAdbRelay } from './adb-relay.ts';
import { failure, pointOf, sceneTest } from './scenes.ts';

const NEW_SCREEN = '[^]*screen now:[^]*"No scene"';
const restarted = (headline) => new RegExp(`^${headline}\\. The app restarted\\.${NEW_SCREEN}`);

const test = sceneTest({ adbRelay: startAdbRelay }).extend({
  /** Makes the device answer a command only once the app is connected again in a new run. */
  answerAfterRestart: ({ app }, use) =>
    use((command) => {
      const { runtime } = app.engine.services.apps.pick({});
      const { epoch } = runtime;
      app.relay.delayAnswer(command, async () => {
        while (runtime.epoch === epoch || runtime.state !== 'connected') await once(runtime, 'changed');
      });
    }),
});

test('a tap that restarts the app says that its handler ran', async ({ mcp, show, answerAfterRestart }) => {
  await show('Restarts');
  answerAfterRestart(/input.*tap/);
  expect(await mcp.call('tap', { text: 'Restart' })).toMatch(restarted('tapped .*"Restart": onPress ran'));
});

test('the second touch of a double tap does not go to the new run', async ({ mcp, show, answerAfterRestart }) => {
  await show('Restarts');
  answerAfterRestart(/input.*tap/);
  await expect(mcp.call('tap', { text: 'Restart', count: 2 })).rejects.toMatchObject(
    failure('app_reloaded', `the rest of it was not sent${NEW_SCREEN}`),
  );
});

test('a swipe or a key that restarts the app shows the new screen', async ({ mcp, show, answerAfterRestart }) => {
  const { x, y } = pointOf(await show('Restarts'), 'Drag here');
  answerAfterRestart(/input.*(swipe|motionevent)/);
  expect(await mcp.call('swipe', { direction: 'down', startX: x, startY: y })).toMatch(
    restarted('swiped .*: its effect could not be read'),
  );
  await show('Restarts');
  answerAfterRestart(/input.*keyevent/);
  expect(await mcp.call('press_key', { key: 'BACK' })).toMatch(restarted('pressed BACK'));
});

test('text is not typed into, or read back from, another run', async ({ mcp, show, answerAfterRestart }) => {
  await show('Restarts');
  answerAfterRestart(/input.*tap/);
  await expect(mcp.call('input_text', { testID: 'on-focus', text: 'a' })).rejects.toMatchObject(
    failure('app_reloaded', `restarted before the action was complete${NEW_SCREEN}`),
  );
  await show('Restarts');
  answerAfterRestart(/input.*text/);
  expect(await mcp.call('input_text', { testID: 'on-change', text: 'a' })).toMatch(
    restarted('typed into .*: the field has gone, so it was not read back'),
  );
});

test('a dispatch or a navigation that ends the run has a receipt', async ({ mcp, show }) => {
  await show('Restarts');
  expect(await mcp.call('redux_dispatch', { action: { type: 'restart' } })).toMatch(
    restarted('sent 1 action, whose effect could not be read'),
  );
  await show('Restarts');
  await expect(mcp.call('navigate', { to: 'Trap' })).rejects.toMatchObject(
    failure('app_reloaded', restarted('asked React Navigation to move, and could not see where it led')),
  );
});

test('an app that dies during a swipe is reported as gone', async ({ app, mcp, show }) => {
  await show('Rows');
  const { runtime } = app.engine.services.apps.pick({});
  app.relay.delayAnswer(/input.*(swipe|motionevent)/, async () => {
    await drive(app.phone.address).shell(`am crash ${runtime.identity.appName}`);
    while (runtime.state === 'connected') await once(runtime, 'changed');
  });
  await expect(mcp.call('swipe', { durationMs: 2000 })).rejects.toMatchObject(
    failure(
      'foreground_lost',
      /^swiped .*: the app went away, and [\w.]*launcher\w* is now in front.* is disconnected/,
    ),
  );
});
