import { Listeners } from './listeners.ts';

/** Work that an action started and that the app has not finished: a request, a screen transition. */
export class Activity {
  readonly changes = new Listeners();
  private open: { what: string }[] = [];

  /** Returns the function that ends the work. */
  begin(what: string): () => void {
    const work = { what };
    this.open.push(work);
    return () => {
      const at = this.open.indexOf(work);
      if (at < 0) return;
      this.open.splice(at, 1);
      this.changes.emit();
    };
  }

  /** What began before an action is not that action's to wait for. */
  reset(): void {
    this.open = [];
  }

  get busyWith(): string | undefined {
    return this.open[0]?.what;
  }
}
