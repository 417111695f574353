import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import vm from 'node:vm';
import { expect } from 'vitest';
import { WebSocketServer } from 'ws';

/** An app behind a fake Metro: a bare JS context that answers CDP, and replays its console as Hermes does. */
class FakeApp extends EventEmitter {
  context = vm.createContext({});
  sockets = new Set();
  connections = 0;
  history = [];
  isFrozen = false;

  constructor(page, { hasBinding = true } = {}) {
    super();
    this.page = page;
    this.hasBinding = hasBinding;
  }

  send(message) {
    for (const socket of this.sockets) socket.send(JSON.stringify(message));
  }

  log(text) {
    const params = {
      type: 'log',
      args: [{ type: 'string', value: text }],
      timestamp: 1_700_000_000_000 + Math.floor(this.history.length / 2),
      executionContextId: 1,
    };
    this.history.push({ method: 'Runtime.consoleAPICalled', params });
    this.send(this.history.at(-1));
  }

  drop(reason = '') {
    for (const socket of this.sockets) socket.close(1000, reason);
    this.sockets.clear();
  }

  accept(socket) {
    this.connections++;
    socket.on('close', () => this.sockets.delete(socket));
    socket.on('message', (data) => {
      const { id, method, params } = JSON.parse(data);
      const send = (message) => socket.send(JSON.stringify(message));
      if (method === 'Runtime.evaluate') {
        if (!this.isFrozen)
          send({ id, result: { result: { value: vm.runInContext(params.expression, this.context) } } });
      } else if (method === 'Runtime.addBinding' && this.hasBinding) {
        this.context[params.name] = (payload) =>
          send({ method: 'Runtime.bindingCalled', params: { name: params.name, payload } });
        send({ id, result: {} });
      } else if (method === 'Runtime.enable') {
        this.sockets.add(socket);
        send({ id, result: {} });
        send({ method: 'Runtime.executionContextCreated', params: { context: { id: 1, name: 'main' } } });
        this.history.forEach(send);
      } else {
        send({ id, error: { code: -32601, message: `Unsupported method '${method}'` } });
      }
    });
  }
}

/** `checkOrigin(origin, port)` answers 'accept', 'refuse' (401) or 'drop' (upgrade, then terminate). */
export async function startFakeMetro({ checkOrigin = () => 'accept' } = {}) {
  const apps = [];
  const sockets = new WebSocketServer({ noServer: true });
  const server = http.createServer((request, response) => {
    if (request.url === '/status') return response.end('packager-status:running');
    if (request.url !== '/json/list') return response.writeHead(404).end();
    metro.listings++;
    response.end(
      JSON.stringify(
        apps.map(({ page }) => ({
          ...page,
          webSocketDebuggerUrl: `ws://127.0.0.1:${port}/inspector/debug?page=${page.id}`,
        })),
      ),
    );
  });
  server.on('upgrade', (request, socket, head) => {
    const verdict = checkOrigin(request.headers.origin, port);
    const app = apps.find(({ page }) => request.url.endsWith(`page=${page.id}`));
    if (verdict === 'refuse' || !app) return socket.end('HTTP/1.1 401 Unauthorized\r\n\r\n');
    sockets.handleUpgrade(request, socket, head, (webSocket) =>
      verdict === 'drop' ? webSocket.terminate() : app.accept(webSocket),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const metro = {
    port,
    apps,
    listings: 0,
    /** Resolves once the engine has read the list of apps `times` more, and so has acted on it. */
    async listed(times) {
      const { listings } = metro;
      await expect.poll(() => metro.listings).toBeGreaterThan(listings + times);
    },
    add(
      deviceName,
      { id = `${deviceName}-1`, appId = 'com.example.shop', nativePageReloads = true, hasBinding = true } = {},
    ) {
      const app = new FakeApp(
        {
          id,
          appId,
          deviceName,
          title: `${appId} (${deviceName})`,
          reactNative: { logicalDeviceId: id.replace(/-\d+$/, ''), capabilities: { nativePageReloads } },
        },
        { hasBinding },
      );
      apps.unshift(app);
      return app;
    },
    remove(app, reason = '[CONNECTION_LOST]') {
      apps.splice(apps.indexOf(app), 1);
      app.drop(reason);
    },
    async [Symbol.asyncDispose]() {
      sockets.clients.forEach((socket) => socket.terminate());
      server.close();
      server.closeAllConnections();
    },
  };
  return metro;
}
