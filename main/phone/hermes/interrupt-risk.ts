import { promiseHooks } from 'node:v8';

const FATAL_MEETINGS = 4;

/**
 * Hermes dies when an interrupt lands in its built-in Promise code, which one in 5 to 30 does in an app that uses
 * promises. Odds would make tests flaky, so here it is always the fourth interrupt that follows promise work.
 */
export class InterruptRisk {
  #meetings = 0;
  #hasPromiseWork = false;
  #stopWatching?: () => void;

  /** Notes an interrupt, and says whether it ends the process. */
  isFatal(isSpared: boolean): boolean {
    if (this.#hasPromiseWork && !isSpared) this.#meetings++;
    this.#hasPromiseWork = false;
    // The hook slows every promise, so it stays only until it has seen one of the app's.
    this.#stopWatching ??= promiseHooks.onBefore((promise) => {
      if (promise instanceof Promise) return;
      this.#hasPromiseWork = true;
      this.#stopWatching?.();
      this.#stopWatching = undefined;
    }) as () => void;
    return this.#meetings >= FATAL_MEETINGS;
  }
}
