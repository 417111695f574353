import { setMaxListeners, type EventEmitter } from 'node:events';
import { ToolError } from './errors.ts';

/** A piece of work that can be cancelled and has a deadline. Whatever waits takes one. */
export class Call implements Disposable {
  readonly #controller = new AbortController();
  readonly #timer: NodeJS.Timeout;
  readonly #deadline: number;
  #stepOf?: Call;
  readonly #follow = () => this.#controller.abort(this.parent?.reason);
  readonly signal = this.#controller.signal;

  constructor(
    timeoutMs: number,
    private readonly parent?: AbortSignal,
    onTimeout = () =>
      new ToolError('timeout', `No answer within ${timeoutMs} ms.`, {
        hint: 'Check the app and its device with get_apps, then try again.',
      }),
  ) {
    setMaxListeners(0, this.signal);
    this.#deadline = performance.now() + timeoutMs;
    this.#timer = setTimeout(() => this.#controller.abort(onTimeout()), timeoutMs);
    if (parent?.aborted) this.#follow();
    else if (parent) {
      setMaxListeners(0, parent);
      parent.addEventListener('abort', this.#follow, { once: true });
    }
  }

  get remainingMs(): number {
    return Math.min(Math.max(0, this.#deadline - performance.now()), this.#stepOf?.remainingMs ?? Infinity);
  }

  /** A step of this call with a shorter deadline of its own. */
  step(timeoutMs: number, onTimeout?: () => ToolError): Call {
    const step = new Call(timeoutMs, this.signal, onTimeout);
    step.#stepOf = this;
    return step;
  }

  /** Settles as `work` does, unless the call ends first. */
  race<T>(work: PromiseLike<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const abort = () => reject(this.signal.reason as Error);
      if (this.signal.aborted) abort();
      else this.signal.addEventListener('abort', abort, { once: true });
      void Promise.resolve(work)
        .then(resolve, reject)
        .finally(() => this.signal.removeEventListener('abort', abort));
    });
  }

  /** The outcome of `work`, or undefined when it takes longer than `timeoutMs`. */
  async within<T>(timeoutMs: number, work: PromiseLike<T>): Promise<T | undefined> {
    let timer: NodeJS.Timeout | undefined;
    try {
      return await this.race(
        Promise.race([
          work,
          new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), timeoutMs))),
        ]),
      );
    } finally {
      clearTimeout(timer);
    }
  }

  /** Checks now and after each `event` until `check` gives a value; undefined when `timeoutMs` passes first. */
  async until<T>(
    source: Pick<EventEmitter, 'on' | 'off'>,
    event: string,
    check: () => T | undefined | false,
    timeoutMs = this.remainingMs + 1,
  ): Promise<T | undefined> {
    let listener = () => {};
    const found = new Promise<T>((resolve, reject) => {
      listener = () => {
        try {
          const value = check();
          if (value !== undefined && value !== false) resolve(value);
        } catch (error) {
          reject(error as Error);
        }
      };
    });
    source.on(event, listener);
    listener();
    try {
      return await this.within(timeoutMs, found);
    } finally {
      source.off(event, listener);
    }
  }

  cancel(reason: ToolError): void {
    this.#controller.abort(reason);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
    this.parent?.removeEventListener('abort', this.#follow);
  }
}
