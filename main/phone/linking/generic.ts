import { HybridObject } from '../libraries/nitro.ts';
import { noop, type NativeModule } from '../modules/host.ts';
import type { Run } from '../run/run.ts';
import type { ExpoModuleSpec, MethodSpec, NativePackage, ObjectSpec } from './manifest.ts';

type Class = (new () => object) & { prototype: object };

/** React Native calls these around every subscription. */
const BOOKKEEPING = /^(addListener|removeListeners)$/;

/**
 * Serves whatever one package declares and no code of the phone's answers. A call that returns nothing is accepted and
 * recorded, and one that must return a value fails by name. No data is made up.
 */
export class Generic {
  constructor(
    private readonly run: Run,
    private readonly declared: NativePackage,
    /** Why the phone lacks the package's code, and what to do about it. */
    private readonly advice: (name: string) => string,
    /** The phone has most of the package, so a gap is named by its method and not by its module. */
    private readonly isServed: boolean,
  ) {}

  /** Completes a written module, or makes one. */
  module(name: string, spec: ObjectSpec, written?: NativeModule): NativeModule {
    const module = written ?? {};
    module.getConstants ??= () => this.run.js.copy(spec.constants);
    return this.#complete(module, name, spec, Boolean(written));
  }

  expoModule(name: string, spec: ExpoModuleSpec, written?: NativeModule): NativeModule {
    const module = this.#complete(written ?? {}, name, spec, Boolean(written));
    for (const [className, members] of Object.entries(spec.classes)) {
      const isWritten = className in module;
      const type = (module[className] ??= this.#class(className)) as Class;
      this.#complete(type.prototype, className, members, isWritten);
      this.#complete(type, className, { methods: members.statics }, isWritten);
    }
    const viewPrototype = this.#complete({}, name, { methods: spec.viewMethods }, Boolean(written));
    // Expo asks by the name of each view.
    module.ViewPrototypes ??= new Proxy({}, { get: () => viewPrototype });
    return module;
  }

  hybridObject(type: string, written?: object): object {
    return this.#complete(
      written ?? new HybridObject(type),
      type,
      this.declared.hybridTypes[type] ?? {},
      Boolean(written),
    );
  }

  #class(name: string): Class {
    return Object.defineProperty(class extends this.run.expoClasses.SharedRef {}, 'name', { value: name });
  }

  #complete<T extends object>(target: T, owner: string, spec: Partial<ObjectSpec>, isWritten: boolean): T {
    const { methods = {}, constants = {}, properties = [] } = spec;
    const add = (name: string, descriptor: PropertyDescriptor) =>
      name in target || Object.defineProperty(target, name, { enumerable: true, configurable: true, ...descriptor });
    const lack = (name: string) => (isWritten && this.isServed ? `${owner}.${name}` : owner);
    for (const [name, value] of Object.entries(constants)) add(name, { value, writable: true });
    for (const [name, method] of Object.entries(methods))
      add(name, { value: this.#method(owner, name, method, lack(name)), writable: true });
    // A property has what the app last gave it, and until then no value.
    for (const name of properties) {
      const values = new WeakMap<object, unknown>();
      const record = () => this.run.missing.record(`${owner}.${name} = …`, lack(name));
      add(name, {
        get(this: object) {
          return values.get(this);
        },
        set(this: object, value: unknown) {
          values.set(this, value);
          record();
        },
      });
    }
    return target;
  }

  #method(owner: string, name: string, { gives, isAsync }: MethodSpec, lack: string): () => unknown {
    const { js, missing } = this.run;
    if (gives === 'event') return () => ({ remove: noop });
    if (BOOKKEEPING.test(name) && gives === 'nothing') return noop;
    const call = () => {
      if (gives !== 'value') {
        missing.record(`${owner}.${name}()`, lack);
        return gives === 'nothing' ? undefined : this.hybridObject(gives.hybridType);
      }
      missing.note(lack);
      const message = `${owner}.${name} needs native code, which the virtual phone lacks. ${this.advice(owner)}`;
      // A module's rejection can carry this, and Firebase's JS counts on it.
      throw Object.assign(new js.global.Error(message), { userInfo: js.copy({}) });
    };
    // Made at once, so that the stack of a failure has the app's own call in it.
    return isAsync ? () => new js.global.Promise((resolve) => resolve(call())) : call;
  }
}
