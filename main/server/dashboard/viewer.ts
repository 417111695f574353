import type { EventEmitter } from 'node:events';
import type { WebSocket } from 'ws';
import type { z } from 'zod';
import {
  DEVELOPER_ID,
  type MethodName,
  type ParamsOf,
  type Pushes,
  type ResultOf,
} from '../../../shared/dashboard/protocol.ts';
import { createResponder, type Handler } from '../../../shared/dashboard/rpc.ts';
import type { Caller } from '../../../shared/timeline/call.ts';
import { describeError } from '../../base/errors.ts';
import { recordFault } from '../../base/faults.ts';
import { cancelled } from '../../calls/pipeline.ts';

export const DEVELOPER: Caller = { id: DEVELOPER_ID, name: 'developer', role: 'developer' };
const CONGESTED_BYTES = 2 * 1024 * 1024;
const COALESCE_MS = 10;
export const CONGESTED_RETRY_MS = 500;

/** One feature's side of the dashboard, set up for each page that connects. */
export type Channel<Services> = (viewer: Viewer, services: Services) => void;

/** One connected dashboard page. */
export class Viewer {
  readonly #closed = new AbortController();
  readonly #handlers = new Map<string, Handler>();
  /** Aborts when the page goes away. */
  readonly signal = this.#closed.signal;

  constructor(
    private readonly socket: WebSocket,
    readonly engineId: string,
  ) {
    socket.setMaxListeners(0);
    const answer = createResponder(
      (text) => socket.send(text),
      (method) => this.#handlerOf(method),
      describeError,
    );
    socket.on('message', (data: Buffer) => void answer(data.toString()).catch(recordFault));
    // `close` follows every error.
    socket.on('error', () => {});
    socket.on('close', () => this.#closed.abort(cancelled('the dashboard closing')));
  }

  /** True while the page is behind. Senders then hold back, so that a slow page costs the engine nothing. */
  get isCongested(): boolean {
    return this.socket.bufferedAmount > CONGESTED_BYTES;
  }

  handle<Name extends MethodName>(
    name: Name,
    schema: z.ZodType<ParamsOf<Name>>,
    handler: (params: ParamsOf<Name>) => ResultOf<Name> | Promise<ResultOf<Name>>,
  ): void {
    this.#handlers.set(name, (params) => {
      const parsed = schema.safeParse(params);
      if (parsed.success) return handler(parsed.data);
      throw new Error(
        parsed.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': ')).join('; '),
      );
    });
  }

  /** Redact first: nothing here does. */
  push<Topic extends keyof Pushes>(topic: Topic, data: Pushes[Topic]): void {
    this.socket.send(JSON.stringify({ topic, data }));
  }

  /** Pushes a value now and after each `event`. A page that is behind gets only the latest. */
  mirror<Topic extends keyof Pushes>(
    topic: Topic,
    source: Pick<EventEmitter, 'on' | 'off'>,
    event: string,
    read: () => Pushes[Topic],
    intervalMs = COALESCE_MS,
  ): void {
    let timer: NodeJS.Timeout | undefined;
    let sent: string | undefined;
    const send = () => {
      timer = this.isCongested ? setTimeout(send, CONGESTED_RETRY_MS) : undefined;
      if (timer) return;
      const message = JSON.stringify({ topic, data: read() });
      if (message !== sent) this.socket.send((sent = message));
    };
    const schedule = () => void (timer ??= setTimeout(send, intervalMs));
    send();
    source.on(event, schedule);
    this.onClose(() => {
      clearTimeout(timer);
      source.off(event, schedule);
    });
  }

  onClose(cleanUp: () => void): void {
    this.socket.once('close', cleanUp);
  }

  #handlerOf(method: string): Handler {
    const unknown = () => Promise.reject(new Error(`This engine has no method ${method}. Reload the page.`));
    return this.#handlers.get(method) ?? unknown;
  }
}
