import { receiveMessageOnPort, type MessagePort } from 'node:worker_threads';

type Methods<T> = { [Name in keyof T]: (...args: never[]) => unknown };
type Arguments<T> = T extends (...args: infer Args) => unknown ? Args : never;
type Result<T> = T extends (...args: never[]) => infer Value ? Awaited<Value> : never;
type Message = { id?: number; method: string; args: never[] } | { id: number; value?: unknown; error?: string };

/** Large byte arrays move to the other thread instead of being copied. */
const movable = (value: unknown) => (value instanceof ArrayBuffer ? [value] : []);

/** Typed calls between the system's thread and an app's. Once it closes, every open question is answered with undefined. */
export class Channel<Remote extends Methods<Remote>> {
  readonly #open = new Map<number, PromiseSettlers>();
  #lastId = 0;
  #closed = false;

  constructor(
    private readonly port: MessagePort,
    private readonly local: object,
  ) {
    port.on('message', (message: Message) => this.#receive(message));
  }

  tell<Name extends keyof Remote>(method: Name, ...args: Arguments<Remote[Name]>): void {
    this.port.postMessage({ method, args });
  }

  ask<Name extends keyof Remote>(
    method: Name,
    ...args: Arguments<Remote[Name]>
  ): Promise<Result<Remote[Name]> | undefined> {
    if (this.#closed) return Promise.resolve(undefined);
    const id = ++this.#lastId;
    this.port.postMessage({ id, method, args });
    return new Promise((resolve, reject) =>
      this.#open.set(id, { resolve: resolve as (value: unknown) => void, reject }),
    );
  }

  /** Handles what is waiting without returning to the event loop. */
  drain(): void {
    for (let next = receiveMessageOnPort(this.port); next; next = receiveMessageOnPort(this.port))
      this.#receive(next.message as Message);
  }

  close(): void {
    this.#closed = true;
    this.port.close();
    for (const { resolve } of this.#open.values()) resolve(undefined);
    this.#open.clear();
  }

  #receive(message: Message): void {
    if (this.#closed) return;
    if (!('method' in message)) {
      const question = this.#open.get(message.id);
      this.#open.delete(message.id);
      return message.error === undefined
        ? question?.resolve(message.value)
        : question?.reject(new Error(message.error));
    }
    const { id, method, args } = message;
    const call = () => (this.local as Record<string, (...args: never[]) => unknown>)[method]?.(...args);
    if (id === undefined) return void call();
    const answer = (value: unknown) => this.port.postMessage({ id, value }, movable(value));
    const refuse = (error: unknown) => this.port.postMessage({ id, error: String((error as Error).message) });
    try {
      const value = call();
      if (value instanceof Promise) value.then(answer, refuse);
      else answer(value);
    } catch (error) {
      refuse(error);
    }
  }
}

interface PromiseSettlers {
  resolve(value: unknown): void;
  reject(error: Error): void;
}
