import type { Edit } from '../../../shared/probe/screen.ts';
import { clearTimer, setTimer } from '../builtins.ts';
import { Listeners } from '../listeners.ts';
import type { Reactions } from './reactions.ts';
import type { SystemSigns } from './system.ts';

const MAX_EDITS = 1000;

/** The changes that native text fields have reported to the app since an action began. */
export class Edits {
  private seen: Edit[] = [];
  private readonly added = new Listeners();

  constructor(
    reactions: Reactions,
    private readonly system: SystemSigns,
  ) {
    reactions.events.add(({ event, key }) => {
      const text = event === 'change' ? reactions.typed.get(key) : undefined;
      if (text === undefined) return;
      if (this.seen.length < MAX_EDITS) this.seen.push({ key, text });
      this.added.emit();
    });
  }

  reset(): void {
    this.seen = [];
  }

  /** A key that the field refuses makes no edit, so silence ends the wait too. */
  until(count: number, quietMs: number): Promise<Edit[]> {
    return new Promise((resolve) => {
      let timer: number | undefined;
      const finish = () => {
        clearTimer(timer);
        removers.forEach((remove) => remove());
        resolve(this.seen);
      };
      const check = () => {
        clearTimer(timer);
        // Android stops the timers of an app in the background.
        if (this.seen.length >= count || this.system.isInBackground) return finish();
        // The silence counts from the end of the app's handler, however long that takes.
        timer = setTimer(() => (timer = setTimer(finish, quietMs)), 0);
      };
      const removers = [this.added.add(check), this.system.changes.add(check)];
      check();
    });
  }
}
