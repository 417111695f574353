import WebSocket from 'ws';
import type { ModuleHost, NativeModules } from './host.ts';

export function webSocketModules({ js, signal }: ModuleHost): NativeModules {
  const sockets = new Map<number, WebSocket>();
  signal.addEventListener('abort', () => sockets.forEach((socket) => socket.terminate()));

  function connect(
    url: string,
    protocols: string[] | null,
    { headers }: { headers?: Record<string, string> },
    id: number,
  ) {
    const socket = new WebSocket(url, [...(protocols ?? [])], {
      headers: { origin: new URL(url).origin.replace(/^ws/, 'http'), ...headers },
    });
    sockets.set(id, socket);
    socket.on('open', () => js.emit('websocketOpen', { id, protocol: socket.protocol }));
    socket.on('message', (data: Buffer, binary) =>
      js.emit('websocketMessage', {
        id,
        type: binary ? 'binary' : 'text',
        data: data.toString(binary ? 'base64' : 'utf8'),
      }),
    );
    socket.on('error', (error) => sockets.delete(id) && js.emit('websocketFailed', { id, message: error.message }));
    socket.on(
      'close',
      (code, reason) => sockets.delete(id) && js.emit('websocketClosed', { id, code, reason: String(reason) }),
    );
  }

  return {
    WebSocketModule: {
      connect,
      send: (text: string, id: number) => sockets.get(id)?.send(text),
      sendBinary: (base64: string, id: number) => sockets.get(id)?.send(Buffer.from(base64, 'base64')),
      ping: (id: number) => sockets.get(id)?.ping(),
      close: (code: number, reason: string, id: number) => sockets.get(id)?.close(code, reason),
    },
  };
}
