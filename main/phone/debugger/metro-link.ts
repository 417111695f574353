import WebSocket from 'ws';
import type { App } from '../system/app.ts';
import { BUILD } from '../handset.ts';
import type { CdpRequest } from '../run/protocol.ts';
import { CdpSession } from './cdp-session.ts';

interface MetroMessage {
  method?: string;
  event?: string;
  payload?: { pageId: string; sessionId: string; wrappedEvent: string };
}

const RETRY_MS = 250;

/** The two sockets that a debug build keeps open to Metro: the inspector proxy, and the reload broadcast. */
export function linkToMetro(app: App): void {
  const name = `${BUILD.model} - ${BUILD.release} - API ${BUILD.sdk}`;
  const query = Object.entries({ name, app: app.packageName, device: app.deviceId, profiling: false }).map(
    ([key, value]) => `${key}=${encodeURIComponent(value)}`,
  );
  const page = {
    id: '1',
    title: `${app.packageName} (${name})`,
    description: 'React Native Bridgeless [C++ connection]',
    app: app.packageName,
    capabilities: { nativePageReloads: true, nativeSourceCodeFetching: false, supportsMultipleDebuggers: true },
  };

  stayConnected(app, `/inspector/device?${query.join('&')}`, (socket) => {
    const sessions = new Map<string, CdpSession>();
    const send = (event: string, payload: unknown) => socket.send(JSON.stringify({ event, payload }));
    socket.on('close', () => sessions.forEach((session) => session.close()));
    return ({ event, payload }) => {
      if (event === 'getPages') send('getPages', [page]);
      if (!payload) return;
      const { pageId, sessionId, wrappedEvent } = payload;
      if (event === 'wrappedEvent') return sessions.get(sessionId)?.handle(JSON.parse(wrappedEvent) as CdpRequest);
      sessions.get(sessionId)?.close();
      sessions.delete(sessionId);
      if (event === 'connect')
        sessions.set(
          sessionId,
          new CdpSession(app, (message) =>
            send('wrappedEvent', { pageId, sessionId, wrappedEvent: JSON.stringify(message) }),
          ),
        );
    };
  });
  stayConnected(app, '/message', () => ({ method }) => {
    if (method === 'reload') void app.start();
    if (method === 'devMenu') app.thread?.calls.tell('pressKey', 'MENU', []);
  });
}

function stayConnected(
  app: App,
  path: string,
  createListener: (socket: WebSocket) => (message: MetroMessage) => void,
): void {
  const connect = () => stayConnected(app, path, createListener);
  if (!app.pid) return void app.once('launched', connect);
  const socket = new WebSocket(`ws://${app.metro.host}${path}`);
  const listener = createListener(socket);
  const drop = () => socket.terminate();
  app.once('killed', drop);
  socket.on('message', (data: Buffer) => listener(JSON.parse(data.toString()) as MetroMessage));
  // `close` follows every error.
  socket.on('error', () => {});
  socket.on('close', () => {
    app.off('killed', drop);
    setTimeout(connect, RETRY_MS);
  });
}
