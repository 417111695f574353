import type { Run } from '../run/run.ts';
import type { Library } from './library.ts';

/** The base of Nitro's native objects. */
export class HybridObject {
  /** How react-native-worklets tells a native object, which it passes on as it is. On the prototype, it would be copied. */
  readonly REANIMATED_MAGIC_KEY = true;

  constructor(readonly name: string) {}

  equals(other: unknown): boolean {
    return other === this;
  }

  toString(): string {
    return `[HybridObject ${this.name}]`;
  }

  dispose(): void {}
}

/** A hybrid object with these members. Getters stay getters. */
export const hybrid = <T extends object>(name: string, members: T): HybridObject & T =>
  Object.defineProperties(new HybridObject(name), Object.getOwnPropertyDescriptors(members)) as HybridObject & T;

function createProxy({ js, hybridObjects, missing }: Run, version?: string): object {
  const isHybrid = (value: unknown) => value instanceof HybridObject;
  return hybrid('NitroModulesProxy', {
    version,
    buildType: 'debug',
    createHybridObject(name: string) {
      const create = hybridObjects.get(name);
      if (create) return create();
      missing.note(name);
      throw new js.global.Error(`The hybrid object ${name} needs native code, which the virtual phone lacks.`);
    },
    hasHybridObject: (name: string) => hybridObjects.has(name),
    getAllHybridObjectNames: () => js.copy([...hybridObjects.keys()]),
    isHybridObject: isHybrid,
    hasNativeState: isHybrid,
    box: (object: object) => ({ unbox: () => object, REANIMATED_MAGIC_KEY: true }),
    updateMemorySize: (object: object) => object,
    createNativeArrayBuffer: (size: number) => new js.global.Uint8Array(size).buffer,
  });
}

/** Nitro's registry. A library that is built on it puts its objects in `run.hybridObjects`. */
export const nitro: Library = {
  package: 'react-native-nitro-modules',
  versions: '*',
  modules: (run, { version }) => ({
    NitroModules: {
      install: () =>
        void Object.assign(run.js.global, {
          NitroModulesProxy: createProxy(run, version),
          // The library takes these two as the sign that its runtime is alive.
          __nitroJsiCache: run.js.copy({}),
          __nitroDispatcher: run.js.copy({}),
        }),
    },
  }),
};
