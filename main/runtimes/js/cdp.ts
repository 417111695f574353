import { EventEmitter } from 'node:events';
import WebSocket from 'ws';
import { hasCode, ToolError } from '../../base/errors.ts';

export interface CdpEvents {
  event: [method: string, params: unknown];
}

/** One Chrome DevTools Protocol session. `send` rejects with a `CdpError` when the other side refuses. */
export interface Cdp extends EventEmitter<CdpEvents> {
  send<Result = unknown>(method: string, params?: object): Promise<Result>;
  close(): void;
}

/** A refusal. Most come from an app that is between two contexts. */
export class CdpError extends ToolError {
  constructor(message: string) {
    super('app_refused', message, { hint: 'The app may be reloading: check get_apps, then try again.' });
  }
}

export const connectionClosed = (cause?: unknown): ToolError =>
  new ToolError('app_gone', 'The connection to the app closed.', { hint: 'get_apps shows when it is back.', cause });

/** An app that is reloading refuses, or loses, what is sent to it. The context that follows is announced. */
export function unlessBetweenContexts(error: unknown): undefined {
  if (error instanceof CdpError || hasCode(error, 'app_reloaded')) return undefined;
  throw error;
}

interface CdpMessage {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

/** A debugger's WebSocket, which closes when `signal` aborts. Several sessions can use it, one after the other. */
export class CdpSocket extends EventEmitter<CdpEvents & { close: [reason: string] }> {
  /** Whether the server turned the socket away, or dropped it without a reason. */
  wasRefused = false;
  readonly #socket: WebSocket;
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #nextId = 1;

  constructor(url: string, origin: string | undefined, signal: AbortSignal) {
    super();
    // One message a turn, so that whoever awaits an answer has it before the event that came after it.
    const socket = new WebSocket(url, { origin, perMessageDeflate: false, allowSynchronousEvents: false });
    const terminate = () => socket.terminate();
    let failure: Error | undefined;
    this.#socket = socket;
    signal.addEventListener('abort', terminate);
    socket.on('message', (data: Buffer) => this.#receive(data.toString()));
    // `close` follows every error.
    socket.on('error', (error) => (failure = error));
    socket.on('close', (_code, reason) => {
      signal.removeEventListener('abort', terminate);
      this.wasRefused = !reason.length && !signal.aborted && !hasCode(failure, 'ECONNREFUSED');
      this.emit('close', reason.toString());
      for (const { reject } of this.#waiting.values()) reject(connectionClosed(failure));
    });
  }

  send<Result>(method: string, params: object = {}): Promise<Result> {
    const socket = this.#socket;
    return new Promise((resolve, reject) => {
      // While it is only closing, the request waits for `close`, which carries the reason.
      if (socket.readyState === WebSocket.CLOSED) return reject(connectionClosed());
      const id = this.#nextId++;
      const write = () => socket.send(JSON.stringify({ id, method, params }));
      this.#waiting.set(id, { resolve, reject });
      if (socket.readyState === WebSocket.CONNECTING) socket.once('open', write);
      else write();
    });
  }

  /** Closing the session drops its listeners and refuses its commands. The socket stays open. */
  newSession(): Cdp {
    const events = new EventEmitter<CdpEvents>();
    const forward = (method: string, params: unknown) => events.emit('event', method, params);
    let isClosed = false;
    this.on('event', forward);
    return Object.assign(events, {
      send: <Result>(method: string, params?: object) =>
        isClosed ? Promise.reject(connectionClosed()) : this.send<Result>(method, params),
      close: () => {
        isClosed = true;
        this.off('event', forward);
      },
    });
  }

  #receive(text: string): void {
    let message: CdpMessage;
    try {
      message = { ...(JSON.parse(text) as CdpMessage) };
    } catch {
      // Not ours to answer: no request can be matched to it.
      return;
    }
    if (message.method) return void this.emit('event', message.method, message.params ?? {});
    const waiting = this.#waiting.get(message.id ?? 0);
    this.#waiting.delete(message.id ?? 0);
    if (message.error) waiting?.reject(new CdpError(message.error.message));
    else waiting?.resolve(message.result as never);
  }
}
