import { expect, test, vi } from 'vitest';
import { Call } from '../base/call.ts';
import { Timeline } from '../timeline/timeline.ts';
import { mappedStack } from './mapped-stack.ts';
import { Runtime } from './runtime.ts';
import { Runtimes } from './runtimes.ts';

const BUNDLED = [{ name: 'pay', file: 'http://localhost:8081/index.bundle', line: 9000, column: 4 }];
const MAPPED = [{ name: 'pay', file: 'src/Cart.tsx', line: 12, column: 4, mapped: true }];

function appThatMaps(kind, ...answers) {
  const timeline = new Timeline({ logBuffer: 10, netBuffer: 10 }, { redactData: (data) => data });
  const runtimes = new Runtimes();
  const runtime = runtimes.add((id) => new Runtime({ id }, timeline));
  runtime.mapStack = vi.fn(() => Promise.resolve(answers.shift()));
  const { id } = timeline.add(kind, { ...runtime.runStamp, stack: BUNDLED });
  async function look() {
    using call = new Call(1000);
    return await mappedStack(timeline.get(kind, id), runtimes, call);
  }
  return { runtime, look };
}

test.for(['log', 'request'])("a %s's stack is mapped once, and is still known after a reload", async (kind) => {
  const { runtime, look } = appThatMaps(kind, MAPPED);
  expect([await look(), await look()]).toEqual([MAPPED, MAPPED]);
  runtime.epoch++;
  expect(await look()).toEqual(MAPPED);
  expect(runtime.mapStack).toHaveBeenCalledOnce();
});

test("an earlier run's stack is not mapped by the present bundle", async () => {
  const { runtime, look } = appThatMaps('log', MAPPED);
  runtime.epoch++;
  expect(await look()).toEqual(BUNDLED);
});

test('a stack that could not be mapped is tried again from its first form', async () => {
  const { runtime, look } = appThatMaps('log', [{ ...BUNDLED[0], stale: true }], MAPPED);
  await look();
  expect(await look()).toEqual(MAPPED);
  expect(runtime.mapStack.mock.lastCall[0]).toEqual(BUNDLED);
});
