import WebSocket from 'ws';
import type { App } from '../system/app.ts';

export interface MetroMessage {
  method?: string;
  event?: string;
  payload?: { pageId: string; sessionId: string; wrappedEvent: string };
}

interface Handlers {
  onMessage(message: MetroMessage): void;
  onLost?(): void;
  /** Whether the wait between tries doubles. */
  backsOff?(): boolean;
}

const RETRY_MS = 2000;
const MAX_RETRY_MS = 120_000;

/** A socket that the app's process keeps open to Metro. A launch or a reload does not wait for the next try. */
export class MetroSocket {
  #socket?: WebSocket;
  #retry?: NodeJS.Timeout;
  #retryMs = RETRY_MS;

  constructor(
    private readonly app: App,
    private readonly path: string,
    private readonly handlers: Handlers,
  ) {
    app.on('loading', () => this.#socket ?? this.#connect());
    app.on('killed', () => {
      clearTimeout(this.#retry);
      this.#retryMs = RETRY_MS;
      this.#abandon()?.terminate();
    });
  }

  send(message: object): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** After a change of network the old connection is dead, but Metro does not know that when the new one arrives. */
  replace(): void {
    if (!this.app.pid) return;
    const old = this.#abandon();
    const end = () => old?.terminate();
    this.#connect().once('open', end).once('close', end);
  }

  #abandon(): WebSocket | undefined {
    const socket = this.#socket;
    this.#socket = undefined;
    if (socket) this.handlers.onLost?.();
    return socket;
  }

  #connect(): WebSocket {
    clearTimeout(this.#retry);
    const socket = (this.#socket = new WebSocket(`ws://${this.app.metro.host}${this.path}`));
    socket.on('open', () => (this.#retryMs = RETRY_MS));
    socket.on('message', (data: Buffer) => {
      if (socket === this.#socket) this.handlers.onMessage(JSON.parse(data.toString()) as MetroMessage);
    });
    // `close` follows every error.
    socket.on('error', () => {});
    socket.on('close', () => {
      if (socket !== this.#socket) return;
      this.#abandon();
      this.#retry = setTimeout(() => this.#connect(), this.#retryMs);
      if (this.handlers.backsOff?.()) this.#retryMs = Math.min(2 * this.#retryMs, MAX_RETRY_MS);
    });
    return socket;
  }
}
