import { EFFECT_PATIENCE_MS } from '../../shared/settling.ts';
import { Call } from '../base/call.ts';
import { KeyedQueue } from '../base/queue.ts';

const GRACE_MS = 20_000;
/** How long a slow app may hold up each key. */
export const MAX_KEY_MS = 100;

/**
 * A device's input, one piece at a time. Killing the program behind a gesture would leave its finger or key down, and
 * Android types on whatever becomes of the shell. So input that began outlives a cancelled call, and keeps the device.
 */
export class Gestures {
  readonly #turns = new KeyedQueue();

  async perform(durationMs: number, call: Call, gesture: (whole: Call) => Promise<unknown>): Promise<void> {
    const turn = await this.#turns.enter('input', call);
    const leave = () => turn[Symbol.dispose]();
    const finish = async () => {
      using whole = new Call(durationMs + GRACE_MS);
      try {
        await whole.race(gesture(whole));
      } finally {
        // Nobody watches what a cancelled gesture sets off, such as a keyboard that rises, so that gets time to show.
        if (call.signal.aborted) setTimeout(leave, EFFECT_PATIENCE_MS);
        else leave();
      }
    };
    await call.race(finish());
  }

  async untilIdle(call: Call): Promise<void> {
    using _turn = await this.#turns.enter('input', call);
  }
}
