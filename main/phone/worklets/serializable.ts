import { types } from 'node:util';

/** The global of a runtime that worklets can run in, with the unpackers that the library installs there. */
export type Realm = Pick<
  typeof globalThis,
  'Array' | 'Object' | 'Set' | 'Map' | 'RegExp' | 'Error' | 'Uint8Array' | 'JSON'
> &
  Record<`__${string}Unpacker`, ((...args: unknown[]) => unknown) | undefined> &
  Record<string, unknown>;

/** Rebuilds a value in a runtime. */
type Recipe = (realm: Realm) => unknown;
type Fields = Record<string, object>;
export type Worklet = (...args: unknown[]) => unknown;

/** Builds once for each runtime, so that the value keeps its identity there. */
export function retained(recipe: Recipe): Recipe {
  const built = new WeakMap<Realm, unknown>();
  return (realm) => (built.has(realm) ? built : built.set(realm, recipe(realm))).get(realm);
}

/** Values in transit between JS runtimes. A ref is an opaque object that stands for a recipe. */
export class Transit {
  readonly #recipes = new WeakMap<object, Recipe>();

  attach = <T>(object: T, recipe: Recipe): T => {
    if (object) this.#recipes.set(object, recipe);
    return object;
  };

  ref = (recipe: Recipe): object => this.attach({ __serializableRef: true }, recipe);

  unpack = <T = Worklet>(value: object | undefined, realm: Realm): T =>
    (value && this.#recipes.get(value)?.(realm)) as T;

  /** The `createSerializable*` functions of the runtime whose global is `origin`. */
  serializers(prefix: string, origin: Realm): Record<string, unknown> {
    const { olderRemote, ...named } = this.#kinds(origin);
    const kinds = Object.entries({ ...named, Function: olderRemote, '': this.cloner(origin) });
    return Object.fromEntries(kinds.map(([kind, create]) => [prefix + kind, create]));
  }

  /** The one function for every kind of value, which is all that Reanimated 3 has. Members are serialized already. */
  cloner(origin: Realm): (value: unknown, retain?: unknown) => object {
    const kinds = this.#kinds(origin);
    return (value, retain) => {
      if (typeof value === 'symbol') return kinds.String(value.toString());
      if (Object(value) !== value) return kinds.HostObject(value);
      const fields = value as Fields;
      if (this.#recipes.has(fields)) return kinds.Synchronizable(fields);
      if ('REANIMATED_MAGIC_KEY' in fields) return kinds.HostObject(value);
      if (typeof value === 'function') return kinds.olderRemote(value as Worklet);
      if (Array.isArray(value)) return kinds.Array(value as object[], retain === true);
      if (types.isArrayBuffer(value)) return kinds.ArrayBuffer(value);
      // The UI runtime passes the object's source in place of `retain`.
      if (this.#recipes.has(retain as object)) return kinds.Synchronizable(retain as object);
      return fields.__workletHash || fields.__init ? kinds.Worklet(fields) : kinds.Object(fields, retain === true);
    };
  }

  #kinds(origin: Realm) {
    const { ref, unpack, attach } = this;
    const same = (value: unknown) => ref(() => value);
    const alias = (value: object) => ref((realm) => unpack(value, realm));
    const kept = (retain: boolean | undefined, recipe: Recipe) => ref(retain ? retained(recipe) : recipe);
    const list = (items: (object | undefined)[], realm: Realm) =>
      realm.Array.from(items, (item) => unpack<unknown>(item, realm));
    const record = (fields: Fields, realm: Realm) =>
      realm.Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, unpack<unknown>(field, realm)]));
    const object = (fields: Fields, retain?: boolean) => kept(retain, (realm) => record(fields, realm));
    const worklet = (fields: Fields) => kept(true, (realm) => realm.__valueUnpacker?.(record(fields, realm)));
    const buffer = (source: ArrayBuffer) => {
      const bytes = new Uint8Array(source).slice();
      return (realm: Realm) => new realm.Uint8Array(bytes).buffer;
    };
    /** A function of the phone's own can be called from any runtime, as a native one can. */
    const remote = (original: Worklet, standIn: (realm: Realm, recipe: Recipe) => unknown) => {
      if (original instanceof Function) return same(original);
      const recipe: Recipe = retained((realm) =>
        realm === origin ? original : attach(standIn(realm, recipe), recipe),
      );
      return ref(recipe);
    };
    return {
      String: same,
      Number: same,
      Boolean: same,
      BigInt: same,
      HostObject: same,
      Undefined: () => same(undefined),
      Null: () => same(null),
      Object: object,
      TurboModuleLike: (fields: Fields, prototype: object) =>
        ref((realm) => Object.setPrototypeOf(record(fields, realm), prototype)),
      Array: (items: object[], retain?: boolean) => kept(retain, (realm) => list(items, realm)),
      Set: (items: object[]) => ref((realm) => new realm.Set(list(items, realm))),
      Map: (keys: object[], values: object[]) =>
        ref(
          (realm) => new realm.Map(keys.map((key, index) => list([key, values[index]], realm) as [unknown, unknown])),
        ),
      RegExp: (source: string, flags: string) => ref((realm) => new realm.RegExp(source, flags)),
      Error: (name: string, message: string, stack: string) =>
        ref((realm) => Object.assign(new realm.Error(message), { name, stack })),
      ArrayBuffer: (source: ArrayBuffer) => ref(buffer(source)),
      ArrayBufferView(type: string, source: ArrayBuffer, offset: number, length: number) {
        const copy = buffer(source);
        return ref((realm) => new (realm[type] as Uint8ArrayConstructor)(copy(realm), offset, length));
      },
      Worklet: worklet,
      Initializer: worklet,
      Synchronizable: alias,
      NonWorkletFunction: (original: Worklet, name: string) =>
        remote(original, (realm) => realm.__remoteFunctionUnpacker?.(name)),
      // The same, before worklets 0.9.
      olderRemote: (original: Worklet) =>
        remote(original, (realm, recipe) => realm.__valueUnpacker?.(ref(recipe), 'RemoteFunction', original.name)),
      // What the UI runtime calls for any object; `source` is the object before its fields were serialized.
      LEGACY: (fields: Fields, source: object) =>
        this.#recipes.has(source) ? alias(source) : fields.__workletHash ? worklet(fields) : object(fields),
    };
  }
}
