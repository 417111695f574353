import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'ws';
import type { AppSummary } from '../../../shared/apps.ts';
import type { FlowReport } from '../../../shared/dashboard/flow.ts';
import {
  SOCKET_PATH,
  TOKEN_PROTOCOL,
  type EngineMessage,
  type MethodName,
  type ParamsOf,
  type ResultOf,
} from '../../../shared/dashboard/protocol.ts';

/** Follows an engine as the dashboard does, because an MCP call tells nothing until it ends. */
export class EngineWatch extends EventEmitter<{ apps: []; report: [FlowReport] }> implements Disposable {
  apps: AppSummary[] = [];
  readonly #answers = new EventEmitter();
  #nextId = 1;

  private constructor(private readonly socket: WebSocket) {
    super();
    socket.on('message', (data: Buffer) => this.#receive(JSON.parse(data.toString()) as EngineMessage));
    // The call that is being watched reports a lost engine.
    socket.on('error', () => {});
  }

  static async open(dashboardUrl: string): Promise<EngineWatch> {
    const { host, hash } = new URL(dashboardUrl);
    const watch = new EngineWatch(new WebSocket(`ws://${host}${SOCKET_PATH}`, TOKEN_PROTOCOL + hash.slice(1)));
    await once(watch.socket, 'open');
    return watch;
  }

  async request<Name extends MethodName>(method: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    const id = this.#nextId++;
    this.socket.send(JSON.stringify({ id, method, params }));
    const [{ result, error }] = (await once(this.#answers, String(id), { signal: AbortSignal.timeout(60_000) })) as [
      { result: ResultOf<Name>; error?: string },
    ];
    if (error) throw new Error(error);
    return result;
  }

  [Symbol.dispose](): void {
    this.socket.terminate();
  }

  #receive(message: EngineMessage): void {
    if ('id' in message) this.#answers.emit(String(message.id), message);
    else if (message.topic === 'flowReport') this.emit('report', message.data as FlowReport);
    else if (message.topic === 'apps') {
      this.apps = message.data as AppSummary[];
      this.emit('apps');
    }
  }
}
