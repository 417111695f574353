import { expect, test } from 'vitest';
import { isLongPoll } from './polls.ts';

const open = (path, more) => ({ seq: 9, time: 9000, method: 'GET', url: `http://poll.example${path}`, ...more });
const round = (seq, time, durationMs, more) => open('/news', { seq, time, durationMs, state: 'done', ...more });
const post = { method: 'POST' };

test.for([
  ['a young read', open('/news'), 900, [], false],
  ['a read that has long been held', open('/news'), 6000, [], true],
  ['a read that a mock delays', open('/news', { mockedBy: 'm1' }), 6000, [], false],
  ['a slow write', open('/orders', post), 60_000, [], false],
  ['a read that says so', open('/socket.io/?transport=polling'), 0, [], true],
  ['a list of polls', open('/polls'), 0, [], false],
  ['a vote', open('/poll', post), 0, [], false],
  ['the round after a held one', open('/news'), 0, [round(7, 6000, 2990)], true],
  ['the third quick round', open('/news'), 0, [round(6, 8400, 290), round(7, 8700, 290)], true],
  ['a second page', open('/news'), 0, [round(7, 8700, 290)], false],
  ['a retry', open('/news'), 0, [round(7, 6000, 2990, { status: 503 })], false],
  ['what an action asked for again', open('/news'), 0, [round(1, 6000, 2990)], false],
  ['the next piece of an upload', open('/news', post), 0, [round(7, 6000, 2990, post)], false],
])('%s', ([, request, openMs, requests, expected]) => {
  expect(isLongPoll(request, openMs, { requests, actionSeqs: [2] })).toBe(expected);
});
