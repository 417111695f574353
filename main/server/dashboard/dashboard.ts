import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { MAX_BODY_BYTES } from '../json-rpc.ts';
import { Viewer } from './viewer.ts';

/** The WebSocket side of the dashboard. */
export class Dashboard {
  readonly #engineId = randomUUID();
  readonly #sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_BODY_BYTES });

  constructor(private readonly channels: ((viewer: Viewer) => void)[]) {}

  accept(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    this.#sockets.handleUpgrade(request, socket, head, (webSocket) => {
      const viewer = new Viewer(webSocket, this.#engineId);
      for (const channel of this.channels) channel(viewer);
    });
  }

  close(): void {
    for (const client of this.#sockets.clients) client.terminate();
  }
}
