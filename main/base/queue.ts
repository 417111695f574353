import type { Call } from './call.ts';

/** Lets one piece of work at a time through for each key, in order of arrival. */
export class KeyedQueue {
  readonly #tails = new Map<string, Promise<unknown>>();

  async enter(key: string, call: Call): Promise<Disposable> {
    const before = this.#tails.get(key) ?? Promise.resolve();
    let leave = () => {};
    const left = new Promise<void>((resolve) => (leave = resolve));
    const tail = before.then(() => left);
    this.#tails.set(key, tail);
    void tail.then(() => this.#tails.get(key) === tail && this.#tails.delete(key));
    try {
      await call.race(before);
    } catch (error) {
      leave();
      throw error;
    }
    return { [Symbol.dispose]: leave };
  }
}
