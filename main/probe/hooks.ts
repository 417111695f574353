import { quietly } from './quietly.ts';

/** Changes the app, and returns the function that undoes the change. */
type Install = () => (() => void) | undefined;
type Method = (...args: never[]) => unknown;

/** Everything that the probe changes in the app. The changes come out when the engine leaves, and go back when it returns. */
export class Hooks {
  areIn = true;
  private readonly all: { install: Install; undo?: () => void }[] = [];

  /** Runs `install` now if the hooks are in, and each time that they go back in. */
  add(install: Install): void {
    this.all.push({ install, undo: this.areIn ? quietly(install) : undefined });
  }

  /** Replaces a method with what `replace` makes of it. A replacement that the app has built on stays, and only passes calls on. */
  wrap<Name extends string, Owner extends Record<Name, Method>>(
    owner: Owner,
    name: Name,
    replace: (original: Owner[Name]) => Owner[Name],
  ): void {
    let undo: (() => void) | undefined;
    const areIn = () => this.areIn;
    this.add(() => {
      if (undo) return undo;
      const original = owner[name];
      const isOwn = Object.prototype.hasOwnProperty.call(owner, name);
      const replacement = replace(original);
      const hook = function (this: unknown, ...args: never[]) {
        return (areIn() ? replacement : original).apply(this, args);
      } as Owner[Name];
      for (const key of ['name', 'length'] as const) Object.defineProperty(hook, key, { value: original[key] });
      owner[name] = hook;
      return (undo = () => {
        if (owner[name] !== hook) return;
        undo = undefined;
        if (isOwn) owner[name] = original;
        else delete owner[name];
      });
    });
  }

  takeOut(): void {
    if (!this.areIn) return;
    this.areIn = false;
    for (const { undo } of this.all.slice().reverse()) if (undo) quietly(undo);
  }

  putBack(): void {
    if (this.areIn) return;
    this.areIn = true;
    for (const hook of this.all.slice()) hook.undo = quietly(hook.install);
  }
}
