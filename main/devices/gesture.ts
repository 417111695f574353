import { Call } from '../base/call.ts';
import { KeyedQueue } from '../base/queue.ts';

const GRACE_MS = 20_000;

/** Killing the program behind a gesture would leave its finger down, so one that began outlives a cancelled call. */
export class Gestures {
  readonly #turns = new KeyedQueue();

  async perform(durationMs: number, call: Call, gesture: (whole: Call) => Promise<unknown>): Promise<void> {
    const turn = await this.#turns.enter('finger', call);
    const finish = async () => {
      using _turn = turn;
      using whole = new Call(durationMs + GRACE_MS);
      await gesture(whole);
    };
    await call.race(finish());
  }
}
