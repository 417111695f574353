import { types } from 'node:util';
import { noop } from '../modules/host.ts';
import type { Run } from '../run/run.ts';
import type { Store } from '../storage.ts';
import type { Library } from './library.ts';
import { hybrid } from './nitro.ts';

interface Configuration {
  id: string;
  path?: string;
  encryptionKey?: string;
  readOnly?: boolean;
}

/** What all the instances with one id and path share. */
interface Shared {
  store: Store;
  listeners: Set<(key: string) => void>;
}

const DOUBLE_BYTES = 8;

/** MMKV keeps protobuf's bytes and no types, so a value that is read as another type is misread, as on a device. */
function encode(value: unknown): Buffer | undefined {
  if (typeof value === 'boolean') return Buffer.of(Number(value));
  if (typeof value === 'number') return Buffer.from(Float64Array.of(value).buffer);
  if (typeof value !== 'string' && !types.isArrayBuffer(value)) return undefined;
  const content = typeof value === 'string' ? Buffer.from(value) : Buffer.from(value);
  const varint = (n: number): number[] => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >>> 7)]);
  return Buffer.concat([Buffer.from(varint(content.length)), content]);
}

function contentOf(bytes: Buffer): Buffer | undefined {
  const start = bytes.findIndex((byte) => byte < 128) + 1;
  const length = bytes.subarray(0, start).reduce((sum, byte, at) => sum + (byte & 127) * 128 ** at, 0);
  return start && start + length <= bytes.length ? bytes.subarray(start, start + length) : undefined;
}

function createInstance({ js }: Run, { store, listeners }: Shared, config: Configuration) {
  const refuse = (message: string) => new js.global.Error(message);
  const reading =
    <T>(decode: (bytes: Buffer) => T) =>
    (key: string) => {
      const stored = store.get(key);
      return stored === undefined ? undefined : decode(Buffer.from(stored, 'base64'));
    };
  const changed = (keys: string[]) => {
    store.save();
    for (const key of keys) for (const listener of listeners) js.post(() => listener(key));
  };
  const remove = (key: string) => {
    const wasThere = !config.readOnly && store.delete(key);
    if (wasThere) changed([key]);
    return wasThere;
  };
  const byteSize = () =>
    [...store].reduce((sum, [key, value]) => sum + Buffer.byteLength(key) + Buffer.byteLength(value, 'base64'), 0);
  let isEncrypted = Boolean(config.encryptionKey);
  const recrypt = (key?: string) => void (isEncrypted = Boolean(key));

  return hybrid('MMKV', {
    id: config.id,
    isReadOnly: Boolean(config.readOnly),
    get isEncrypted() {
      return isEncrypted;
    },
    get length() {
      return store.size;
    },
    get size() {
      return byteSize();
    },
    get byteSize() {
      return byteSize();
    },
    set(key: string, value: unknown) {
      const bytes = encode(value);
      if (typeof key !== 'string' || !key) throw refuse('MMKV.set: the key must be a string that is not empty.');
      if (!bytes) throw refuse(`MMKV.set: the value of "${key}" is not a boolean, number, string or ArrayBuffer.`);
      if (config.readOnly) throw refuse(`MMKV.set: cannot set "${key}", because this instance is read-only.`);
      store.set(key, bytes.toString('base64'));
      changed([key]);
    },
    getBoolean: reading((bytes) => bytes[0] !== 0),
    getNumber: reading((bytes) => (bytes.length < DOUBLE_BYTES ? undefined : bytes.readDoubleLE())),
    getString: reading((bytes) => contentOf(bytes)?.toString()),
    getBuffer: reading((bytes) => {
      const content = contentOf(bytes);
      return content && new js.global.Uint8Array(content).buffer;
    }),
    contains: (key: string) => store.has(key),
    getAllKeys: () => js.copy([...store.keys()]),
    remove,
    // Its name in version 3.
    delete: remove,
    clearAll() {
      if (config.readOnly) return;
      const keys = [...store.keys()];
      store.clear();
      changed(keys);
    },
    recrypt,
    encrypt: recrypt,
    decrypt: () => recrypt(),
    trim: noop,
    checkContentChanged: noop,
    addOnValueChangedListener(listener: (key: string) => void) {
      listeners.add(listener);
      return { remove: () => void listeners.delete(listener) };
    },
  });
}

function createFactory(run: Run) {
  const opened = new Map<string, Shared>();
  const stores = new WeakMap<object, Store>();
  const shared = ({ id, path = '' }: Configuration): Shared => {
    const name = `mmkv-${encodeURIComponent(path ? `${path}/${id}` : id).replaceAll('*', '%2A')}`;
    const found = opened.get(name) ?? { store: run.storage.store(name), listeners: new Set() };
    opened.set(name, found);
    return found;
  };
  return {
    createMMKV(config: Configuration) {
      if (!config.id) throw new run.js.global.Error('An MMKV instance needs an id that is not empty.');
      const { store } = shared(config);
      if (!store.exists && !config.readOnly) store.save();
      const instance = createInstance(run, shared(config), config);
      stores.set(instance, store);
      return Object.assign(instance, {
        importAllFrom(other: object) {
          const entries = config.readOnly ? [] : [...(stores.get(other) ?? [])];
          for (const entry of entries) store.set(...entry);
          store.save();
          return entries.length;
        },
      });
    },
    existsMMKV: (id: string) => shared({ id }).store.exists,
    deleteMMKV: (id: string) => shared({ id }).store.destroy(),
  };
}

const platformContext = ({ storage }: Run) => ({
  getBaseDirectory: () => `${storage.appFolder}/files/mmkv`,
  getAppGroupDirectory: noop,
});

/** Values outlast the process. They are not encrypted. */
export const mmkv3: Library = {
  package: 'react-native-mmkv',
  versions: '3',
  modules: (run) => ({
    MmkvCxx: { ...createFactory(run), initialize: () => true },
    MmkvPlatformContext: platformContext(run),
  }),
};

export const mmkv4: Library = {
  package: 'react-native-mmkv',
  versions: '4',
  modules(run) {
    const factory = { ...createFactory(run), initializeMMKV: noop, defaultMMKVInstanceId: 'mmkv.default' };
    run.hybridObjects
      .set('MMKVFactory', () => hybrid('MMKVFactory', factory))
      .set('MMKVPlatformContext', () => hybrid('MMKVPlatformContext', platformContext(run)));
    return {};
  },
};
