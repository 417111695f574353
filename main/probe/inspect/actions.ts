import { ACTIONS_TOPIC, type ActionsReport } from '../../../shared/probe/state.ts';
import type { ProbeContext } from '../context.ts';
import { quietly } from '../quietly.ts';
import { isObject, toData } from './data.ts';
import { watchDispatches, type Action } from './dispatches.ts';
import type { ReduxStore, Store } from './stores.ts';

const MAX_PENDING = 200;
/** Redux Toolkit may tell subscribers of several actions at once, a frame later. */
const MAX_BATCH_DELAY_MS = 1000;
const MAX_TYPE_CHARS = 200;
const PAYLOAD_LIMITS = { maxChars: 1500, maxDepth: 5 };

export function changedKeys(before: unknown, after: unknown): string[] {
  if (before === after) return [];
  if (!isObject(before) || !isObject(after)) return ['state'];
  return Object.keys({ ...before, ...after }).filter((key) => before[key] !== after[key]);
}

/** Reports each Redux action when its store tells subscribers of it. */
export class ActionWatch {
  private readonly watched = new WeakSet();
  private pending?: { action: Action; time: number }[];

  constructor(private readonly context: ProbeContext) {}

  watch({ name, instance }: Store): void {
    const store = instance as ReduxStore;
    if (this.watched.has(store)) return;
    this.watched.add(store);
    if (!this.pending) {
      const pending: { action: Action; time: number }[] = (this.pending = []);
      watchDispatches((action) => pending.push({ action, time: Date.now() }) > MAX_PENDING && pending.shift());
    }
    let state = store.getState();
    store.subscribe(() =>
      quietly(() => {
        const before = state;
        state = store.getState();
        this.report(name, changedKeys(before, state));
      }),
    );
  }

  private report(store: string, changed: string[]): void {
    const seen = this.pending?.splice(0) ?? [];
    // An older one threw, or went to a store that we do not know.
    const actions = seen
      .filter(({ time }) => (seen[seen.length - 1]?.time ?? 0) - time < MAX_BATCH_DELAY_MS)
      .map(({ action }) => action);
    if (!actions.length && changed.length) actions.push({ type: '(unnamed action)' });
    const report: ActionsReport = actions.map(({ type, ...rest }, index) => ({
      type: type.slice(0, MAX_TYPE_CHARS),
      store,
      payload: Object.keys(rest).length ? toData(rest, PAYLOAD_LIMITS).data : undefined,
      changed: index === actions.length - 1 ? changed : [],
    }));
    if (report.length) this.context.report(ACTIONS_TOPIC, report);
  }
}
