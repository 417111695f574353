import { EventEmitter } from 'node:events';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import WebSocket from 'ws';
import { hasCode, ToolError } from '../../base/errors.ts';
import { parseJson } from '../../base/parse-json.ts';
import { PendingRequests } from '../pending-requests.ts';

type Commands = ProtocolMapping.Commands & {
  'ReactNativeApplication.enable': { paramsType: []; returnType: void };
};
type Events = ProtocolMapping.Events;

export type CdpMethod = keyof Commands;
export type CdpParams<Method extends CdpMethod> = Commands[Method]['paramsType'];
export type CdpResult<Method extends CdpMethod> = Commands[Method]['returnType'];

/** An event's name and its parameters. Testing the name gives the parameters their type. */
export type CdpEvent = {
  [Name in keyof Events]: [method: Name, params: Events[Name] extends [infer Params] ? Params : object];
}[keyof Events];

export interface CdpEvents {
  event: CdpEvent;
}

/** One Chrome DevTools Protocol session. `send` rejects with a `CdpError` when the other side refuses. */
export interface Cdp extends EventEmitter<CdpEvents> {
  send<Method extends CdpMethod>(method: Method, ...params: CdpParams<Method>): Promise<CdpResult<Method>>;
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
  readonly #pending = new PendingRequests();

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
      this.#pending.rejectAll(() => connectionClosed(failure));
    });
  }

  send<Method extends CdpMethod>(method: Method, ...[params]: CdpParams<Method>): Promise<CdpResult<Method>> {
    const socket = this.#socket;
    // While it is only closing, the request waits for `close`, which carries the reason.
    if (socket.readyState === WebSocket.CLOSED) return Promise.reject(connectionClosed());
    const { id, answer } = this.#pending.add<CdpResult<Method>>();
    const write = () => socket.send(JSON.stringify({ id, method, params: params ?? {} }));
    if (socket.readyState === WebSocket.CONNECTING) socket.once('open', write);
    else write();
    return answer;
  }

  /** Closing the session drops its listeners and refuses its commands. The socket stays open. */
  newSession(): Cdp {
    const events = new EventEmitter<CdpEvents>();
    const forward = (...event: CdpEvent) => events.emit('event', ...event);
    let isClosed = false;
    this.on('event', forward);
    return Object.assign(events, {
      send: <Method extends CdpMethod>(method: Method, ...params: CdpParams<Method>) =>
        isClosed ? Promise.reject(connectionClosed()) : this.send(method, ...params),
      close: () => {
        isClosed = true;
        this.off('event', forward);
      },
    });
  }

  #receive(text: string): void {
    const { id = 0, method, params, result, error } = (parseJson(text) ?? {}) as CdpMessage;
    if (method) this.emit('event', ...([method, params ?? {}] as CdpEvent));
    else if (error) this.#pending.reject(id, new CdpError(error.message));
    else this.#pending.resolve(id, result);
  }
}
