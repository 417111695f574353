import type { StateApi } from '../../../shared/probe/stores.ts';
import { appGlobal, type ProbeContext } from '../context.ts';
import { describeThrown } from '../preview.ts';
import { changedKeys } from './action-log.ts';
import { watchActions } from './actions.ts';
import { select } from '../data.ts';
import { listGlobals } from './globals.ts';
import { readContents, writeKey } from './store-contents.ts';
import { findStores, type ReduxStore, type Store } from './stores.ts';

/** Looking for a store costs a walk of the tree, so it is done at commits 1, 2, 4 and so on, until there is one. */
const isPowerOfTwo = (count: number) => (count & (count - 1)) === 0;

export function createState(context: ProbeContext): StateApi {
  const watch = watchActions(context);
  /** As last listed, which is what an index refers to. */
  let listed: Store[] = [];

  function refresh(): Store[] {
    const stores = findStores(context);
    for (const store of stores) if (store.kind === 'redux') watch(store);
    return stores;
  }

  function storeAt(index: number): Store {
    const store = listed[index];
    if (!store) throw new Error('the store is gone');
    return store;
  }

  context.whenBooted(refresh);
  let commits = 0;
  const stop = context.react.commits.add(() => {
    if (isPowerOfTwo(++commits) && refresh()[0]?.kind === 'redux') stop();
  });

  return {
    listStores: () => (listed = refresh()).map(({ kind, name, foundIn }, index) => ({ index, kind, name, foundIn })),
    readStore: (index, path, maxChars) =>
      readContents(storeAt(index), path[0] ?? undefined).then(({ contents }) => select(contents, path, maxChars)),
    dispatchActions(index, batch) {
      const store = storeAt(index).instance as ReduxStore;
      const before = store.getState();
      let at = 0;
      try {
        for (; at < batch.length; at++) store.dispatch(batch[at] as object);
        return { changed: changedKeys(before, store.getState()) };
      } catch (error) {
        return {
          changed: changedKeys(before, store.getState()),
          thrown: { at, message: describeThrown(error).message },
        };
      }
    },
    writeStorage: (index, key, value) => writeKey(storeAt(index), key, value),
    listGlobals,
    readGlobal: (path, maxChars) => select(appGlobal, path, maxChars),
  };
}
