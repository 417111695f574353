import { quietly } from './quietly.ts';

/** Changes the app, and returns the function that undoes the change. */
type Install = () => (() => void) | undefined;
type Method = (...args: never[]) => unknown;

interface Hook {
  install: Install;
  undo?: () => void;
}

/** The object on the prototype chain of `value` that has `name` as its own property. */
export function holderOf(value: object, name: PropertyKey): object | undefined {
  let link = value as object | null;
  while (link && !Object.prototype.hasOwnProperty.call(link, name)) link = Object.getPrototypeOf(link) as object | null;
  return link ?? undefined;
}

/**
 * A function that is `original` in all but what `traps` do: it has the same name, length, source and properties, also
 * those that are set later, and it is a constructor only if the original is.
 */
export function disguise<Original extends object>(original: Original, traps: ProxyHandler<Original>): Original {
  const { toString } = Function.prototype;
  const showSource = () => toString.call(original);
  // Without a prototype, so that nothing that the app adds to Object.prototype can become a trap.
  const handler = Object.assign(Object.create(null) as ProxyHandler<Original>, traps);
  handler.get = (target, key, receiver) => {
    const value: unknown = Reflect.get(target, key, receiver);
    return key === 'toString' && value === toString && receiver === proxy ? showSource : value;
  };
  const proxy = new Proxy(original, handler);
  return proxy;
}

/** Gives a property a new value or getter and keeps its attributes. The function returned undoes that, and says whether it could. */
export function swap(owner: object, name: PropertyKey, part: 'value' | 'get', replacement: unknown): () => boolean {
  const before = Object.getOwnPropertyDescriptor(owner, name);
  const { enumerable = false } = before ?? {};
  const attributes = before && part in before ? before : { configurable: true, writable: true, enumerable };
  Object.defineProperty(owner, name, { ...attributes, [part]: replacement });
  return () => {
    const current = Object.getOwnPropertyDescriptor(owner, name);
    if (!current || current[part] !== replacement) return false;
    if (!before) return Reflect.deleteProperty(owner, name);
    return Reflect.defineProperty(
      owner,
      name,
      part in before ? { ...current, [part]: before[part] as unknown } : before,
    );
  };
}

/** Everything that the probe changes in the app. The changes come out when the engine leaves, and go back when it returns. */
export class Hooks {
  areIn = true;
  private all: Hook[] = [];

  /** Runs `install` now if the hooks are in, and each time that they go back in. Returns the function that removes it for good. */
  add(install: Install): () => void {
    const hook: Hook = { install };
    this.all.push(hook);
    if (this.areIn) hook.undo = quietly(install);
    return () => {
      this.all = this.all.filter((other) => other !== hook);
      this.undo(hook);
    };
  }

  /** Runs `task` each time that the hooks come out: what they would have seen from then on is unknown. */
  whenTakenOut(task: () => void): void {
    this.add(() => task);
  }

  /** Replaces a method with what `replace` makes of it. A replacement that the app has built on stays, and only passes calls on. */
  wrap<Name extends PropertyKey, Owner extends Partial<Record<Name, Method>>>(
    owner: Owner,
    name: Name,
    replace: (original: NonNullable<Owner[Name]>) => NonNullable<Owner[Name]>,
  ): void {
    this.set(owner, name, 'value', () => {
      const original = owner[name];
      return original && this.divert(original, replace(original));
    });
  }

  /** Lets `see` look at what a getter returns. */
  watchGetter(owner: object, name: string, see: (self: object, value: unknown) => void): void {
    this.set(owner, name, 'get', () => {
      const original = Object.getOwnPropertyDescriptor(owner, name)?.get;
      if (!original) return undefined;
      return this.divert(original, function (this: object) {
        const value: unknown = original.call(this);
        quietly(() => see(this, value));
        return value;
      });
    });
  }

  /** Puts what `make` gives in place of a property. One that the app has replaced or frozen since cannot come out, and is not made twice. */
  set(owner: object, name: PropertyKey, part: 'value' | 'get', make: () => unknown): void {
    let restore: (() => boolean) | undefined;
    const undo = () => {
      if (restore?.()) restore = undefined;
    };
    this.add(() => {
      const replacement = restore ? undefined : make();
      if (replacement) restore = swap(owner, name, part, replacement);
      return undo;
    });
  }

  takeOut(): void {
    if (!this.areIn) return;
    this.areIn = false;
    for (const hook of this.all.slice().reverse()) this.undo(hook);
  }

  putBack(): void {
    if (this.areIn) return;
    this.areIn = true;
    for (const hook of this.all.slice()) hook.undo = quietly(hook.install);
  }

  /** A stand-in for `original` that runs `replacement` for as long as the hooks are in. */
  divert<Original extends Method>(original: Original, replacement: Method): Original {
    return disguise(original, {
      apply: (_original, self, args) => Reflect.apply(this.areIn ? replacement : original, self, args) as unknown,
    });
  }

  private undo(hook: Hook): void {
    const { undo } = hook;
    hook.undo = undefined;
    if (undo) quietly(undo);
  }
}
