import WebSocket from 'ws';
import type { BlobSlice } from '../net/network.ts';
import type { Run } from '../run/run.ts';
import type { NativeModules } from './host.ts';
import { blobStore } from './network.ts';

export function webSocketModules(run: Run): NativeModules {
  const { js, network } = run;
  const sockets = new Map<number, WebSocket>();
  const wantsBlobs = new Set<number>();

  function messageOf(id: number, data: Buffer, binary: boolean) {
    if (!binary) return { type: 'text', data: data.toString() };
    return wantsBlobs.has(id)
      ? { type: 'blob', data: network.storeBlob(data) }
      : { type: 'binary', data: data.toString('base64') };
  }

  async function connect(
    address: string,
    protocols: string[] | null,
    { headers }: { headers?: Record<string, string> },
    id: number,
  ) {
    const url = new URL(address);
    const origin = new URL(url.href.replace(/^ws/, 'http'));
    const cookie = await network.cookies.headerFor(origin);
    const socket = new WebSocket(network.route(url), [...(protocols ?? [])], {
      headers: { origin: origin.origin, ...(cookie && { cookie }), ...headers },
    });
    sockets.set(id, socket);
    socket.on('open', () => js.emit('websocketOpen', { id, protocol: socket.protocol }));
    socket.on('message', (data: Buffer, binary) => js.emit('websocketMessage', { id, ...messageOf(id, data, binary) }));
    socket.on('error', (error) => sockets.delete(id) && js.emit('websocketFailed', { id, message: error.message }));
    socket.on(
      'close',
      (code, reason) => sockets.delete(id) && js.emit('websocketClosed', { id, code, reason: String(reason) }),
    );
  }

  return {
    WebSocketModule: {
      connect: (...args: Parameters<typeof connect>) =>
        void connect(...args).catch(({ message }: Error) => js.emit('websocketFailed', { id: args[3], message })),
      send: (text: string, id: number) => sockets.get(id)?.send(text),
      sendBinary: (base64: string, id: number) => sockets.get(id)?.send(Buffer.from(base64, 'base64')),
      ping: (id: number) => sockets.get(id)?.ping(),
      // After `connect` has had its turn, for a socket that is closed as soon as it is made.
      close: (code: number, reason: string, id: number) => js.post(() => sockets.get(id)?.close(code, reason)),
    },
    BlobModule: {
      ...blobStore(run),
      addWebSocketHandler: (id: number) => void wantsBlobs.add(id),
      removeWebSocketHandler: (id: number) => void wantsBlobs.delete(id),
      sendOverSocket: (blob: BlobSlice, id: number) => sockets.get(id)?.send(network.bytesOf(blob)),
    },
  };
}
