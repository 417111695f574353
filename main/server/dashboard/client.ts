import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'ws';
import type { AppSummary } from '../../../shared/apps.ts';
import {
  SOCKET_PATH,
  TOKEN_PROTOCOL,
  type EngineMessage,
  type MethodName,
  type ParamsOf,
  type Pushes,
  type ResultOf,
} from '../../../shared/dashboard/protocol.ts';

const ANSWER_TIMEOUT_MS = 60_000;

type Events = { [Topic in keyof Pushes]: [Pushes[Topic]] } & { closed: [] };

/** Follows an engine as a page does. Each push is an event. */
export class DashboardClient extends EventEmitter<Events> implements Disposable {
  apps: AppSummary[] = [];
  readonly #socket: WebSocket;
  readonly #answers = new EventEmitter();
  #nextId = 1;

  constructor(dashboardUrl: string) {
    super();
    const { host, hash } = new URL(dashboardUrl);
    this.on('apps', (apps) => (this.apps = apps));
    this.#socket = new WebSocket(`ws://${host}${SOCKET_PATH}`, TOKEN_PROTOCOL + hash.slice(1))
      .on('message', (data: Buffer) => {
        const message = JSON.parse(data.toString()) as EngineMessage;
        if ('id' in message) this.#answers.emit(String(message.id), message);
        else (this as EventEmitter).emit(message.topic, message.data);
      })
      // `close` follows every error.
      .on('error', () => {})
      .on('close', () => this.emit('closed'));
  }

  async request<Name extends MethodName>(method: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    if (this.#socket.readyState === WebSocket.CONNECTING) await once(this.#socket, 'open');
    if (this.#socket.readyState !== WebSocket.OPEN) throw new Error('The engine went away.');
    const id = this.#nextId++;
    this.#socket.send(JSON.stringify({ id, method, params }));
    const [{ result, error }] = (await once(this.#answers, String(id), {
      signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS),
    })) as [{ result: ResultOf<Name>; error?: string }];
    if (error) throw new Error(error);
    return result;
  }

  [Symbol.dispose](): void {
    this.#socket.terminate();
  }
}
