import { WAKE_TOPIC } from '../../shared/probe/timers.ts';
import { PROBE_BINDING } from '../../shared/probe/wire.ts';
import { Activity } from './activity.ts';
import { setTimer, timers, toJson } from './builtins.ts';
import { Hooks } from './hooks.ts';
import { Listeners } from './listeners.ts';
import { Modules } from './modules.ts';
import { quietly } from './quietly.ts';
import { ReactTree } from './react/react-tree.ts';
import { NativeState } from './screen/native-state.ts';

export const appGlobal = globalThis as unknown as Record<string, unknown>;

/** What the probe's parts share. */
export interface ProbeContext {
  modules: Modules;
  react: ReactTree;
  activity: Activity;
  hooks: Hooks;
  native: NativeState;
  /** Emits before the engine is told anything, so that what was batched reaches it first. */
  beforeAnswer: Listeners;
  /** Sends the engine a message; `Probe.reports` emits it under `topic`. */
  report(topic: string, data: unknown): void;
  /** Runs `task` once the bundle has run, which may be now. A task that throws is skipped. */
  whenBooted(task: () => void): void;
  /** Runs `task` now, and before each of the bundle's top-level modules: the last of those is the app's entry. */
  whileBooting(task: () => void): void;
  /** True until the first line of the bundle or page has run. */
  isBeforeApp(): boolean;
}

export function createContext(): ProbeContext {
  const boot = watchBoot();
  const hooks = new Hooks();
  const beforeAnswer = new Listeners();
  const react = new ReactTree(appGlobal, hooks);
  boot.whenBooted(() => react.listen());
  const context: ProbeContext = {
    modules: new Modules(appGlobal),
    react,
    activity: new Activity(),
    hooks,
    native: new NativeState(),
    beforeAnswer,
    ...boot,
    report(topic, data) {
      beforeAnswer.emit();
      const binding = appGlobal[PROBE_BINDING];
      if (typeof binding === 'function') (binding as (payload: string) => void)(toJson({ topic, data }));
    },
  };
  timers.wakeThrough((delayMs) => context.report(WAKE_TOPIC, delayMs));
  return context;
}

/** After a reload the probe can arrive before the bundle. Metro's prelude defines `__r`, and the bundle ends in the same turn. */
function watchBoot(): Pick<ProbeContext, 'whenBooted' | 'whileBooting' | 'isBeforeApp'> {
  let waiting: (() => void)[] | undefined;
  const early: (() => void)[] = [];
  let isBeforeApp = () => false;
  const boot = () => {
    const tasks = waiting ?? [];
    waiting = undefined;
    tasks.forEach(quietly);
  };
  if (typeof document !== 'undefined') {
    isBeforeApp = () => document.readyState === 'loading' && !document.scripts.length;
    if (document.readyState === 'loading') {
      waiting = [];
      document.addEventListener('DOMContentLoaded', boot, { once: true });
    }
  } else if (!('__r' in appGlobal) && ('RN$Bridgeless' in appGlobal || 'HermesInternal' in appGlobal)) {
    let metroRequire: unknown;
    waiting = [];
    isBeforeApp = () => !metroRequire;
    Object.defineProperty(appGlobal, '__r', {
      configurable: true,
      // The bundle ends with one call of the global for each top-level module.
      get() {
        const tasks = metroRequire ? early.splice(0) : [];
        tasks.forEach(quietly);
        early.push(...tasks);
        return metroRequire;
      },
      set(value: unknown) {
        metroRequire = value;
        const settle = () => {
          Object.defineProperty(appGlobal, '__r', {
            value: metroRequire,
            configurable: true,
            enumerable: true,
            writable: true,
          });
          boot();
        };
        // Without the new architecture, the bundle itself defines the timers.
        if (appGlobal.setTimeout) setTimer(settle, 0);
        else void Promise.resolve().then(settle);
      },
    });
  }
  return {
    isBeforeApp,
    whenBooted: (task) => (waiting ? void waiting.push(task) : quietly(task)),
    whileBooting(task) {
      early.push(task);
      quietly(task);
    },
  };
}
