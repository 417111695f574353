import { EventEmitter, once } from 'node:events';
import WebSocket from 'ws';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';

export interface CdpEvents {
  event: [method: string, params: unknown];
  close: [reason: string];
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

interface CdpMessage {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

export class CdpSocket extends EventEmitter<CdpEvents> implements Cdp {
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #nextId = 1;

  private constructor(private readonly socket: WebSocket) {
    super();
    socket.on('message', (data: Buffer) => this.#receive(data.toString()));
    // `close` follows every error.
    socket.on('error', () => {});
    socket.on('close', (_code, reason) => {
      this.emit('close', reason.toString());
      for (const { reject } of this.#waiting.values()) reject(connectionClosed());
    });
  }

  static async open(url: string, origin: string, call: Call): Promise<CdpSocket> {
    // One message a turn, so that whoever awaits an answer has it before the event that came after it.
    const socket = new WebSocket(url, { origin, perMessageDeflate: false, allowSynchronousEvents: false });
    const cdp = new CdpSocket(socket);
    await call.race(once(socket, 'open')).catch((error: unknown) => {
      cdp.close();
      throw error;
    });
    return cdp;
  }

  send<Result>(method: string, params: object = {}): Promise<Result> {
    return new Promise((resolve, reject) => {
      // While it is only closing, the request waits for `close`, which carries the reason.
      if (this.socket.readyState === WebSocket.CLOSED) return reject(connectionClosed());
      const id = this.#nextId++;
      this.#waiting.set(id, { resolve, reject });
      this.socket.send(JSON.stringify({ id, method, params }));
    });
  }

  close(): void {
    this.socket.terminate();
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
