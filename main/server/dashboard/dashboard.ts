import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import type { Pipeline } from '../../calls/pipeline.ts';
import type { Services } from '../../features/services.ts';
import { MAX_BODY_BYTES } from '../json-rpc.ts';
import { CHANNELS } from '../../features/channels.ts';
import { Viewer } from './viewer.ts';

/** The WebSocket side of the dashboard. */
export class Dashboard {
  readonly #runId = randomUUID();
  readonly #sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_BODY_BYTES });

  constructor(
    private readonly services: Services,
    private readonly pipeline: Pipeline,
  ) {}

  accept(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    this.#sockets.handleUpgrade(request, socket, head, (webSocket) => {
      const viewer = new Viewer(webSocket, this.#runId);
      for (const channel of CHANNELS) channel(viewer, this.services, this.pipeline);
    });
  }

  close(): void {
    for (const client of this.#sockets.clients) client.terminate();
  }
}
