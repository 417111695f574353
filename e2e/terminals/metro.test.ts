import { expect } from 'vitest';
import { freePort } from '../../main/base/ports.ts';
import { stageSample } from '../../main/cli/demo/sample.ts';
import { startProgram, test } from './support.ts';

test('a real Metro started in a terminal is attached, and goes with it', async ({ engine, mcp, folder }) => {
  await stageSample(folder, new AbortController().signal);
  const port = await freePort();
  const args = [
    'node_modules/react-native/cli.js',
    'start',
    '--host',
    '127.0.0.1',
    '--port',
    String(port),
    '--max-workers',
    '1',
  ];
  const metro = await startProgram(mcp, process.execPath, args, {
    cwd: folder,
    // Without the last two, Metro downloads a shell for React Native DevTools.
    env: { NODE_ENV: 'development', RNDT_DEV: '1', ELECTRON_OVERRIDE_DIST_PATH: folder },
    wait_for: '/ready/i',
    timeout_ms: 80_000,
  });
  expect(metro.matched, metro.text).toBe(true);
  await expect.poll(() => engine.services.metros.list()).toMatchObject([{ origin: `http://127.0.0.1:${port}` }]);
  await metro.call('rc_stop');
  await expect.poll(() => engine.services.metros.list()).toEqual([]);
});
