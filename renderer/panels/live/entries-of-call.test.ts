import { expect, test } from 'vitest';
import { entriesOfCall } from './entries-of-call.ts';

const log = (seq, app = 'a1') => ({ kind: 'log', seq, time: seq * 100, app });
const ENTRIES = [log(7), log(1), log(3), log(4), log(5, 'a2'), { kind: 'call', seq: 6, time: 600, app: 'a1' }, log(8)];

test.for([
  { name: 'a call that waited for its device', call: { afterSeq: 3, lastSeq: 7, durationMs: 5000 }, seqs: [4, 7] },
  { name: 'a call with no app', call: { app: undefined, lastSeq: 5, durationMs: 5000 }, seqs: [3, 4, 5] },
  { name: 'a call that still runs', call: {}, seqs: [3, 4, 7, 8] },
  {
    name: 'a call in a trace that has no sequence numbers for it',
    call: { heldMs: 100, durationMs: 150 },
    seqs: [3, 4],
  },
])('$name', ({ call, seqs }) => {
  expect(entriesOfCall({ seq: 2, time: 200, app: 'a1', ...call }, ENTRIES).map(({ seq }) => seq)).toEqual(seqs);
});
