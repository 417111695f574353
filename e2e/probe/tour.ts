import { expect } from 'vitest';
import { inApp } from '../network/server.ts';
import { withoutAppglass } from '../support/bare-debugger.ts';

export const SEED = 20_240_917;

/** What the script of awkward uses sees with Appglass attached. */
export const tourIn = (mcp, server, run) => inApp(mcp, (...args) => awkward.tour(...args), server.origin, SEED, run);

/** What it sees in a run of the app that Appglass has never entered. Appglass then attaches to that run. */
export async function tourWithout(app, server) {
  await using bare = await withoutAppglass(app, 'awkward');
  await bare.read(
    `void awkward.tour('${server.origin}', ${SEED}, 'plain').then((seen) => (awkward.seen = JSON.stringify(seen)))`,
  );
  await expect.poll(() => bare.read('awkward.seen'), { timeout: 60_000 }).toBeDefined();
  return JSON.parse(await bare.read('awkward.seen'));
}
