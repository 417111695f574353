import { PROBE_BINDING, type ProbeReport } from '../../shared/probe/wire.ts';
import { Activity } from './activity.ts';
import { Modules } from './modules.ts';
import { ReactTree } from './react/react-tree.ts';

export const appGlobal = globalThis as unknown as Record<string, unknown>;

const MAX_UNSENT_REPORTS = 1000;

/** What the probe's parts share. */
export interface ProbeContext {
  modules: Modules;
  react: ReactTree;
  activity: Activity;
  /** Sends the engine a message; `Probe.reports` emits it under `topic`. */
  report(topic: string, data: unknown): void;
  takeUnsent(): ProbeReport[];
  /** Runs `task` once the bundle has run, which may be now. A task that throws is skipped. */
  whenBooted(task: () => void): void;
}

export function createContext(): ProbeContext {
  const unsent: ProbeReport[] = [];
  const whenBooted = watchBoot();
  const react = new ReactTree(appGlobal);
  whenBooted(() => react.listen());
  return {
    modules: new Modules(appGlobal),
    react,
    activity: new Activity(),
    whenBooted,
    takeUnsent: () => unsent.splice(0),
    report(topic, data) {
      const binding = appGlobal[PROBE_BINDING];
      if (typeof binding === 'function') (binding as (payload: string) => void)(JSON.stringify({ topic, data }));
      else if (unsent.push({ topic, data }) > MAX_UNSENT_REPORTS) unsent.shift();
    },
  };
}

/** After a reload the probe can arrive before the bundle. Metro's prelude defines `__r`, and the bundle ends in the same turn. */
function watchBoot(): ProbeContext['whenBooted'] {
  let waiting: (() => void)[] | undefined;
  const attempt = (task: () => void) => {
    try {
      task();
    } catch {
      // A hook that does not fit this app must not break the app or the other hooks.
    }
  };
  const boot = () => {
    const tasks = waiting ?? [];
    waiting = undefined;
    tasks.forEach(attempt);
  };
  if (typeof document !== 'undefined' && document.readyState === 'loading') {
    waiting = [];
    document.addEventListener('DOMContentLoaded', boot);
  } else if (!('__r' in appGlobal) && 'RN$Bridgeless' in appGlobal) {
    waiting = [];
    Object.defineProperty(appGlobal, '__r', {
      configurable: true,
      set(value: unknown) {
        Object.defineProperty(appGlobal, '__r', { value, configurable: true, enumerable: true, writable: true });
        setTimeout(boot, 0);
      },
    });
  }
  return (task) => (waiting ? void waiting.push(task) : attempt(task));
}
