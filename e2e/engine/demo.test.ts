import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Child } from '../../main/base/child.ts';
import { CLI, runCli } from '../support/cli.ts';
import { isolatedEnv, startEngine } from '../support/engine.ts';
import { descendantsOf, stillRunning } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch.ts';

/** A home whose sample app lies as deep as the other tests' copies and shares their Metro cache, so that it bundles warm. */
function demoEnv(home) {
  const app = scratchFolder();
  mkdirSync(path.join(home, 'metro-cache'), { recursive: true });
  symlinkSync(app.path, path.join(home, 'sample-app'), 'junction');
  symlinkSync(path.join(tmpdir(), 'metro-cache'), path.join(home, 'metro-cache', 'metro-cache'), 'junction');
  return {
    env: isolatedEnv(home, {
      DISPLAY: undefined,
      WAYLAND_DISPLAY: undefined,
      APPGLASS_NO_WINDOW: '1',
      BROWSER: 'none',
    }),
    [Symbol.dispose]: app[Symbol.dispose],
  };
}

// On Windows one process cannot interrupt another.
test.skipIf(process.platform === 'win32')(
  'the demo shops, says how to connect, and Ctrl-C leaves nothing running',
  { timeout: 300_000 },
  async () => {
    using home = scratchFolder();
    using demo = demoEnv(home.path);
    await using program = new Child('The demo', [CLI, 'demo'], { env: demo.env });
    await program.prints(/checked out.*mcpServers.*Ctrl-C/s, 280_000);
    expect((await runCli(['call', 'get_screen_state'], demo.env)).stdout).toMatch(/Order \d+ placed/);

    const started = descendantsOf(program.process.pid);
    expect(started.length).toBeGreaterThanOrEqual(3);
    program.process.kill('SIGINT');
    expect(await once(program.process, 'exit')).toEqual([0, null]);
    await expect.poll(() => stillRunning(started)).toEqual([]);
  },
);

test('demo --once uses the engine that runs, and exits 1 when a step fails', { timeout: 300_000 }, async () => {
  await using engine = await startEngine();
  using demo = demoEnv(engine.home);
  engine.services.timeline.on(
    'entry',
    ({ kind, tool, id, status }) =>
      kind === 'call' && tool === 'tap' && status === 'running' && engine.services.pipeline.cancel(id, 'the test'),
  );
  expect(await runCli(['demo', '--once'], demo.env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The demo's tap step"),
  });
});
