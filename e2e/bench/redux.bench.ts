import { test } from 'vitest';
import { inApp } from '../network/server.ts';
import { startApp } from '../support/app.ts';
import { withoutAppglass } from '../support/bare-debugger.ts';
import { middleOf, record } from './measure.ts';

const ROUNDS = 9;

/** Microseconds for one dispatch to each store, with the probe's work on the batch that follows. */
function timeDispatches() {
  const time = (count, dispatch) => {
    const began = performance.now();
    for (let payload = 0; payload < count; payload++) dispatch(payload);
    globalThis.__APPGLASS__?.call('bench', 'greet', []);
    return ((performance.now() - began) * 1000) / count;
  };
  return JSON.stringify([
    time(20_000, (payload) => plainStore.dispatch({ type: 'up', payload })),
    time(2000, (payload) => toolkitStore.dispatch(listActions.added(payload))),
  ]);
}

async function medians(read) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(JSON.parse(await read()));
  return [0, 1].map((at) => middleOf(rounds.map((times) => times[at])));
}

test('a Redux dispatch with and without Appglass', { timeout: 600_000 }, async () => {
  await using app = await startApp({ fixture: 'awkward', phoneArgs: ['--start-scripts'] });
  const attached = () => medians(() => inApp(app.mcp, timeDispatches));
  await app.mcp.call('reload_app');
  const early = await attached();
  let floors;
  {
    await using bare = await withoutAppglass(app, 'toolkitStore');
    floors = await medians(() => bare.read(`(${String(timeDispatches)})()`));
  }
  const late = await attached();
  for (const [when, times] of Object.entries({ after: early, before: late }))
    ['plain Redux', 'Redux Toolkit'].forEach((kind, at) =>
      record({
        work: `${kind} dispatch, store made ${when} attaching (floor: never attached)`,
        ours: times[at],
        floor: floors[at],
        unit: 'µs',
        target: 'at most 3x the floor',
        met: times[at] <= 3 * floors[at],
      }),
    );
});
