import type { JsContext } from '../run/js-context.ts';

export type NativeModule = Record<string, unknown>;
export type NativeModules = Record<string, NativeModule>;

export const noop = (): void => {};

/** Methods that have nothing to do on this phone. */
export const noops = (...names: string[]): NativeModule => Object.fromEntries(names.map((name) => [name, noop]));

export const constants = (js: JsContext, values: object): NativeModule => ({ getConstants: () => js.copy(values) });

type Methods = Record<string, (...args: never[]) => unknown>;

const wrapping = (methods: Methods, wrap: (call: () => unknown) => unknown): NativeModule =>
  Object.fromEntries(
    Object.entries(methods).map(([name, method]) => [name, (...args: never[]) => wrap(() => method(...args))]),
  );

/** Methods that answer at once with plain data. */
export const syncMethods = (js: JsContext, methods: Methods): NativeModule =>
  wrapping(methods, (call) => js.copy(call()));

/** Methods that answer with a promise of plain data. */
export const asyncMethods = (js: JsContext, methods: Methods): NativeModule =>
  wrapping(methods, (call) => js.promise(async () => js.copy(await call())));

/** An old-style module has its constants as members too. */
export const oldStyleConstants = (js: JsContext, values: object): NativeModule => ({
  ...js.copy(values),
  ...constants(js, values),
});

/** A failure with the code by which a library's JS tells it. */
export const coded = (code: string, message: string): Error => Object.assign(new Error(message), { code });
