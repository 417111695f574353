import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'ws';
import type { AppSummary } from '../../../shared/apps.ts';
import {
  SOCKET_PATH,
  TOKEN_PROTOCOL,
  type MethodName,
  type ParamsOf,
  type Pushes,
  type ResultOf,
} from '../../../shared/dashboard/protocol.ts';
import { createRequester } from '../../../shared/dashboard/rpc.ts';
import { ToolError } from '../../base/errors.ts';

const ANSWER_TIMEOUT_MS = 60_000;

const wentAway = (cause?: unknown) =>
  new ToolError('no_engine', 'The engine went away.', { hint: 'Start it again with `appglass`.', cause });

type Events = { [Topic in keyof Pushes]: [Pushes[Topic]] } & { closed: [] };

/** Follows an engine as a page does. Each push is an event. */
export class DashboardClient extends EventEmitter<Events> implements Disposable {
  apps: AppSummary[] = [];
  readonly #socket: WebSocket;
  readonly #requester = createRequester(
    (text) => this.#socket.send(text),
    (topic, data) => (this as EventEmitter).emit(topic, data),
    ANSWER_TIMEOUT_MS,
  );

  constructor(dashboardUrl: string) {
    super();
    const { host, hash } = new URL(dashboardUrl);
    this.on('apps', (apps) => (this.apps = apps));
    this.#socket = new WebSocket(`ws://${host}${SOCKET_PATH}`, TOKEN_PROTOCOL + hash.slice(1))
      .on('message', (data: Buffer) => this.#requester.receive(data.toString()))
      // `close` follows every error.
      .on('error', () => {})
      .on('close', () => {
        this.#requester.close(wentAway());
        this.emit('closed');
      });
  }

  async request<Name extends MethodName>(method: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    if (this.#socket.readyState === WebSocket.CONNECTING)
      await once(this.#socket, 'open').catch((cause: unknown) => Promise.reject(wentAway(cause)));
    if (this.#socket.readyState !== WebSocket.OPEN) throw wentAway();
    return this.#requester.request(method, params);
  }

  [Symbol.dispose](): void {
    this.#socket.terminate();
  }
}
