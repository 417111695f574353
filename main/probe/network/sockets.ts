import { MAX_FRAME_CHARS } from '../../../shared/network/content.ts';
import { appGlobal } from '../context.ts';
import { quietly } from '../quietly.ts';
import { headersOf } from './bodies.ts';
import type { Exchange, Traffic } from './exchange.ts';

const SWITCHING_PROTOCOLS = 101;
const CLEAN_CLOSE_CODES = [1000, 1001, 1005];

function tellFrame(exchange: Exchange | undefined, data: unknown, sent: boolean): void {
  if (!exchange) return;
  const { byteLength, size } = data as { byteLength?: number; size?: number };
  const content =
    typeof data === 'string'
      ? { text: data.slice(0, MAX_FRAME_CHARS), bytes: data.length }
      : { bytes: byteLength ?? size };
  exchange.tell({ frame: { sent, atMs: Date.now() - exchange.startedAt, ...content } });
}

/** Records WebSockets and their frames. One that was opened before we came is picked up when it next sends. */
export function hookSockets(Socket: typeof WebSocket, traffic: Traffic): void {
  const all = new WeakMap<WebSocket, Exchange | undefined>();

  function watch(socket: WebSocket, headers?: unknown): Exchange | undefined {
    if (all.has(socket)) return all.get(socket);
    const exchange = traffic.create(socket.url);
    all.set(socket, exchange);
    if (!exchange) return undefined;
    const opened = () =>
      exchange.tell({ state: 'streaming', status: SWITCHING_PROTOCOLS, waitMs: Date.now() - exchange.startedAt });
    exchange.tell({
      startedAt: exchange.startedAt,
      method: 'WS',
      url: socket.url,
      requestHeaders: headersOf(headers),
      stack: new Error().stack,
      heldMs: null,
    });
    if (socket.readyState === 1) opened();
    socket.addEventListener('open', opened);
    socket.addEventListener('message', ({ data }) => quietly(() => tellFrame(exchange, data, false)));
    socket.addEventListener('close', ({ code, reason }) =>
      CLEAN_CLOSE_CODES.indexOf(code) >= 0
        ? exchange.finish()
        : exchange.fail(`closed with code ${code}${reason ? `: ${reason}` : ''}`),
    );
    return exchange;
  }

  const { send } = Socket.prototype;
  Socket.prototype.send = function (this: WebSocket, data) {
    send.call(this, data);
    quietly(() => tellFrame(watch(this), data, true));
  };
  if (typeof Proxy !== 'function') return;
  appGlobal.WebSocket = new Proxy(Socket, {
    construct(target, args: [string, unknown?, { headers?: unknown }?], newTarget) {
      const socket = Reflect.construct(target, args, newTarget) as WebSocket;
      quietly(() => watch(socket, args[2]?.headers));
      return socket;
    },
  });
}
