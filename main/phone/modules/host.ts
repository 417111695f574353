import type { App } from '../app.ts';
import type { JsContext } from '../js-context.ts';
import type { Ui } from '../ui/ui.ts';

export type NativeModule = Record<string, unknown>;
export type NativeModules = Record<string, NativeModule>;

/** What a native module can reach during one run of the app. */
export interface ModuleHost {
  app: App;
  js: JsContext;
  ui: Ui;
  /** Aborts when the run ends. */
  signal: AbortSignal;
}

export const noop = (): void => {};

/** Methods that have nothing to do on this phone. */
export const noops = (...names: string[]): NativeModule => Object.fromEntries(names.map((name) => [name, noop]));

export const constants = (js: JsContext, values: object): NativeModule => ({ getConstants: () => js.copy(values) });

/** The `nativeModuleProxy` global. A module that the phone lacks is null, as on a device. */
export function moduleProxy(modules: NativeModules, js: JsContext): object {
  for (const module of Object.values(modules)) Object.assign(module, noops('addListener', 'removeListeners'));
  return new Proxy(modules, {
    get(_, name) {
      if (typeof name !== 'string') return undefined;
      if (Object.hasOwn(modules, name)) return modules[name];
      js.log('V', 'TurboModule', `not provided: ${name}`);
      return null;
    },
  });
}
