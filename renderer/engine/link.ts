import {
  SOCKET_PATH,
  TOKEN_PROTOCOL,
  type EngineMessage,
  type MethodName,
  type ParamsOf,
  type Pushes,
  type ResultOf,
} from '../../shared/dashboard/protocol.ts';

const RECONNECT_MS = 500;

type Topics = Pushes & { closed: undefined };

/** The page's one connection to the engine. It reconnects by itself. */
export class EngineLink {
  readonly #listeners = new Map<string, Set<(data: never) => void>>();
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #socket?: WebSocket;
  #nextId = 1;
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
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return reject(new Error('The engine is not connected.'));
      const id = this.#nextId++;
      this.#waiting.set(id, { resolve, reject });
      this.#socket.send(JSON.stringify({ id, method, params }));
    });
  }

  #emit(topic: string, data?: unknown): void {
    this.#listeners.get(topic)?.forEach((listener) => listener(data as never));
  }

  #connect(): void {
    const socket = (this.#socket = new WebSocket(`ws://${location.host}${SOCKET_PATH}`, TOKEN_PROTOCOL + this.token));
    socket.addEventListener('message', ({ data }: MessageEvent<string>) => {
      const message = JSON.parse(data) as EngineMessage;
      if ('topic' in message) return this.#emit(message.topic, message.data);
      const waiting = this.#waiting.get(message.id);
      this.#waiting.delete(message.id);
      if (message.error === undefined) waiting?.resolve(message.result as never);
      else waiting?.reject(new Error(message.error));
    });
    socket.addEventListener('close', () => {
      for (const { reject } of this.#waiting.values()) reject(new Error('The engine went away.'));
      this.#waiting.clear();
      if (!this.#isRestarting) this.#emit('closed');
      setTimeout(() => this.#connect(), this.#isRestarting ? 0 : RECONNECT_MS);
      this.#isRestarting = false;
    });
  }
}
