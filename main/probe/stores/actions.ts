import type { ProbeContext } from '../context.ts';
import { ActionLog } from './action-log.ts';
import { DispatchWatch } from './dispatches.ts';
import { ReducerTaps } from './reducer-taps.ts';
import type { ReduxStore, Store } from './stores.ts';

/** Returns the function that has a Redux store's actions reported from now on. */
export function watchActions(context: ProbeContext): (store: Store) => void {
  const watched = new WeakSet();
  const log = new ActionLog(context);
  const taps = new ReducerTaps(context);
  const dispatches = new DispatchWatch(context.hooks, log);
  context.whileBooting(() => taps.hookModules());

  return ({ name, instance }) => {
    const store = instance as ReduxStore;
    if (watched.has(store)) return;
    watched.add(store);
    const tap = taps.of(store);
    if (!tap) return dispatches.watch(name, store);
    context.hooks.add(() => {
      tap.see = (action, before, after) => log.add(name, action, before, after);
      return () => (tap.see = undefined);
    });
  };
}
