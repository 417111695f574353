import { ACTIONS_TOPIC, type ActionsReport } from '../../../shared/probe/stores.ts';
import { setTimer, uptimeMs } from '../builtins.ts';
import type { ProbeContext } from '../context.ts';
import { quietly } from '../quietly.ts';
import { isObject, toData } from '../data.ts';

export type Action = { type: string };

interface Reduced {
  store: string;
  action: Action;
  before: unknown;
  after: unknown;
}

/** Actions past the cap, of one store: how many of each type, and the states around them all. */
interface Counted {
  counts: Map<string, { count: number }>;
  before: unknown;
  after: unknown;
}

const BATCH_MS = 250;
/** In each stretch of `BATCH_MS`. Copying a payload costs the app many times what the dispatch did. */
const MAX_DETAILED = 30;
const MAX_COUNTED_TYPES = 50;
const OTHER_TYPES = '(actions of other types)';
const MAX_TYPE_CHARS = 200;
const PAYLOAD_LIMITS = { maxChars: 1500, maxDepth: 5 };

export function changedKeys(before: unknown, after: unknown): string[] {
  if (before === after) return [];
  if (!isObject(before) || !isObject(after)) return ['state'];
  const added = Object.keys(after).filter((key) => !(key in before));
  return Object.keys(before)
    .concat(added)
    .filter((key) => before[key] !== after[key]);
}

function describe({ store, action, before, after }: Reduced): ActionsReport[number] {
  const { data } = toData(action, PAYLOAD_LIMITS);
  const { type: _type, ...rest } = isObject(data) ? data : {};
  return {
    type: action.type.slice(0, MAX_TYPE_CHARS),
    store,
    payload: Object.keys(rest).length ? rest : undefined,
    changed: quietly(() => changedKeys(before, after)) ?? [],
  };
}

/** Reports Redux actions in batches. A dispatch pays only for keeping a few references; the rest is done for a whole batch. */
export class ActionLog {
  private reduced: Reduced[] = [];
  private readonly counted = new Map<string, Counted>();
  private room = MAX_DETAILED;
  private isScheduled = false;
  private lastBatchMs = -Infinity;

  constructor(private readonly context: ProbeContext) {
    context.beforeAnswer.add(() => this.flush());
  }

  add(store: string, action: Action, before: unknown, after: unknown): void {
    if (!this.isScheduled) this.schedule();
    if (this.room > 0) {
      this.room--;
      this.reduced.push({ store, action, before, after });
      return;
    }
    let counted = this.counted.get(store);
    if (!counted) this.counted.set(store, (counted = { counts: new Map(), before, after }));
    counted.after = after;
    const { counts } = counted;
    const known = counts.get(action.type) ?? (counts.size < MAX_COUNTED_TYPES ? undefined : counts.get(OTHER_TYPES));
    if (known) known.count++;
    else counts.set(counts.size < MAX_COUNTED_TYPES ? action.type : OTHER_TYPES, { count: 1 });
  }

  /** After a quiet stretch the first batch leaves at once. */
  private schedule(): void {
    this.isScheduled = true;
    const endBatch = () => {
      this.isScheduled = false;
      this.lastBatchMs = uptimeMs();
      this.room = MAX_DETAILED;
      quietly(() => this.flush());
    };
    setTimer(endBatch, Math.max(0, this.lastBatchMs + BATCH_MS - uptimeMs()));
  }

  private flush(): void {
    if (!this.reduced.length && !this.counted.size) return;
    const { reduced } = this;
    this.reduced = [];
    const report = reduced.map(describe);
    this.counted.forEach(({ counts, before, after }, store) => {
      const changed = quietly(() => changedKeys(before, after)) ?? [];
      counts.forEach(({ count }, type) => report.push({ type: type.slice(0, MAX_TYPE_CHARS), store, changed, count }));
    });
    this.counted.clear();
    this.context.report(ACTIONS_TOPIC, report);
  }
}
