import { receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';

type Methods<T> = { [Name in keyof T]: (...args: never[]) => unknown };
type Arguments<T> = T extends (...args: infer Args) => unknown ? Args : never;
type Result<T> = T extends (...args: never[]) => infer Value ? Awaited<Value> : never;
type Functions = Record<string, (...args: unknown[]) => unknown>;

/** A message that takes no answer. It goes past birpc, which would drop an error that its handler throws. */
interface Told {
  told: string;
  args: unknown[];
}

/** A question as birpc sends it: its id, method and arguments. */
interface Question {
  i: string;
  m: string;
  a: unknown[];
}

/** Typed calls between the system's thread and an app's. Once it closes, every open question is answered with undefined. */
export class Channel<Remote extends Methods<Remote>> {
  readonly #rpc: BirpcReturn<Functions, object, false>;

  constructor(
    private readonly port: MessagePort,
    local: object,
  ) {
    this.#rpc = createBirpc<Functions, object, false>(local, {
      post: (message) => port.postMessage(message),
      on: (receive) =>
        void port.on('message', (message: Told | Question) => {
          if (this.#rpc.$closed) return;
          if ('told' in message) (local as Functions)[message.told]?.(...message.args);
          else receive(message);
        }),
      // An app may be busy or paused for any length of time.
      timeout: -1,
      proxify: false,
    });
  }

  tell<Name extends keyof Remote & string>(method: Name, ...args: Arguments<Remote[Name]>): void {
    this.port.postMessage({ told: method, args } satisfies Told);
  }

  async ask<Name extends keyof Remote & string>(
    method: Name,
    ...args: Arguments<Remote[Name]>
  ): Promise<Result<Remote[Name]> | undefined> {
    try {
      return (await this.#rpc.$call(method, ...args)) as Result<Remote[Name]>;
    } catch (error) {
      if (this.#rpc.$closed) return undefined;
      throw error;
    }
  }

  close(): void {
    this.#rpc.$close();
    this.port.close();
  }
}

/**
 * Answers a Channel's questions with no promise in between. birpc's own answers need one, and none settles while the
 * app's code is busy or paused. The function that is returned answers those that are waiting, from inside such code.
 */
export function answerAtOnce(port: MessagePort, local: object): () => void {
  function answer({ i, m, a }: Question): void {
    try {
      const result = (local as Functions)[m]?.(...a);
      // Pixels move to the other thread instead of being copied.
      port.postMessage({ t: 's', i, r: result }, result instanceof ArrayBuffer ? [result] : []);
    } catch (error) {
      port.postMessage({ t: 's', i, e: error });
    }
  }
  port.on('message', answer);
  return () => {
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
      answer(next.message as Question);
  };
}
