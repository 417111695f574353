import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect } from 'vitest';

export const middleOf = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** The median time of `work` in ms, after one run to warm up. `prepare` runs before each and is not timed. */
export async function median(runs, work, prepare = async () => {}) {
  const times = [];
  for (let run = 0; run <= runs; run++) {
    await prepare();
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return middleOf(times.slice(1));
}

/**
 * Adds a row to the table that `npm run bench` prints:
 * `{ work, ours, unit = 'ms', floor?, peer?, result?, peerResult?, target?, met? }`. A result is text, shown as tokens.
 */
export function record({ result = undefined, peerResult = undefined, ...row }) {
  const line = JSON.stringify({
    unit: 'ms',
    file: path.basename(expect.getState().testPath),
    ...row,
    tokens: result && countTokens(result),
    peerTokens: peerResult && countTokens(peerResult),
  });
  if (process.env.BENCH_ROWS) appendFileSync(process.env.BENCH_ROWS, `${line}\n`);
  else console.log(line);
}
