import vm from 'node:vm';
import type { Log, Priority } from '../adb/logcat.ts';

type Task = (...args: unknown[]) => void;
type CallableModule = Record<string, Task>;

/** What the bundle adds to the global object and native code calls. */
export interface AppGlobal extends Record<string, unknown> {
  JSON: JSON;
  Promise: PromiseConstructor;
  Error: ErrorConstructor;
  Set: SetConstructor;
  HermesInternal: object;
  Uint8Array: Uint8ArrayConstructor;
  expo?: { modules: Partial<Record<string, { emit(event: string, payload: unknown): void }>> };
  ErrorUtils?: { reportFatalError(error: unknown): void };
  RN$AppRegistry?: { getAppKeys(): string[]; runApplication(name: string, parameters: object): void };
  RN$stopSurface?: (rootTag: number) => void;
  __rctDeviceEventEmitter?: { emit(event: string, payload: unknown): void };
}

export const FRAME_MS = 16;
const MAX_DELAY_MS = 2 ** 31 - 1;
const CONSOLE_PRIORITIES: readonly Priority[] = ['D', 'I', 'W', 'E'];

/** A function of React Native's host shows no source, and neither does a bound one. */
const hostFunction = (name: string, run: (...args: never[]) => unknown) =>
  Object.defineProperty(run.bind(undefined), 'name', { value: name });

/** One JS context with the globals that React Native's C++ host installs, and nothing of Node's. */
export class JsContext {
  /** The first error that the app logged or threw. */
  firstError?: string;
  /** Counts what the app's code allocates. */
  meter?: { measure(task: () => void): void };
  readonly global: AppGlobal;
  readonly #callable = new Map<string, () => CallableModule>();
  readonly #timers = new Map<number, NodeJS.Timeout>();
  #nextId = 1;
  #rejectionTracker?: { onUnhandled(id: number, reason: unknown): void };

  constructor(readonly log: Log) {
    this.global = vm.createContext(vm.constants.DONT_CONTEXTIFY, { name: 'main' }) as AppGlobal;
    Object.assign(this.global, {
      RN$Bridgeless: true,
      // React Native 0.76 looks in `nativeModuleProxy` only when this is set.
      RN$TurboInterop: true,
      RN$registerCallableModule: (module: string, factory: () => CallableModule) =>
        void this.#callable.set(module, factory),
      __FUSEBOX_HAS_FULL_CONSOLE_SUPPORT__: true,
      nativePerformanceNow: () => performance.now(),
      nativeLoggingHook: (message: string, level: number) => {
        if (CONSOLE_PRIORITIES[level] === 'E') this.firstError ??= message;
        log(CONSOLE_PRIORITIES[level] ?? 'I', 'ReactNativeJS', message);
      },
      setTimeout: hostFunction('setTimeout', (task: Task, ms: number, ...args: unknown[]) =>
        this.schedule(() => task(...args), ms),
      ),
      setInterval: (task: Task, ms: number, ...args: unknown[]) => this.schedule(() => task(...args), ms, true),
      requestAnimationFrame: (task: Task) => this.schedule(() => task(performance.now()), FRAME_MS),
      clearTimeout: this.cancel,
      clearInterval: this.cancel,
      cancelAnimationFrame: this.cancel,
      // Libraries expect these from the engine; a bare V8 context has none of them.
      TextEncoder,
      TextDecoder,
      atob,
      btoa,
      HermesInternal: {
        hasPromise: () => true,
        enablePromiseRejectionTracker: (tracker: { onUnhandled: Task }) => void (this.#rejectionTracker = tracker),
      },
    });
    this.global.Error.stackTraceLimit = 50;
  }

  schedule(task: () => void, ms: number, repeat = false): number {
    const id = this.#nextId++;
    // Node warns of a delay that does not fit 32 bits, and then fires at once.
    ms = Math.min(ms, MAX_DELAY_MS);
    const fire = () => {
      if (!repeat) this.#timers.delete(id);
      this.enter(task);
    };
    this.#timers.set(id, repeat ? setInterval(fire, ms) : setTimeout(fire, ms));
    return id;
  }

  cancel = (id: number): void => {
    clearTimeout(this.#timers.get(id));
    this.#timers.delete(id);
  };

  /** Runs app code, reporting what it throws as the native host does. True if it ran to the end. */
  enter(task: () => void): boolean {
    try {
      if (this.meter) this.meter.measure(task);
      else task();
      return true;
    } catch (error) {
      this.#reportFatal(error);
      return false;
    }
  }

  #reportFatal(error: unknown): void {
    this.firstError ??= String(error);
    try {
      if (!this.global.ErrorUtils) throw error;
      this.global.ErrorUtils.reportFatalError(error);
    } catch {
      this.log('E', 'ReactNativeJS', (error as Error | undefined)?.stack ?? String(error));
    }
  }

  post = (task: () => void): void => void setImmediate(() => this.enter(task));

  /** Copies plain data into the app's realm, so that `instanceof` holds there. */
  copy = <T>(value: T): T => (value === undefined ? value : (this.global.JSON.parse(JSON.stringify(value)) as T));

  resolved = <T>(value: T): Promise<T> => this.global.Promise.resolve(this.copy(value));

  /** The app's own promise of some native work. A failure becomes the app's own Error, and keeps its `code`. */
  promise = <T>(work: () => T | Promise<T>): Promise<T> =>
    new this.global.Promise<T>((resolve, reject) => {
      Promise.resolve()
        .then(work)
        .then(resolve, ({ message, code }: NodeJS.ErrnoException) =>
          reject(Object.assign(new this.global.Error(message), code && { code })),
        );
    });

  emit = (event: string, payload?: unknown): void =>
    this.post(() => this.global.__rctDeviceEventEmitter?.emit(event, this.copy(payload)));

  call(module: string, method: string, ...args: unknown[]): void {
    this.enter(() =>
      this.#callable
        .get(module)?.()
        [method]?.(...this.copy(args)),
    );
  }

  rejected(reason: unknown): void {
    this.enter(() => this.#rejectionTracker?.onUnhandled(this.#nextId++, reason));
  }
}
