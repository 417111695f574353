import { EventEmitter, once } from 'node:events';
import WebSocket from 'ws';
import type { Call } from '../../base/call.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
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

const vmGone = () => new ToolError('app_gone', 'The Dart VM closed the connection.', { hint: 'Start the app again.' });

/** One JSON-RPC connection to a Dart VM service. */
export class VmService extends EventEmitter<{ event: [stream: string, event: VmEvent]; close: [] }> {
  readonly #waiting = new Map<string, { resolve(result: never): void; reject(error: Error): void }>();
  #nextId = 1;

  private constructor(private readonly socket: WebSocket) {
    super();
    socket.on('message', (data: Buffer) => this.#receive(data.toString()));
    // `close` follows every error.
    socket.on('error', () => {});
    socket.on('close', () => {
      this.emit('close');
      for (const { reject } of this.#waiting.values()) reject(vmGone());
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
    const id = String(this.#nextId++);
    const answer = new Promise<Result>((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    this.socket.send(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
    return call.race(answer).finally(() => this.#waiting.delete(id));
  }

  close(): void {
    this.socket.terminate();
  }

  #receive(text: string): void {
    let message: Message;
    try {
      message = { ...(JSON.parse(text) as Message) };
    } catch {
      // No request can be matched to it.
      return;
    }
    const { id = '', params, error, result } = message;
    if (params?.streamId && params.event) this.emit('event', params.streamId, params.event);
    else if (error) this.#waiting.get(id)?.reject(new VmError(error.code, error.data?.details ?? error.message));
    else this.#waiting.get(id)?.resolve(result as never);
  }
}
