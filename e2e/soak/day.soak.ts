import { expect, test } from 'vitest';
import { middleOf } from '../bench/measure.ts';
import { soak } from './soak.ts';

const CALLS = Number(process.env.SOAK_CALLS ?? 20_000);
const CALLS_PER_ROUND = 5000;
const ALLOWED_GROWTH = 1.15;

test(`${CALLS} calls under faults`, { timeout: 3_600_000 }, async () => {
  const { memoryMb, ...stats } = await soak({
    calls: CALLS,
    rounds: Math.ceil(CALLS / CALLS_PER_ROUND),
    seed: Number(process.env.SOAK_SEED ?? 1),
  });
  const quarters = [0, 1, 2, 3].map((quarter) =>
    middleOf(memoryMb.slice((memoryMb.length * quarter) / 4, (memoryMb.length * (quarter + 1)) / 4)),
  );
  console.log({ ...stats, memoryMbByQuarter: quarters });
  // The buffers are still filling in the first half.
  expect(quarters[3]).toBeLessThan(quarters[2] * ALLOWED_GROWTH);
});
