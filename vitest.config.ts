import { tmpdir } from 'node:os';
import path from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Node 20 has no `using`.
  oxc: { target: 'node20' },
  test: {
    // SUITE is bench, soak or compat: work that is too slow or too timed for every run.
    include: [process.env.SUITE ? `e2e/**/*.${process.env.SUITE}.ts` : 'e2e/**/*.test.ts'],
    globalSetup: 'e2e/support/global-setup.ts',
    // Virtual phones announce themselves here, and not among the developer's emulators.
    env: { XDG_RUNTIME_DIR: path.join(tmpdir(), 'appglass-test-runtime') },
    // Each file runs real servers and browsers, and spends about a third of its time waiting for them.
    maxWorkers: 3,
    // The engine has no module state, and loading it takes seconds.
    isolate: false,
    // Real processes on a loaded machine can lose a race. The report marks a test that needed its second try.
    retry: process.env.CI ? 1 : 0,
    testTimeout: 150_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
