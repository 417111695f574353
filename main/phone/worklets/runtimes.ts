import type { JsContext } from '../run/js-context.ts';
import { UI_RUNTIME_ID, WorkletRuntime } from './runtime.ts';
import { Transit, type Realm, type Worklet } from './serializable.ts';

/** What the app holds of a runtime that it made. */
interface RuntimeHandle {
  runtimeId: number;
}

/** The worklet runtimes of one run, and the calls between them that every version has. */
export class Runtimes {
  readonly transit = new Transit();
  readonly app: Realm;
  readonly ui: WorkletRuntime;
  readonly #all = new Map<number, WorkletRuntime>();
  readonly #preparations: ((runtime: WorkletRuntime) => void)[] = [];

  constructor(readonly js: JsContext) {
    this.app = js.global as unknown as Realm;
    Object.assign(this.app, { _WORKLET: false, _IS_FABRIC: true });
    this.ui = this.#add('UI');
    this.prepare(({ global }) =>
      Object.assign(global, {
        _scheduleRemoteFunctionOnJS: this.scheduleOnApp,
        _scheduleHostFunctionOnJS: this.scheduleOnApp,
        _scheduleOnRuntime: this.schedule,
      }),
    );
  }

  /** Does something in each runtime that there is, and in each later one. */
  prepare(preparation: (runtime: WorkletRuntime) => void): void {
    this.#preparations.push(preparation);
    this.#all.forEach(preparation);
  }

  find(which: number | RuntimeHandle): WorkletRuntime {
    const id = typeof which === 'number' ? which : which.runtimeId;
    const runtime = this.#all.get(id);
    if (!runtime) throw new this.app.Error(`[Worklets] No worklet runtime found for id ${id}.`);
    return runtime;
  }

  create = (name: string, initializer: object): object => {
    const runtime = this.#add(name);
    runtime.enter(() => runtime.unpack(initializer)());
    return {
      name,
      runtimeId: runtime.id,
      toString: () => `[WorkletRuntime "${name}"]`,
      REANIMATED_MAGIC_KEY: true,
    };
  };

  schedule = (which: number | RuntimeHandle, worklet: object): void => {
    const runtime = this.find(which);
    runtime.post(() => runtime.unpack(worklet)());
  };

  /** It is given one worklet before worklets 0.9, then a list of them, and in the latest a list of their arguments too. */
  scheduleOnUi = (batch: object, argumentLists?: object): void => {
    const { ui } = this;
    ui.post(() => {
      const lists = ui.unpack<unknown[][] | undefined>(argumentLists);
      [ui.unpack<Worklet | Worklet[]>(batch)]
        .flat()
        .forEach((worklet, index) => ui.enter(() => worklet(...(lists?.[index] ?? []))));
    });
  };

  /** The worklet serializes its own result, which is rebuilt for the `caller`. */
  runSync(which: number | RuntimeHandle, worklet: object, caller: Realm): unknown {
    return this.transit.unpack(this.find(which).unpack(worklet)() as object, caller);
  }

  /** The app's function that a remote one stands for. A native function is the same everywhere. */
  inApp = (task: object): Worklet => this.transit.unpack<Worklet | undefined>(task, this.app) ?? (task as Worklet);

  scheduleOnApp = (task: object, args?: object): void =>
    this.js.post(() => this.inApp(task)(...(this.transit.unpack<unknown[] | undefined>(args, this.app) ?? [])));

  #add(name: string): WorkletRuntime {
    const runtime = new WorkletRuntime(this.js, this.transit, UI_RUNTIME_ID + this.#all.size, name);
    this.#all.set(runtime.id, runtime);
    for (const preparation of this.#preparations) preparation(runtime);
    return runtime;
  }
}
