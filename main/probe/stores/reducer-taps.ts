import type { ProbeContext } from '../context.ts';
import type { MetroModule } from '../modules.ts';
import { quietly } from '../quietly.ts';
import type { Action } from './action-log.ts';
import type { ReduxStore } from './stores.ts';

type Reducer = (state: unknown, action: Action) => unknown;
type BaseStore = ReduxStore & { replaceReducer(reducer: Reducer): void };
type CreateStore = (...args: unknown[]) => BaseStore;
type Enhancer = (create: CreateStore) => CreateStore;

/** Where a store's root reducer tells of its work. */
export interface ReducerTap {
  see?: (action: Action, before: unknown, after: unknown) => void;
}

const REDUX_MODULE = /(^|\/)node_modules\/redux\/(dist|lib|es)\/(cjs\/)?redux[\w.-]*\.[cm]?js$/;
const CREATORS = ['createStore', 'legacy_createStore'];

function tapped(reducer: unknown, tap: ReducerTap): unknown {
  if (typeof reducer !== 'function') return reducer;
  return (before: unknown, action: Action) => {
    const after = (reducer as Reducer)(before, action);
    // Before version 5, Redux takes any value as a type.
    tap.see?.(typeof action.type === 'string' ? action : { type: String(action.type) }, before, after);
    return after;
  };
}

/**
 * Names the actions of stores that are made after the probe has arrived. It wraps the reducer where Redux itself takes
 * it, below every enhancer and middleware, so `dispatch` is untouched and a thunk's actions are seen like any other.
 */
export class ReducerTaps {
  /** By `getState`, which enhancers pass on as it is unless they change what the reducer sees. */
  private readonly taps = new WeakMap<object, ReducerTap>();
  private readonly met = new WeakSet<MetroModule>();

  constructor(private readonly context: ProbeContext) {}

  of(store: ReduxStore): ReducerTap | undefined {
    return this.taps.get(store.getState);
  }

  /** Hooks each copy of Redux in the bundle that has not run yet. */
  hookModules(): void {
    const { modules, hooks } = this.context;
    modules.each((name, module) => {
      if (module.isInitialized || !REDUX_MODULE.test(name) || this.met.has(module)) return;
      this.met.add(module);
      hooks.wrap(module, 'factory', (factory) => (...args) => {
        factory(...args);
        quietly(() => this.hookExports(module.publicModule));
      });
    });
  }

  /** Exports cannot be redefined, so the module gets a copy of them in which ours can. */
  private hookExports(module: MetroModule['publicModule']): void {
    const real = module.exports as Record<string, CreateStore>;
    const descriptors: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(real);
    for (const name of CREATORS) {
      const create = real[name];
      if (!create) continue;
      const standIn = this.context.hooks.divert(create, (...args: unknown[]) => this.enhance(create, args));
      descriptors[name] = { ...descriptors[name], get: () => (this.context.hooks.areIn ? standIn : create) };
      delete descriptors[name].value;
      delete descriptors[name].writable;
    }
    module.exports = Object.defineProperties({}, descriptors);
  }

  /** An enhancer is handed Redux's inner `createStore`, and that is the call to tap. */
  private enhance(create: CreateStore, args: unknown[]): BaseStore {
    const at = args.findIndex((arg, index) => index > 0 && typeof arg === 'function');
    if (at < 0) return this.createTapped(create, args);
    const enhancer: Enhancer = (inner) => (args[at] as Enhancer)((...given) => this.enhance(inner, given));
    return create(...args.map((arg, index) => (index === at ? enhancer : arg)));
  }

  private createTapped(create: CreateStore, [reducer, ...rest]: unknown[]): BaseStore {
    const tap: ReducerTap = {};
    const store = create(tapped(reducer, tap), ...rest);
    const { replaceReducer: replace } = store;
    store.replaceReducer = function replaceReducer(next) {
      replace(tapped(next, tap) as Reducer);
    };
    this.taps.set(store.getState, tap);
    return store;
  }
}
