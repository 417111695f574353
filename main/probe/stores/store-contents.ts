import type { StoreKind } from '../../../shared/probe/stores.ts';
import { fromJson, RealDate } from '../builtins.ts';
import type { AsyncStorage, Mmkv, ReduxStore, Store } from './stores.ts';

interface Query {
  queryKey: unknown;
  state: { status: string; fetchStatus: string; data: unknown; error: unknown; dataUpdatedAt: number };
}

const MAX_STORAGE_KEYS = 2000;

/** Apps keep JSON in storage, and a path should reach into it. */
function unpack(stored: unknown): unknown {
  try {
    return typeof stored === 'string' && /^[[{]/.test(stored) ? fromJson(stored) : stored;
  } catch {
    // Text that only starts like JSON.
    return stored;
  }
}

/** With a key that exists, reads that key alone. */
function readKeys(all: string[], wanted: string | undefined, read: (key: string) => unknown): Promise<object> {
  const keys = wanted !== undefined && all.includes(wanted) ? [wanted] : all.slice(0, MAX_STORAGE_KEYS);
  return Promise.all(keys.map(read)).then((values) => {
    const contents = Object.create(null) as Record<string, unknown>;
    keys.forEach((key, index) => (contents[key] = unpack(values[index])));
    if (keys.length === MAX_STORAGE_KEYS && all.length > keys.length)
      contents['…'] = `${all.length - keys.length} more keys`;
    return contents;
  });
}

/** MMKV keeps no types: a number or a boolean reads as an empty or unprintable string. */
function readMmkv(storage: Mmkv, key: string): unknown {
  const text = storage.getString(key);
  return text ? text : (storage.getNumber(key) ?? storage.getBoolean(key) ?? text);
}

const READERS: Record<StoreKind, (instance: never, firstKey?: string) => unknown> = {
  redux: (store: ReduxStore) => store.getState(),
  zustand: (store: ReduxStore) => store.getState(),
  'tanstack-query': (client: { getQueryCache(): { getAll(): Query[] } }) =>
    client
      .getQueryCache()
      .getAll()
      .map(({ queryKey, state: { status, fetchStatus, data, error, dataUpdatedAt } }) => ({
        queryKey,
        status,
        fetchStatus,
        data,
        error: error ?? undefined,
        updatedAt: dataUpdatedAt ? new RealDate(dataUpdatedAt) : undefined,
      })),
  apollo: (client: { extract(): unknown }) => client.extract(),
  'async-storage': (storage: AsyncStorage, firstKey) =>
    storage.getAllKeys().then((keys) => readKeys(keys, firstKey, (key) => storage.getItem(key))),
  mmkv: (storage: Mmkv, firstKey) => readKeys(storage.getAllKeys(), firstKey, (key) => readMmkv(storage, key)),
};

/** The wrapper keeps a state that has a `then` key from being taken for a promise. */
export function readContents({ kind, instance }: Store, firstKey?: string): Promise<{ contents: unknown }> {
  const contents = READERS[kind](instance as never, firstKey);
  return kind === 'async-storage' || kind === 'mmkv'
    ? (contents as Promise<unknown>).then((loaded) => ({ contents: loaded }))
    : Promise.resolve({ contents });
}

export function writeKey(
  { kind, instance }: Store,
  key: string,
  value: string | number | boolean | null,
): Promise<boolean> {
  if (kind === 'async-storage') {
    const storage = instance as AsyncStorage;
    const text = value === null ? null : String(value);
    return (text === null ? storage.removeItem(key) : storage.setItem(key, text))
      .then(() => storage.getItem(key))
      .then((read) => read === text);
  }
  const storage = instance as Mmkv;
  if (value === null) {
    if (storage.remove) storage.remove(key);
    else storage.delete?.(key);
    return Promise.resolve(!storage.getAllKeys().includes(key));
  }
  storage.set(key, value);
  const read =
    typeof value === 'string'
      ? storage.getString(key)
      : typeof value === 'number'
        ? storage.getNumber(key)
        : storage.getBoolean(key);
  return Promise.resolve(read === value);
}
