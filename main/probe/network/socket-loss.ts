// Ending a WebSocket as a lost network does: an error, then a close with code 1006.
import { operationsOf } from '../../../shared/network/graphql.ts';
import { fromJson, setTimer, toJson } from '../builtins.ts';
import { quietly } from '../quietly.ts';

export interface NativeSocket extends WebSocket {
  /** React Native's constructor calls this, and then the native module's `connect`. */
  _registerEvents?(this: WebSocket): void;
  _close?(code: number, reason: string): void;
  _eventEmitter?: { emit(event: string, payload: object): void };
  _socketId?: number;
}

const GOING_AWAY = 1001;
const ABNORMAL = 1006;
/** Browsers refuse this port without touching the network. */
const BLOCKED_PORT = '1';

/** Whether a frame of graphql-ws, or of the older subscriptions-transport-ws, asks for a mutation. */
export function isMutationFrame(data: unknown): boolean {
  if (typeof data !== 'string' || !data.includes('mutation')) return false;
  const text = quietly(() => toJson((fromJson(data) as { payload?: unknown }).payload));
  return operationsOf({ url: '', requestBody: { text } }).some(({ kind }) => kind === 'mutation');
}

/** For a React Native socket that was never connected, or whose connection has been closed. */
export function failNatively({ _eventEmitter: events, _socketId: id }: NativeSocket, message: string): void {
  setTimer(() => events?.emit('websocketFailed', { id, message }), 0);
}

export function dropSocket(socket: NativeSocket, reason: string): void {
  if (!socket._close) return socket.close();
  socket._close(GOING_AWAY, '');
  failNatively(socket, reason);
}

/** A browser reports a clean close for a socket that we dropped, after which many clients do not connect again. */
export function reportAsLost(socket: WebSocket, closing: CloseEvent): void {
  if (closing.code === ABNORMAL) return;
  Object.defineProperties(closing, { code: { value: ABNORMAL }, wasClean: { value: false } });
  socket.dispatchEvent(new Event('error'));
}

/** A browser's socket that fails to connect, and shows the address that the app asked for. */
export function unconnectable(url: URL, open: (url: string) => WebSocket): WebSocket {
  const blocked = new URL(url);
  blocked.port = BLOCKED_PORT;
  return Object.defineProperty(open(blocked.href), 'url', { value: url.href.replace(/^http/, 'ws') });
}
