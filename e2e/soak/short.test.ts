import { expect, test } from 'vitest';
import { ADB } from '../support/adb.ts';
import { CHROMIUM } from '../support/browser.ts';
import { FAULTS } from './faults.ts';
import { soak } from './soak.ts';
import { DART } from './world.ts';

test.skipIf(process.platform !== 'linux' || !ADB || !CHROMIUM || !DART)(
  'the engine comes through every fault once',
  { timeout: 600_000 },
  async () => {
    expect(await soak({ calls: 1000, rounds: 1, seed: 1 })).toMatchObject({ faults: Object.keys(FAULTS).length });
  },
);
