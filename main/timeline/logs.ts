import type { Entry, RunStamp } from '../../shared/timeline/entry.ts';
import type { LogEvent, StackFrame } from '../../shared/timeline/log.ts';
import type { Timeline } from './timeline.ts';

export type NewLog = Omit<LogEvent, 'count'> & RunStamp & { time?: number };

/** Writes one source's logs, folding consecutive equal lines into one entry. */
export class LogWriter {
  #last?: { entry: Entry<'log'>; message: string };

  constructor(private readonly timeline: Timeline) {}

  write(log: NewLog): Entry<'log'> {
    const last = this.#last;
    // Any other event ends the folding, so a repeat is never counted on the wrong side of a call.
    const repeats =
      last?.entry.seq === this.timeline.seq &&
      last.message === log.message &&
      last.entry.level === log.level &&
      last.entry.epoch === log.epoch;
    const folded = repeats ? this.timeline.update('log', last.entry.id, { count: last.entry.count + 1 }) : undefined;
    const entry = folded ?? this.timeline.add('log', { ...log, count: 1 });
    this.#last = { entry, message: log.message };
    return entry;
  }
}

/** The first frame in the app's own source. */
export const ownFrame = (stack: StackFrame[] = []): StackFrame | undefined =>
  stack.find((frame) => frame.mapped && !frame.library);
