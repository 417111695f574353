// The two ends of the dashboard's socket. Requests and their answers are birpc's messages, and a push is `{topic, data}`.
import { createBirpc } from 'birpc';
import type { MethodName, ParamsOf, Pushes, ResultOf } from './protocol.ts';

type Send = (text: string) => void;
export type Handler = (params: unknown) => unknown;

/** The end that a page, or another follower of the engine, holds for one connection. */
export interface Requester {
  request<Name extends MethodName>(method: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>>;
  receive(text: string): void;
  /** Fails the requests that have no answer yet. */
  close(reason: Error): void;
}

const NO_TIMEOUT = -1;

export function createRequester(
  send: Send,
  onPush: (topic: keyof Pushes, data: unknown) => void,
  timeoutMs = NO_TIMEOUT,
): Requester {
  let deliver: (answer: object) => void;
  const rpc = createBirpc<Record<string, (...params: unknown[]) => unknown>, object, false>(
    {},
    {
      post: (request) => send(JSON.stringify(request)),
      on: (listener) => void (deliver = listener),
      proxify: false,
      timeout: timeoutMs,
      onTimeoutError(method) {
        throw new Error(`The engine did not answer ${method} within ${timeoutMs} ms.`);
      },
    },
  );
  return {
    // In a list, JSON would turn absent parameters into null.
    request: (method, params) => rpc.$call(method, ...(params === undefined ? [] : [params])) as Promise<never>,
    receive(text) {
      const message = JSON.parse(text) as { topic: keyof Pushes; data: unknown } | { e?: string };
      if ('topic' in message) onPush(message.topic, message.data);
      else deliver({ ...message, e: message.e === undefined ? undefined : new Error(message.e) });
    },
    close: (reason) => rpc.$close(reason),
  };
}

/** The engine's end. It gives the function that answers one message, which rejects when that is no request. */
export function createResponder(
  send: Send,
  handlerOf: (method: string) => Handler,
  describe: (error: unknown) => string,
): (text: string) => Promise<void> {
  let answer: (text: string) => unknown;
  createBirpc(
    {},
    {
      post: send,
      on: (listener) => void (answer = listener),
      serialize: (reply: object) => JSON.stringify('e' in reply ? { ...reply, e: describe(reply.e) } : reply),
      deserialize: (text: string): unknown => JSON.parse(text),
      resolver: handlerOf,
      // A result that cannot be sent is answered with the reason.
      onGeneralError: (_error, method) => method !== undefined,
    },
  );
  return async (text) => void (await answer(text));
}
