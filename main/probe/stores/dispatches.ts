import type { Hooks } from '../hooks.ts';
import type { Action, ActionLog } from './action-log.ts';
import type { ReduxStore } from './stores.ts';

interface Watched {
  name: string;
  store: ReduxStore;
  state: unknown;
  /** It has reduced an action without telling its subscribers yet, as Redux Toolkit's batching does. */
  owesNotice: boolean;
}

const UNNAMED: Action = { type: '(unnamed action)' };
/** A bundler may number a function's name. */
const IN_DISPATCH = /\bdispatch[$\d]* [([]/;

const isBatched = (action: Action) => Boolean((action as { meta?: { RTK_autoBatch?: unknown } }).meta?.RTK_autoBatch);

/**
 * Names the actions of stores that were made before the probe arrived. Such a store's reducer cannot be reached, its
 * subscribers are not told the action, and a new `dispatch` would miss thunks and run again every effect that depends on
 * it. But just before it reduces, Redux walks the action's prototype chain: action, Object.prototype, action. So the last
 * object with a `type` that was walked before the state changed, or before the subscribers were told, is the action.
 */
export class DispatchWatch {
  private watched: Watched[] = [];
  private candidate?: Action;
  /** Middleware may walk an action once more after it was reduced. */
  private lastRecorded?: Action;
  private isHooked = false;

  constructor(
    private readonly hooks: Hooks,
    private readonly log: ActionLog,
  ) {}

  watch(name: string, store: ReduxStore): void {
    if (!this.isHooked) this.hooks.set(Object, 'getPrototypeOf', 'value', () => this.hookWalks());
    this.isHooked = true;
    this.hooks.add(() => {
      const watched: Watched = { name, store, state: store.getState(), owesNotice: false };
      const unsubscribe = store.subscribe(this.onNotice.bind(this, watched));
      this.watched.push(watched);
      return () => {
        this.watched = this.watched.filter((other) => other !== watched);
        this.candidate = undefined;
        unsubscribe();
      };
    });
  }

  /** Apps call this function all the time, so it is a bare closure and no proxy, and does little unless it sees a walk. */
  private hookWalks(): (value: object) => unknown {
    const { getPrototypeOf: original, prototype: root } = Object;
    const onWalk = this.onWalk.bind(this);
    let last: unknown;
    let beforeRoot: unknown;
    return function getPrototypeOf(value) {
      if (value === root) beforeRoot = last;
      else if (last === root && value === beforeRoot) {
        try {
          // The state is walked on each dispatch too, and seldom has a `type`.
          if ('type' in value) onWalk(value);
        } catch {
          // `getState` throws inside a reducer, where nothing that is walked is an action. So may a proxy that is looked at.
        }
      }
      last = value;
      return original(value) as unknown;
    };
  }

  private onWalk(value: object): void {
    const { watched, candidate } = this;
    if (!watched.length || typeof Object.getOwnPropertyDescriptor(value, 'type')?.value !== 'string') return;
    for (let at = 0; at < watched.length; at++) {
      const one = watched[at] as Watched;
      const state = one.store.getState();
      if (candidate || state !== one.state) this.catchUp(one, state, value);
    }
    this.candidate = value as Action;
  }

  /** Logs the last candidate if it was reduced with no word to us: its notice is batched, or another subscriber dispatches. */
  private catchUp(watched: Watched, state: unknown, next: object): void {
    if (state === watched.state) {
      // A batched action that changes nothing leaves no trace but the next one.
      const isDone = this.candidate !== next && this.isUnloggedBatch();
      if (!isDone || this.watched.length > 1) return;
    }
    watched.owesNotice = true;
    this.record(watched, state);
  }

  private onNotice(watched: Watched): void {
    try {
      const state = watched.store.getState();
      const isLate = watched.owesNotice;
      watched.owesNotice = false;
      if (state !== watched.state) return this.record(watched, state);
      if (!this.candidate) return;
      // Before a late notice, middleware may have walked mere data. Taking a stack is slow, but this is rare.
      if (isLate && !this.isUnloggedBatch() && !IN_DISPATCH.test(new Error().stack ?? '')) this.candidate = undefined;
      else this.record(watched, state);
    } catch {
      // An enhancer's `getState` may throw, and that must not end the app's dispatch.
    }
  }

  private isUnloggedBatch(): boolean {
    return this.candidate !== undefined && this.candidate !== this.lastRecorded && isBatched(this.candidate);
  }

  private record(watched: Watched, state: unknown): void {
    this.log.add(watched.name, this.candidate ?? UNNAMED, watched.state, state);
    watched.state = state;
    this.lastRecorded = this.candidate;
    this.candidate = undefined;
  }
}
