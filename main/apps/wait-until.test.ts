import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { Call } from '../base/call.ts';
import { ToolError } from '../base/errors.ts';
import { waitUntil } from './wait-until.ts';

const failure = (code) => new ToolError(code, code, { hint: '' });
const waitOf = (call, more) => ({
  app: () => ({ id: 'a1' }),
  timeline: new EventEmitter(),
  call,
  timeoutMs: 60_000,
  watch: () => ({ everyMs: 1 }),
  ...more,
});

test("an entry of the app leads to the next check, and another app's does not", async () => {
  using call = new Call(5000);
  const wait = waitOf(call, { watch: () => ({ timeline: true, everyMs: 60_000 }) });
  let checks = 0;
  const waiting = waitUntil(() => ++checks === 2 && 'met', wait);
  await expect.poll(() => wait.timeline.listenerCount('entry')).toBe(1);
  wait.timeline.emit('entry', { app: 'a2' });
  await new Promise(setImmediate);
  expect(checks).toBe(1);
  wait.timeline.emit('entry', { app: 'a1' });
  expect(await waiting).toBe('met');
  expect(wait.timeline.listenerCount('entry')).toBe(0);
});

test('an app that is away is waited for, and any other failure ends the wait', async () => {
  using call = new Call(5000);
  const answers = ['app_reloaded', 'app_gone', 'app_unresponsive', 'app_refused'];
  const check = () => (answers.length ? Promise.reject(failure(answers.pop())) : 'met');
  expect(await waitUntil(check, waitOf(call))).toBe('met');
  answers.push('device_gone');
  await expect(waitUntil(check, waitOf(call))).rejects.toMatchObject({ code: 'device_gone' });
});

test('the last check decides when the time is up', async () => {
  using call = new Call(5000);
  expect(await waitUntil(() => false, waitOf(call, { giveUpAt: () => 0 }))).toBeUndefined();
  await expect(
    waitUntil(() => Promise.reject(failure('app_gone')), waitOf(call, { timeoutMs: 5 })),
  ).rejects.toMatchObject({ code: 'app_gone' });
});
