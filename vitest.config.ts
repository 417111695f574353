import { tmpdir } from 'node:os';
import path from 'node:path';
import { defineConfig } from 'vitest/config';

/** Bench, soak or compat: work that is too slow or too timed for every run. */
const { SUITE } = process.env;

export default defineConfig({
  // Node 20 has no `using`.
  oxc: { target: 'node20' },
  test: {
    // An end-to-end file runs real servers and browsers, and spends about a third of its time waiting for them.
    // In the slow suites, nothing else may compete for the cores.
    maxWorkers: SUITE ? 1 : 3,
    // The engine has no module state, and loading it takes seconds.
    isolate: false,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: SUITE ? [] : ['{main,shared,renderer}/**/*.test.ts'], testTimeout: 30_000 },
      },
      {
        extends: true,
        test: {
          name: 'e2e',
          include: [`e2e/**/*.${SUITE ?? 'test'}.ts`],
          globalSetup: 'e2e/support/global-setup.ts',
          // Virtual phones announce themselves here, and not among the developer's emulators.
          env: { XDG_RUNTIME_DIR: path.join(tmpdir(), 'appglass-test-runtime') },
          testTimeout: 150_000,
          hookTimeout: 300_000,
          expect: { poll: { timeout: 30_000, interval: 25 } },
        },
      },
    ],
  },
});
