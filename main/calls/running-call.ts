import { Call } from '../base/call.ts';
import { ToolError } from '../base/errors.ts';
import type { KeyedQueue } from '../base/queue.ts';

/** The longest delay that a timer takes. */
const NEVER_MS = 2 ** 31 - 1;

/** A tool call in progress. Its clock stops while the developer holds it or one of its steps. */
export class RunningCall extends Call {
  #leftMs: number;
  #since = 0;
  #timer?: NodeJS.Timeout;
  #holds = 0;
  #turn?: { key: string; place: Disposable };

  constructor(
    private readonly timeoutMs: number,
    signal?: AbortSignal,
    private readonly stepOf?: RunningCall,
  ) {
    super(NEVER_MS, signal);
    this.#leftMs = timeoutMs;
    this.#startClock();
  }

  override get remainingMs(): number {
    return Math.max(0, this.#leftMs - (this.#holds ? 0 : performance.now() - this.#since));
  }

  /** Stops the clocks of this call and of those above it, and frees their devices for the developer. */
  hold(): Disposable {
    const above = this.stepOf?.hold();
    this.#leftMs = this.remainingMs;
    this.#holds++;
    clearTimeout(this.#timer);
    this.leaveTurn();
    return {
      [Symbol.dispose]: () => {
        if (--this.#holds === 0 && !this.signal.aborted) this.#startClock();
        above?.[Symbol.dispose]();
      },
    };
  }

  /** Waits for the device. If the call that invoked this one already has it, the two share it; waiting would deadlock. */
  async takeTurn(queue: KeyedQueue, key: string): Promise<void> {
    if (!this.#hasTurn(key)) this.#turn = { key, place: await queue.enter(key, this) };
  }

  leaveTurn(): void {
    this.#turn?.place[Symbol.dispose]();
    this.#turn = undefined;
  }

  override [Symbol.dispose](): void {
    clearTimeout(this.#timer);
    this.leaveTurn();
    super[Symbol.dispose]();
  }

  #hasTurn(key: string): boolean {
    return this.#turn?.key === key || (this.stepOf !== undefined && this.stepOf.#hasTurn(key));
  }

  #startClock(): void {
    this.#since = performance.now();
    const expire = () =>
      this.cancel(
        new ToolError('timeout', `No answer within ${this.timeoutMs} ms.`, {
          hint: 'Check the app and its device with get_apps, then try again.',
        }),
      );
    this.#timer = setTimeout(expire, this.#leftMs);
  }
}
