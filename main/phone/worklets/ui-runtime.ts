import vm from 'node:vm';
import { noops } from '../modules/host.ts';
import { FRAME_MS, type JsContext } from '../run/js-context.ts';
import { Transit, type Realm, type Worklet } from './serializable.ts';

const UI_KIND = 2;

/** The second JS context, in which worklets run. It shares the app's thread. */
export class UiRuntime {
  readonly global = vm.createContext(vm.constants.DONT_CONTEXTIFY, { name: 'worklets' }) as Realm;
  readonly transit = new Transit();

  constructor(private readonly js: JsContext) {
    Object.assign(this.global, {
      ...noops('_beginSection', '_endSection'),
      ...this.transit.serializers('_createSerializable', this.global),
      global: this.global,
      __DEV__: true,
      _WORKLET: true,
      __RUNTIME_KIND: UI_KIND,
      __RUNTIME_NAME: 'UI',
      performance: { now: () => performance.now() },
      _toString: String,
      _log: (value: unknown) => js.log('I', 'Worklets', String(value)),
      evalWithSourceMap: this.evaluate,
      __nativeRequestAnimationFrame: (callback: Worklet) =>
        void setTimeout(() => this.enter(() => callback(performance.now())), FRAME_MS),
    });
  }

  evaluate = (code: string, filename: string): Worklet =>
    vm.runInContext(code, this.global, { filename, displayErrors: false }) as Worklet;
  post = (task: () => void): void => void setImmediate(() => this.enter(task));
  unpack = <T = Worklet>(value: object | undefined): T => this.transit.unpack<T>(value, this.global);
  copy = (value: object): unknown => this.global.JSON.parse(JSON.stringify(value));

  /** Runs worklet code and then the library's own microtask queue. What it throws becomes a fatal error of the app. */
  enter(task: () => void): void {
    try {
      task();
      (this.global.__callMicrotasks as Worklet | undefined)?.();
    } catch (error) {
      const { name = 'Error', message = String(error), stack } = (error ?? {}) as Partial<Error>;
      this.js.post(() => (this.js.global.__reportFatalRemoteError as Worklet)({ name, message, stack }, false));
    }
  }
}
