import { setTimer, uptimeMs } from './builtins.ts';
import { Listeners } from './listeners.ts';

const POLL_MEMORY_MS = 15_000;
const MAX_REMEMBERED = 200;

/** Work that an action started and that the app has not finished: a request, a screen transition. */
export class Activity {
  readonly changes = new Listeners();
  private open: { what: string }[] = [];
  private inAction = false;
  /** How often each kind of work began with no action to explain it. */
  private readonly unprompted = new Map<string, { count: number; at: number }>();
  private readonly prompted = new Map<string, number>();
  private readonly running = new Map<string, number>();

  /** Returns the function that ends the work. Work that keeps repeating under one `id` is a loop, and is not waited for. */
  begin(what: string, { id, maxMs }: { id?: string; maxMs?: number } = {}): () => void {
    if (id !== undefined && this.isLoop(id)) return () => {};
    const work = { what };
    this.open.push(work);
    if (id !== undefined) this.running.set(id, (this.running.get(id) ?? 0) + 1);
    const end = () => {
      const at = this.open.indexOf(work);
      if (at < 0) return;
      this.open.splice(at, 1);
      if (id !== undefined) this.running.set(id, (this.running.get(id) ?? 1) - 1);
      this.changes.emit();
    };
    if (maxMs !== undefined) setTimer(end, maxMs);
    if (this.open.length > MAX_REMEMBERED) this.open.shift();
    return end;
  }

  /** What began before an action is not that action's to wait for. */
  reset(): void {
    this.open = [];
    this.prompted.clear();
    this.running.clear();
    this.inAction = true;
  }

  /** What begins from now on is the app's own doing. */
  endAction(): void {
    this.inAction = false;
  }

  get busyWith(): string | undefined {
    return this.open[0]?.what;
  }

  private isLoop(id: string): boolean {
    const nowMs = uptimeMs();
    const known = this.unprompted.get(id);
    let count = known && nowMs - known.at < POLL_MEMORY_MS ? known.count : 0;
    // Work that starts side by side is a batch. Only a fourth round in one action makes a loop.
    const rounds = (this.prompted.get(id) ?? 0) + (this.running.get(id) ? 0.1 : 1);
    if (this.prompted.size > MAX_REMEMBERED) this.prompted.clear();
    if (this.running.size > MAX_REMEMBERED) this.running.clear();
    this.prompted.set(id, rounds);
    if (!this.inAction) count++;
    else if (rounds < 4) return count >= 3;
    if (this.unprompted.size > MAX_REMEMBERED) this.unprompted.clear();
    this.unprompted.set(id, { count: this.inAction ? 3 : count, at: nowMs });
    return this.inAction || count >= 3;
  }
}
