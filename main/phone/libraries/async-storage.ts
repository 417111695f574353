import type { Store } from '../storage.ts';
import type { Library } from './library.ts';

type Pairs = [string, string][];
type Callback = (error: unknown, result?: unknown) => void;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const merge = (old: unknown, next: unknown): unknown =>
  isRecord(old) && isRecord(next)
    ? { ...old, ...Object.fromEntries(Object.entries(next).map(([key, value]) => [key, merge(old[key], value)])) }
    : next;

/** @react-native-async-storage/async-storage 2. */
export const asyncStorage: Library = {
  package: '@react-native-async-storage/async-storage',
  versions: '1 || 2',
  modules({ js, storage }) {
    let opened: Store | undefined;
    const reading =
      <Input>(work: (store: Store, input: Input) => unknown) =>
      (...args: [Input, Callback] | [Callback]) => {
        const callback = args.at(-1) as Callback;
        try {
          const result = work((opened ??= storage.store('async-storage')), args[0] as Input);
          js.post(() => callback(null, js.copy(result)));
        } catch (error) {
          js.post(() => callback(js.copy({ message: (error as Error).message })));
        }
      };
    const writing = <Input>(work: (store: Store, input: Input) => void) =>
      reading<Input>((store, input) => {
        work(store, input);
        store.save();
      });
    return {
      RNCAsyncStorage: {
        multiGet: reading<string[]>((store, keys) => keys.map((key) => [key, store.get(key) ?? null])),
        getAllKeys: reading((store) => [...store.keys()]),
        multiSet: writing<Pairs>((store, pairs) => pairs.forEach(([key, value]) => store.set(key, value))),
        multiMerge: writing<Pairs>((store, pairs) =>
          pairs.forEach(([key, value]) =>
            store.set(key, JSON.stringify(merge(JSON.parse(store.get(key) ?? 'null'), JSON.parse(value)))),
          ),
        ),
        multiRemove: writing<string[]>((store, keys) => keys.forEach((key) => store.delete(key))),
        clear: writing((store) => store.clear()),
      },
    };
  },
};
