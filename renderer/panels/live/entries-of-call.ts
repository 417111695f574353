import type { Entry } from '../../../shared/timeline/entry.ts';

/** What happened in a call's app between getting its device and returning, which is what its receipt covers. */
export function entriesOfCall(call: Entry<'call'>, entries: Entry[]): Entry[] {
  const { afterSeq = call.seq, lastSeq, time, heldMs = 0, durationMs = Infinity } = call;
  // A call that still runs has no `lastSeq`, nor has one in a trace of an earlier version.
  const isBeforeEnd = (entry: Entry) =>
    lastSeq === undefined ? entry.time <= time + heldMs + durationMs : entry.seq <= lastSeq;
  return entries
    .filter((entry) => entry.kind !== 'call' && (!call.app || entry.app === call.app))
    .filter((entry) => entry.seq > afterSeq && isBeforeEnd(entry))
    .sort((a, b) => a.seq - b.seq);
}
