import { EventEmitter, once } from 'node:events';
import WebSocket from 'ws';
import type { Call } from '../../base/call.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { parseJson } from '../../base/parse-json.ts';
import { PendingRequests } from '../pending-requests.ts';
import type { VmEvent } from './protocol.ts';

/** A body in the HTTP profile takes about four characters for each byte. */
const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;

interface Message {
  id?: string;
  result?: unknown;
  error?: { code: number; message: string; data?: { details?: string } };
  params?: { streamId?: string; event?: VmEvent };
}

/** The VM refused a request. */
export class VmError extends ToolError {
  constructor(
    readonly rpcCode: number,
    message: string,
  ) {
    super('vm_error', message, { hint: 'Check get_logs, and that the app is a debug build.' });
  }
}

export const vmGone = (): ToolError =>
  new ToolError('app_gone', 'The Dart VM closed the connection.', { hint: 'Start the app again.' });

/** One JSON-RPC connection to a Dart VM service. */
export class VmService extends EventEmitter<{ event: [stream: string, event: VmEvent]; close: [] }> {
  readonly #pending = new PendingRequests();

  private constructor(private readonly socket: WebSocket) {
    super();
    socket.on('message', (data: Buffer) => this.#receive(data.toString()));
    // `close` follows every error.
    socket.on('error', () => {});
    socket.on('close', () => {
      this.emit('close');
      this.#pending.rejectAll(vmGone);
    });
  }

  static async open(url: string, call: Call): Promise<VmService> {
    // Once DDS runs in front of a VM, the VM's own port redirects to it.
    const socket = new WebSocket(url, {
      followRedirects: true,
      maxRedirects: 1,
      // Whoever awaits an answer must go on before the event behind it is handled.
      allowSynchronousEvents: false,
      perMessageDeflate: false,
      maxPayload: MAX_MESSAGE_BYTES,
    });
    const service = new VmService(socket);
    await call.race(once(socket, 'open')).catch((cause: unknown) => {
      service.close();
      throw new ToolError('no_vm', `No Dart VM service answers at ${new URL(url).host}: ${messageOf(cause)}`, {
        hint: 'Use the whole address that the running app printed, token included: it changes with every run.',
        cause,
      });
    });
    return service;
  }

  get isOpen(): boolean {
    return this.socket.readyState === WebSocket.OPEN;
  }

  async send<Result>(method: string, params: object, call: Call): Promise<Result> {
    if (!this.isOpen) throw vmGone();
    const { id, answer } = this.#pending.add<Result>();
    this.socket.send(JSON.stringify({ jsonrpc: '2.0', id: String(id), method, params }));
    return call.race(answer).finally(() => this.#pending.forget(id));
  }

  close(): void {
    this.socket.terminate();
  }

  #receive(text: string): void {
    const { id, params, error, result } = (parseJson(text) ?? {}) as Message;
    if (params?.streamId && params.event) this.emit('event', params.streamId, params.event);
    else if (error) this.#pending.reject(Number(id), new VmError(error.code, error.data?.details ?? error.message));
    else this.#pending.resolve(Number(id), result);
  }
}
