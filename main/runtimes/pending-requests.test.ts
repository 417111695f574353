import { expect, test } from 'vitest';
import { PendingRequests } from './pending-requests.ts';

test('each answer goes to its own request, in any order, and a closing fails the rest', async () => {
  const pending = new PendingRequests();
  const [first, second, third] = [pending.add(), pending.add(), pending.add()];
  pending.resolve(third.id, 'third');
  pending.resolve(99, 'nobody asked');
  pending.reject(first.id, new Error('refused'));
  pending.rejectAll(() => new Error('closed'));
  const outcomes = await Promise.all([first, second, third].map(({ answer }) => answer.catch(String)));
  expect(outcomes).toEqual(['Error: refused', 'Error: closed', 'third']);
});
