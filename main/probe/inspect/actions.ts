import { ACTIONS_TOPIC, type ActionsReport } from '../../../shared/probe/state.ts';
import type { ProbeContext } from '../context.ts';
import { isObject, toData } from './data.ts';
import type { ReduxStore, Store } from './stores.ts';

type Action = { type: string };

const MAX_CANDIDATES = 50;
const MAX_BATCH_DELAY_MS = 1000;
const PAYLOAD_LIMITS = { maxChars: 1500, maxDepth: 5 };
/** `cart/added` and `CART_ADDED`, as against data that merely has a `type`. */
const CONVENTIONAL_TYPE = /\/|^[A-Z@][A-Z\d_@.]+$/;

export function changedKeys(before: unknown, after: unknown): string[] {
  if (before === after) return [];
  if (!isObject(before) || !isObject(after)) return ['state'];
  return Object.keys({ ...before, ...after }).filter((key) => before[key] !== after[key]);
}

/**
 * Reports each Redux action. A store that exists takes no middleware, and replacing `dispatch` would miss thunks and
 * run again every effect that depends on it. But Redux walks each action's prototype chain just before it reduces it:
 * action, Object.prototype, action. Watching for that walk names the action and leaves the store untouched.
 */
export class ActionWatch {
  private readonly watched = new WeakSet();
  /** Middleware inspects an action again after it was reduced. */
  private readonly reported = new WeakSet();
  private candidates: { action: Action; time: number }[] = [];
  private isListening = false;

  constructor(private readonly context: ProbeContext) {}

  watch({ name, instance }: Store): void {
    const store = instance as ReduxStore;
    if (this.watched.has(store)) return;
    this.watched.add(store);
    this.listen();
    let state = store.getState();
    store.subscribe(() => {
      try {
        const before = state;
        state = store.getState();
        this.report(name, changedKeys(before, state));
      } catch {
        // Our fault must not become the dispatcher's.
      }
    });
  }

  private report(store: string, changed: string[]): void {
    const seen = this.candidates.splice(0);
    // Redux Toolkit may tell subscribers of several actions at once, a frame later.
    const fresh = seen.filter(
      ({ action, time }) =>
        !this.reported.has(action) && Date.now() - time < MAX_BATCH_DELAY_MS && CONVENTIONAL_TYPE.test(action.type),
    );
    const actions = (fresh.length ? fresh : seen.slice(-1)).map(({ action }) => action);
    for (const action of actions) this.reported.add(action);
    if (!actions.length && changed.length) actions.push({ type: '(unnamed action)' });
    const report: ActionsReport = actions.map((action, index) => {
      const { type, ...rest } = action;
      return {
        type: type.slice(0, 200),
        store,
        payload: Object.keys(rest).length ? toData(rest, PAYLOAD_LIMITS).data : undefined,
        changed: index === actions.length - 1 ? changed : [],
      };
    });
    if (report.length) this.context.report(ACTIONS_TOPIC, report);
  }

  private listen(): void {
    if (this.isListening) return;
    this.isListening = true;
    const original = Object.getPrototypeOf;
    let last: unknown;
    let beforeLast: unknown;
    const notice = (value: object) => {
      if (typeof Object.getOwnPropertyDescriptor(value, 'type')?.value !== 'string') return;
      const others = this.candidates.filter(({ action }) => action !== value).slice(-MAX_CANDIDATES);
      this.candidates = others.concat({ action: value as Action, time: Date.now() });
    };
    Object.getPrototypeOf = function getPrototypeOf(value: object): unknown {
      const prototype: unknown = original(value);
      if (last === Object.prototype && value === beforeLast) notice(value);
      beforeLast = last;
      last = value;
      return prototype;
    };
  }
}
