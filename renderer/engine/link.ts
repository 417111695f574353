import {
  SOCKET_PATH,
  TOKEN_PROTOCOL,
  type MethodName,
  type ParamsOf,
  type Pushes,
  type ResultOf,
} from '../../shared/dashboard/protocol.ts';
import { createRequester, type Requester } from '../../shared/dashboard/rpc.ts';

const RECONNECT_MS = 500;

type Topics = Pushes & { closed: undefined };

/** The page's one connection to the engine. It reconnects by itself. */
export class EngineLink {
  readonly #listeners = new Map<string, Set<(data: never) => void>>();
  #socket?: WebSocket;
  #requester?: Requester;
  #isRestarting = false;
  readonly hasToken: boolean;

  constructor(readonly token: string) {
    this.hasToken = /^[\w-]+$/.test(token);
    if (this.hasToken) this.#connect();
  }

  /** Starts over, so that the engine sends everything again. */
  reconnect(): void {
    this.#isRestarting = this.#socket?.readyState === WebSocket.OPEN;
    this.#socket?.close();
  }

  /** Returns the function that stops listening. */
  on<Topic extends keyof Topics>(topic: Topic, listener: (data: Topics[Topic]) => void): () => void {
    const listeners = this.#listeners.get(topic) ?? new Set();
    this.#listeners.set(topic, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  request<Name extends MethodName>(method: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    if (this.#requester && this.#socket?.readyState === WebSocket.OPEN) return this.#requester.request(method, params);
    return Promise.reject(new Error('The engine is not connected.'));
  }

  #emit(topic: string, data?: unknown): void {
    this.#listeners.get(topic)?.forEach((listener) => listener(data as never));
  }

  #connect(): void {
    const socket = (this.#socket = new WebSocket(`ws://${location.host}${SOCKET_PATH}`, TOKEN_PROTOCOL + this.token));
    const requester = (this.#requester = createRequester(
      (text) => socket.send(text),
      (topic, data) => this.#emit(topic, data),
    ));
    socket.addEventListener('message', ({ data }: MessageEvent<string>) => requester.receive(data));
    socket.addEventListener('close', () => {
      requester.close(new Error('The engine went away.'));
      if (!this.#isRestarting) this.#emit('closed');
      setTimeout(() => this.#connect(), this.#isRestarting ? 0 : RECONNECT_MS);
      this.#isRestarting = false;
    });
  }
}
