import type { JsContext } from '../run/js-context.ts';

export type NativeModule = Record<string, unknown>;
export type NativeModules = Record<string, NativeModule>;

export const noop = (): void => {};

/** Methods that have nothing to do on this phone. */
export const noops = (...names: string[]): NativeModule => Object.fromEntries(names.map((name) => [name, noop]));

export const constants = (js: JsContext, values: object): NativeModule => ({ getConstants: () => js.copy(values) });
