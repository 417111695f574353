import type { StoreKind } from '../../../shared/probe/stores.ts';
import { appGlobal, type ProbeContext } from '../context.ts';
import { eachExport, isOwnModule } from '../modules.ts';
import { TAG } from '../react/fiber.ts';
import { isObject } from '../data.ts';

export interface Store {
  kind: StoreKind;
  name: string;
  foundIn: string;
  instance: unknown;
}

export interface ReduxStore {
  getState(): unknown;
  dispatch(action: object): unknown;
  subscribe(listener: () => void): () => void;
}

export interface AsyncStorage {
  getAllKeys(): Promise<string[]>;
  getItem(key: string): Promise<string | null>;
  setItem(key: string, value: string): Promise<void>;
  removeItem(key: string): Promise<void>;
}

export interface Mmkv {
  getAllKeys(): string[];
  getString(key: string): string | undefined;
  getNumber(key: string): number | undefined;
  getBoolean(key: string): boolean | undefined;
  set(key: string, value: string | number | boolean): void;
  /** `delete` up to version 3. */
  remove?(key: string): unknown;
  delete?(key: string): unknown;
}

/** The methods that give each kind away. The order is the order of the stores. */
const SIGNS: [StoreKind, string[]][] = [
  ['redux', ['getState', 'dispatch', 'subscribe', 'replaceReducer']],
  ['zustand', ['getState', 'setState', 'subscribe']],
  ['tanstack-query', ['getQueryCache', 'getMutationCache']],
  ['apollo', ['watchQuery', 'extract']],
  ['async-storage', ['getAllKeys', 'getItem', 'setItem', 'removeItem']],
  ['mmkv', ['getAllKeys', 'getString', 'getBoolean', 'set']],
];
const ASYNC_STORAGE = '@react-native-async-storage/async-storage';

export function storeKindOf(value: unknown): StoreKind | undefined {
  try {
    // A native module proxy has every method.
    if (!isObject(value) || typeof value.appglassHasNoSuchMethod === 'function') return undefined;
    return SIGNS.find(([, methods]) => methods.every((method) => typeof value[method] === 'function'))?.[0];
  } catch {
    // Something that throws when it is looked at is no store.
    return undefined;
  }
}

/** The value of a global, unless reading it would run React Native's lazy set-up for it. */
export const plainGlobal = (name: string): unknown => Object.getOwnPropertyDescriptor(appGlobal, name)?.value;

/** The stores that the app's files export, that its providers hold, or that it put in a global. */
export function findStores({ modules, react }: ProbeContext): Store[] {
  const stores: Store[] = [];
  const offer = (instance: unknown, name: string | undefined, foundIn: string) => {
    const kind = storeKindOf(instance);
    if (kind && !stores.some((store) => store.instance === instance))
      stores.push({ kind, name: name ?? kind, foundIn, instance });
  };
  modules.each((file, module) => {
    if (isOwnModule(file))
      eachExport(module, (value, name) =>
        offer(value, name === 'default' ? file.replace(/^.*\/|\.\w+$/g, '') : name, file),
      );
    else if (file.includes(`node_modules/${ASYNC_STORAGE}/`) && /\/index\.\w+$/.test(file))
      eachExport(module, (value) => offer(value, 'AsyncStorage', ASYNC_STORAGE));
  });
  const provided: unknown[] = [];
  for (const root of react.roots())
    react.find(root, ({ tag, memoizedProps }) => {
      const value = tag === TAG.contextProvider ? memoizedProps?.value : undefined;
      if (!isObject(value)) return false;
      for (const held of [
        value,
        ...['store', 'client'].map((key): unknown => Object.getOwnPropertyDescriptor(value, key)?.value),
      ]) {
        offer(held, undefined, 'a provider');
        if (storeKindOf(held) === 'redux') provided.push(held);
      }
      return false;
    });
  for (const name of Object.keys(appGlobal)) offer(plainGlobal(name), name, 'a global');
  const registered = plainGlobal('__EXECBRO__') as { stores?: Record<string, unknown> } | undefined;
  for (const name of Object.keys(registered?.stores ?? {})) offer(registered?.stores?.[name], name, 'a global');
  // The store that the components use is the one that a caller means by default.
  const used = stores.filter(({ instance }) => provided.includes(instance));
  return used.concat(...SIGNS.map(([kind]) => stores.filter((store) => store.kind === kind && !used.includes(store))));
}
