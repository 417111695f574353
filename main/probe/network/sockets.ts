import { MAX_FRAME_CHARS } from '../../../shared/network/content.ts';
import { isDevTraffic } from '../../../shared/network/match.ts';
import { BLOCKED_WRITE } from '../../../shared/network/writes.ts';
import { appGlobal, type ProbeContext } from '../context.ts';
import { disguise, holderOf } from '../hooks.ts';
import { quietly } from '../quietly.ts';
import { headersOf } from './bodies.ts';
import type { Exchange, Traffic } from './exchange.ts';
import {
  dropSocket,
  failNatively,
  isMutationFrame,
  reportAsLost,
  unconnectable,
  type NativeSocket,
} from './socket-loss.ts';

interface SocketModule {
  connect(this: unknown, url: string, protocols: unknown, options?: { headers?: unknown }, ...rest: unknown[]): void;
}

const SWITCHING_PROTOCOLS = 101;
const CLEAN_CLOSE_CODES = [1000, 1001, 1005];
const OPEN = 1;
const CLOSED = 3;
const OFFLINE = 'Network request failed';

function tellFrame(exchange: Exchange | undefined, data: unknown, sent: boolean): void {
  if (!exchange) return;
  const { byteLength, size } = data as { byteLength?: number; size?: number };
  const content =
    typeof data === 'string'
      ? { text: data.slice(0, MAX_FRAME_CHARS), bytes: data.length }
      : { bytes: byteLength ?? size };
  exchange.tell({ frame: { sent, atMs: exchange.elapsedMs, ...content } });
}

/**
 * Records WebSockets and their frames, and ends them while the app is offline. One that was opened before we came is
 * picked up when it next sends.
 */
export function hookSockets(Socket: typeof WebSocket, { hooks, modules }: ProbeContext, traffic: Traffic): void {
  const prototype = (holderOf(Socket.prototype, '_registerEvents') ?? Socket.prototype) as NativeSocket;
  // A subclass of the app's may override these two.
  const { addEventListener, removeEventListener } = prototype as EventTarget;
  const all = new WeakMap<WebSocket, Exchange | undefined>();
  const connected = new Set<WebSocket>();
  const lost = new WeakSet<WebSocket>();
  const { rules } = traffic;
  const isOffline = () => rules.settings.condition?.mode === 'offline';

  function lose(socket: WebSocket, error: string, end: typeof dropSocket): void {
    connected.delete(socket);
    lost.add(socket);
    all.get(socket)?.finish({ state: 'failed', error, condition: error === OFFLINE ? 'offline' : undefined });
    end(socket, error);
  }
  rules.changes.add(() => isOffline() && connected.forEach((socket) => lose(socket, OFFLINE, dropSocket)));

  /** Whether a frame is to be kept from the server. The socket then ends, so that the app does not wait for an answer. */
  function stops(socket: WebSocket, data: unknown): boolean {
    if (!watch(socket) || !connected.has(socket)) return lost.has(socket);
    if (isOffline()) lose(socket, OFFLINE, dropSocket);
    else if (rules.settings.blocksWrites && isMutationFrame(data)) lose(socket, BLOCKED_WRITE, dropSocket);
    return lost.has(socket);
  }

  function listen(socket: WebSocket, exchange: Exchange): void {
    const opened = () => exchange.tell({ state: 'streaming', status: SWITCHING_PROTOCOLS, waitMs: exchange.elapsedMs });
    const onEvent = (event: Event) =>
      quietly(() => {
        if (event.type === 'open') return opened();
        if (event.type === 'message') return tellFrame(exchange, (event as MessageEvent).data, false);
        const { code, reason } = event as CloseEvent;
        connected.delete(socket);
        if (lost.has(socket)) reportAsLost(socket, event as CloseEvent);
        if (CLEAN_CLOSE_CODES.indexOf(code) >= 0) exchange.finish();
        else exchange.fail(`closed with code ${code}${reason ? `: ${reason}` : ''}`);
        stop();
      });
    const types = ['open', 'message', 'close'];
    const stop = hooks.add(() => {
      if (socket.readyState === CLOSED) return void exchange.fail('it closed while Appglass was not watching');
      if (socket.readyState === OPEN) opened();
      for (const type of types) addEventListener.call(socket, type, onEvent);
      connected.add(socket);
      return () => {
        connected.delete(socket);
        for (const type of types) removeEventListener.call(socket, type, onEvent);
      };
    });
  }

  function watch(socket: WebSocket): Exchange | undefined {
    if (all.has(socket)) return all.get(socket);
    const exchange = traffic.create(socket.url);
    all.set(socket, exchange);
    if (!exchange) return undefined;
    exchange.outlivesHooks = true;
    const { startedAt } = exchange;
    exchange.tell({ startedAt, method: 'WS', url: socket.url, stack: new Error().stack, heldMs: null });
    listen(socket, exchange);
    return exchange;
  }

  /** React Native's class stays the global, so the app's earlier references to it stay right too. */
  function hookNativeConstructor(): void {
    let connecting: WebSocket | undefined;
    hooks.wrap(
      prototype,
      '_registerEvents',
      (register) =>
        function () {
          register.call(this);
          connecting = quietly(() => watch(this)) && this;
        },
    );
    const native = modules.defaultOf<SocketModule>('Libraries/WebSocket/NativeWebSocketModule.js');
    if (!native) return;
    hooks.wrap(
      native,
      'connect',
      (connect) =>
        function (...args) {
          const socket = connecting;
          connecting = undefined;
          quietly(() => socket && all.get(socket)?.tell({ requestHeaders: headersOf(args[2]?.headers) }));
          return socket && isOffline() ? lose(socket, OFFLINE, failNatively) : connect.apply(this, args);
        },
    );
  }

  function hookGlobalConstructor(): void {
    const standIn = disguise(Socket, {
      construct(target, args, newTarget) {
        const open = (...given: unknown[]) => Reflect.construct(target, given, newTarget) as WebSocket;
        const url = hooks.areIn && isOffline() ? quietly(() => new URL(String(args[0]), location.href)) : undefined;
        const isRefused = url !== undefined && !isDevTraffic(url.href, rules.settings.devPorts);
        const socket = isRefused ? unconnectable(url, (blocked) => open(blocked, ...args.slice(1))) : open(...args);
        if (hooks.areIn) quietly(() => watch(socket));
        if (isRefused) lose(socket, OFFLINE, () => {});
        return socket;
      },
    });
    hooks.set(appGlobal, 'WebSocket', 'value', () => appGlobal.WebSocket === Socket && standIn);
    hooks.set(prototype, 'constructor', 'value', () => prototype.constructor === Socket && standIn);
  }

  hooks.wrap(
    prototype,
    'send',
    (send) =>
      function (this: WebSocket, ...args) {
        if (this.readyState === OPEN && quietly(() => stops(this, args[0]))) return;
        const result = send.apply(this, args);
        quietly(() => tellFrame(watch(this), args[0], true));
        return result;
      },
  );
  if (prototype._registerEvents) hookNativeConstructor();
  else hookGlobalConstructor();
}
