// The long run of random screens. SEEDS=FIRST-LAST chooses a part of it, and SEEDS=A,B,C single screens.
import { expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { checkRandomScreen } from './random-check.ts';

/** A phone spends most of its time waiting, so several take seeds from one queue. */
const PHONES = Number(process.env.PHONES ?? 3);
const REPORT_EVERY = 250;

const seeds = (process.env.SEEDS ?? '1-5000').split(',').flatMap((part) => {
  const [first, last = first] = part.split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
});

test(`${seeds.length} random screens`, { timeout: 4 * 3_600_000 }, async () => {
  const queue = [...seeds];
  const totals = {};
  const failed = [];
  let done = 0;
  async function work() {
    // Drawing is much of the work, so the phone has few pixels.
    await using app = await startApp({ fixture: 'scenes', phoneArgs: ['--screen', '400x880@160'] });
    await app.mcp.call('wait_for', { testID: 'scene-0', timeoutMs: 120_000 });
    for (let seed = queue.shift(); seed !== undefined; seed = queue.shift()) {
      await checkRandomScreen(app, seed, totals).catch((error) => {
        failed.push(seed);
        console.log(`FAILED ${seed}: ${error.message}\ngot ${JSON.stringify(error.actual)}`);
      });
      if (++done % REPORT_EVERY === 0 || done === seeds.length)
        console.log(`${done} screens, ${failed.length} failed: ${JSON.stringify(totals)}`);
    }
  }
  await Promise.all(Array.from({ length: PHONES }, work));
  expect(failed).toEqual([]);
});
