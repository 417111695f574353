import type { Point } from '../../../shared/geometry.ts';
import type { Settled } from '../settle.ts';
import { errorOfLanding, isNear, NO_OFFSET, plus } from './anchors.ts';
import { hasChanged } from './changes.ts';
import { checkWindow, type Asking } from './geometry-check.ts';
import type { Screen } from './screen.ts';

/** What one action learns about the frames that it aims its touch by, before the touch and from it. */
export class Aim {
  #error = NO_OFFSET;
  #obstacle?: string;
  #touch?: { at: Point; on: Screen };

  async check(screen: Screen, asking: Asking): Promise<void> {
    const error = await checkWindow(screen, asking);
    if (error) this.#error = plus(this.#error, error);
  }

  /** Called as one finger goes down on a screen. */
  noteTouch(at: Point, on: Screen): void {
    this.#touch = { at, on };
    this.#obstacle = on.app.geometry.obstacleOn(on);
  }

  /** Checks the frames again by where that finger landed. True when this corrected them. */
  learnFrom({ landing, reactions, screen }: Settled, looping: ReadonlySet<string>): boolean {
    const touch = this.#touch;
    this.#touch = undefined;
    if (!touch?.on.frames) return false;
    const { at, on } = touch;
    if (!landing) {
      if (!reactions.length && !hasChanged(on, screen, looping)) on.app.geometry.doubt(on, at);
      return false;
    }
    on.app.geometry.learnFromLanding(on, at, landing);
    const error = errorOfLanding(at, landing);
    if (error === NO_OFFSET) this.#obstacle = undefined;
    if (!error || error === NO_OFFSET) return false;
    this.#error = plus(this.#error, error);
    return true;
  }

  /** What the caller has to know of this. */
  notesOn({ space }: Screen): string[] {
    const notes: string[] = [];
    const { x, y } = space.toPixels(this.#error);
    if (this.#obstacle)
      notes.push(
        `note The touch was aimed by positions that could not be checked against the device. ${this.#obstacle}`,
      );
    if (!isNear(this.#error, NO_OFFSET))
      notes.push(
        `note Positions were off, and are now corrected from the device. Add (${x},${y}) to any listed earlier.`,
      );
    return notes;
  }
}
