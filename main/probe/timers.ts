import { isNative } from './is-native.ts';
import { Modules } from './modules.ts';
import { quietly } from './quietly.ts';

interface HostTimers {
  setTimeout(this: void, task: () => void, delayMs: number): unknown;
  clearTimeout(this: void, id: unknown): void;
}

/** Sinon's and Jest's fake timers keep the functions that they replaced on their clock. */
interface FakeTimer {
  clock?: { _setTimeout?: HostTimers['setTimeout']; _clearTimeout?: HostTimers['clearTimeout'] };
}

interface Pending {
  task: () => void;
  dueMs: number;
  cancel?: () => void;
}

/** Timers may fire a little before the clock says so. */
const EARLY_MS = 4;

function findRealTimers(): HostTimers | undefined {
  const global = globalThis as unknown as Record<string, unknown>;
  // Without the new architecture, the bundle itself defines the timers.
  const bundled = global.RN$Bridgeless ? undefined : new Modules(global).defaultOf<HostTimers>('Timers/JSTimers.js');
  if (bundled) return bundled;
  const { setTimeout, clearTimeout } = global as Partial<HostTimers>;
  const { _setTimeout: set = setTimeout, _clearTimeout: clear = clearTimeout } =
    (setTimeout as FakeTimer | undefined)?.clock ?? {};
  return set && clear && isNative(set, 'setTimeout') ? { setTimeout: set, clearTimeout: clear } : undefined;
}

/**
 * Timers that run in real time. When the app replaced the host's before the probe came, nothing says whether its own
 * merely wrap them or are fake. Then the engine is asked to wake the probe as well, and whichever is on time counts.
 */
export class Timers {
  private real = quietly(findRealTimers);
  private readonly pending = new Map<number, Pending>();
  private count = 0;
  private askToWake?: (delayMs: number) => void;

  constructor(private readonly uptimeMs: () => number) {}

  /** `ask` gets the engine to call `runDue` after a delay. */
  wakeThrough(ask: (delayMs: number) => void): void {
    this.askToWake = ask;
  }

  set(task: () => void, delayMs: number): number {
    const id = ++this.count;
    const timer: Pending = { task, dueMs: this.uptimeMs() + delayMs };
    this.pending.set(id, timer);
    const real = (this.real ??= quietly(findRealTimers));
    if (!real) this.askToWake?.(delayMs);
    const { setTimeout, clearTimeout } = real ?? (globalThis as Partial<HostTimers>);
    const handle = setTimeout?.(() => (real || this.isDue(timer)) && this.run(id), delayMs);
    timer.cancel = () => clearTimeout?.(handle);
    return id;
  }

  clear(id: number | undefined): void {
    if (id === undefined) return;
    this.pending.get(id)?.cancel?.();
    this.pending.delete(id);
  }

  /** Runs the timers whose time has come, and asks to be woken for the next. */
  runDue(): void {
    if (this.real) return;
    const byTime = () => Array.from(this.pending).sort(([, one], [, other]) => one.dueMs - other.dueMs);
    for (const [id, timer] of byTime()) if (this.isDue(timer)) this.run(id);
    const next = byTime()[0]?.[1];
    if (next) this.askToWake?.(next.dueMs - this.uptimeMs());
  }

  private isDue({ dueMs }: Pending): boolean {
    return dueMs - this.uptimeMs() <= EARLY_MS;
  }

  private run(id: number): void {
    const timer = this.pending.get(id);
    this.clear(id);
    timer?.task();
  }
}
