import { expect, test } from 'vitest';
import { createRequester, createResponder } from './rpc.ts';

function connect(handlers, timeoutMs = undefined) {
  const pushes = [];
  const answer = createResponder(
    (text) => page.receive(text),
    (method) => handlers[method],
    (error) => `described: ${error.message}`,
  );
  const page = createRequester(
    (text) => void answer(text),
    (...push) => pushes.push(push),
    timeoutMs,
  );
  return { page, answer, pushes };
}

const never = () => new Promise(() => {});

test('each request gets its own answer, and absent parameters stay absent', async () => {
  let finish;
  const { page } = connect({ slow: () => new Promise((resolve) => (finish = resolve)), kind: (given) => typeof given });
  const slow = page.request('slow', {});
  expect(await page.request('kind', undefined)).toBe('undefined');
  finish(7);
  expect(await slow).toBe(7);
});

test('a failure, or a result that is not JSON, rejects with the engine’s words', async () => {
  const { page } = connect({ fail: () => Promise.reject(new Error('no')), big: () => 1n });
  await expect(page.request('fail', {})).rejects.toThrow(new Error('described: no'));
  await expect(page.request('big', {})).rejects.toThrow(/described: .*BigInt/);
});

test('a request fails when the connection closes or its time is up', async () => {
  const { page } = connect({ never });
  const waiting = page.request('never', {});
  await expect(connect({ never }, 5).page.request('never', {})).rejects.toThrow('did not answer never');
  page.close(new Error('gone'));
  await expect(waiting).rejects.toThrow('gone');
});

test('a push reaches its listener, and what is no request is refused', async () => {
  const { page, answer, pushes } = connect({});
  page.receive('{"topic":"apps","data":[]}');
  expect(pushes).toEqual([['apps', []]]);
  for (const text of ['{', 'null']) await expect(answer(text)).rejects.toThrow();
});
