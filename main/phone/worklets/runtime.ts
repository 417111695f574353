import vm from 'node:vm';
import { noops } from '../modules/host.ts';
import { FRAME_MS, type JsContext } from '../run/js-context.ts';
import type { Realm, Transit, Worklet } from './serializable.ts';

/** The app's own runtime has id 1. */
export const UI_RUNTIME_ID = 2;
const KIND = { ui: 2, worker: 3 };

/** A further JS context, in which worklets run: the UI runtime, or one that the app made. It shares the app's thread. */
export class WorkletRuntime {
  readonly global = vm.createContext(vm.constants.DONT_CONTEXTIFY, { name: 'worklets' }) as Realm;
  readonly #microtasks: Worklet[] = [];

  constructor(
    private readonly js: JsContext,
    readonly transit: Transit,
    readonly id: number,
    name: string,
  ) {
    const now = () => performance.now();
    const requestFrame = (callback: Worklet) => this.#after(FRAME_MS, () => callback(now()));
    Object.assign(this.global, {
      ...noops('_beginSection', '_endSection'),
      ...transit.serializers('_createSerializable', this.global),
      _makeShareableClone: transit.cloner(this.global),
      global: this.global,
      __DEV__: true,
      _WORKLET: true,
      _IS_FABRIC: true,
      _LABEL: name,
      __RUNTIME_NAME: name,
      __RUNTIME_KIND: id === UI_RUNTIME_ID ? KIND.ui : KIND.worker,
      performance: { now },
      _toString: String,
      _log: (value: unknown) => js.log('I', 'Worklets', String(value)),
      evalWithSourceMap: this.evaluate,
      _getTimerTimestamp: now,
      _scheduleTimeoutCallback: (ms: number, handle: number) =>
        this.#after(ms, () => (this.global.__runTimeoutCallback as Worklet)(handle)),
      // Versions that keep a queue of their own replace the first, and never call the second.
      queueMicrotask: (task: Worklet) => void this.#microtasks.push(task),
      __drainMicrotasks: this.#drainMicrotasks,
      // Its name is `requestAnimationFrame` before worklets 0.8. The library replaces that one with its own.
      ...(id === UI_RUNTIME_ID && {
        _UI: true,
        requestAnimationFrame: requestFrame,
        __nativeRequestAnimationFrame: requestFrame,
      }),
    });
  }

  evaluate = (code: string, filename: string): Worklet =>
    vm.runInContext(code, this.global, { filename, displayErrors: false }) as Worklet;
  post = (task: () => void): void => void setImmediate(() => this.enter(task));
  unpack = <T = Worklet>(value: object | undefined): T => this.transit.unpack<T>(value, this.global);
  copy = (value: object): unknown => this.global.JSON.parse(JSON.stringify(value));

  /** Runs worklet code and then its microtasks. What it throws becomes a fatal error of the app. */
  enter(task: () => void): void {
    try {
      task();
      (this.global.__callMicrotasks as Worklet | undefined)?.();
      this.#drainMicrotasks();
    } catch (error) {
      const { name = 'Error', message = String(error), stack } = (error ?? {}) as Partial<Error>;
      this.reportFatal({ name, message, stack });
    }
  }

  reportFatal({ name, message, stack }: Error): void {
    const { global } = this.js;
    this.js.post(() => {
      const report = global.__reportFatalRemoteError as Worklet | undefined;
      // Reanimated 3 has no such function.
      if (!report) throw Object.assign(new global.Error(message), { name, stack });
      report(this.js.copy({ name, message, stack }), false);
    });
  }

  #after(ms: number, task: () => void): void {
    setTimeout(() => this.enter(task), ms);
  }

  readonly #drainMicrotasks = (): void => {
    while (this.#microtasks.length) this.#microtasks.shift()?.();
  };
}
