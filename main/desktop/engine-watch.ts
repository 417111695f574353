import { EventEmitter } from 'node:events';
import { WebSocket } from 'ws';
import type { AppSummary } from '../../shared/apps.ts';
import {
  SOCKET_PATH,
  TOKEN_PROTOCOL,
  type EngineMessage,
  type ParamsOf,
  type Pushes,
} from '../../shared/dashboard/protocol.ts';
import type { Entry } from '../../shared/timeline/entry.ts';

const RECONNECT_MS = 1000;

/** What the tray and the menus know of the engine. It asks as a page does, so a headless engine serves as well as a hosted one. */
export class EngineWatch extends EventEmitter<{ changed: []; entry: [Entry] }> {
  isOnline = false;
  paused = false;
  readOnly = false;
  apps: AppSummary[] = [];
  #socket?: WebSocket;
  #isClosed = false;

  constructor(private readonly dashboardUrl: string) {
    super();
    this.#connect();
  }

  set(params: ParamsOf<'control.set'>): void {
    if (this.isOnline) this.#socket?.send(JSON.stringify({ id: 0, method: 'control.set', params }));
  }

  close(): void {
    this.#isClosed = true;
    this.#socket?.terminate();
  }

  #connect(): void {
    if (this.#isClosed) return;
    const { host, hash } = new URL(this.dashboardUrl);
    const socket = (this.#socket = new WebSocket(`ws://${host}${SOCKET_PATH}`, TOKEN_PROTOCOL + hash.slice(1)));
    socket.on('message', (data: Buffer) => this.#hear(JSON.parse(data.toString()) as EngineMessage));
    // `close` follows every error.
    socket.on('error', () => {});
    socket.on('close', () => {
      const wasOnline = this.isOnline;
      this.isOnline = false;
      if (wasOnline && !this.#isClosed) this.emit('changed');
      setTimeout(() => this.#connect(), RECONNECT_MS).unref();
    });
  }

  #hear(message: EngineMessage): void {
    if (!('topic' in message)) return;
    const { topic, data } = message;
    if (topic === 'entries') return (data as Pushes['entries']).forEach((entry) => this.emit('entry', entry));
    if (topic === 'apps') this.apps = data as Pushes['apps'];
    else if (topic === 'control') ({ paused: this.paused, readOnly: this.readOnly } = data as Pushes['control']);
    else return;
    this.isOnline = true;
    this.emit('changed');
  }
}
