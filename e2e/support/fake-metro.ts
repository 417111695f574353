import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import vm from 'node:vm';
import { expect } from 'vitest';
import { WebSocketServer } from 'ws';

/** An app behind a fake Metro: a bare JS context that answers CDP, and replays its console as Hermes does. */
class FakeApp extends EventEmitter {
  context = newContext();
  contextId = 1;
  /** The sockets whose session has the Runtime domain on. */
  sockets = new Set();
  /** The names of each open socket's bindings. */
  bindings = new Map();
  connections = 0;
  history = [];
  /** The evaluations that wait for a frozen JS thread. */
  waiting;

  constructor(page) {
    super();
    this.page = page;
  }

  /** As on Hermes, evaluations wait for a frozen thread, and run when it is free. */
  set isFrozen(isFrozen) {
    const { waiting = [] } = this;
    this.waiting = isFrozen ? waiting : undefined;
    if (!isFrozen) for (const run of waiting) run();
  }

  reload() {
    this.send({ method: 'Runtime.executionContextDestroyed', params: { executionContextId: this.contextId++ } });
    this.context = newContext();
    this.history = [];
    for (const names of this.bindings.values()) names.forEach((name) => this.bind(name));
    this.send(this.contextCreated);
  }

  /** The device reconnects before Metro saw it go: each debugger keeps its socket, and gets a blank session. */
  replaceSessions() {
    this.sockets.clear();
    for (const names of this.bindings.values()) names.clear();
    this.waiting?.splice(0);
  }

  get contextCreated() {
    return { method: 'Runtime.executionContextCreated', params: { context: { id: this.contextId, name: 'main' } } };
  }

  bind(name) {
    this.context[name] = (payload) => {
      for (const [socket, names] of this.bindings)
        if (names.has(name))
          socket.send(JSON.stringify({ method: 'Runtime.bindingCalled', params: { name, payload } }));
    };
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
    for (const socket of this.bindings.keys()) socket.close(1000, reason);
    this.sockets.clear();
  }

  accept(socket) {
    this.connections++;
    this.bindings.set(socket, new Set());
    socket.on('close', () => [this.sockets, this.bindings].forEach((all) => all.delete(socket)));
    socket.on('message', (data) => {
      const { id, method, params } = JSON.parse(data);
      const send = (message) => socket.send(JSON.stringify(message));
      this.emit(method, params);
      if (method === 'Runtime.evaluate') {
        const run = () => send({ id, result: { result: { value: vm.runInContext(params.expression, this.context) } } });
        return this.waiting ? this.waiting.push(run) : run();
      }
      if (method === 'Runtime.addBinding') {
        this.bindings.get(socket).add(params.name);
        this.bind(params.name);
      } else if (method === 'Runtime.enable') {
        this.sockets.add(socket);
        [this.contextCreated, ...this.history].forEach(send);
      } else if (method === 'Runtime.disable') this.sockets.delete(socket);
      else return send({ id, error: { code: -32601, message: `Unsupported method '${method}'` } });
      send({ id, result: {} });
    });
  }
}

function newContext() {
  return vm.createContext({});
}

/** `checkOrigin(origin, port)` answers 'accept', 'refuse' (401) or 'drop' (upgrade, then terminate). With `expoHost` it serves Expo's manifest. */
export async function startFakeMetro({ checkOrigin = () => 'accept', expoHost = '', root = '' } = {}) {
  const apps = [];
  const sockets = new WebSocketServer({ noServer: true });
  const server = http.createServer((request, response) => {
    if (metro.root) response.setHeader('x-react-native-project-root', metro.root);
    if (request.url === '/status') return response.end('packager-status:running');
    if (expoHost && request.url === '/' && request.headers['expo-platform'])
      return response.end(JSON.stringify({ launchAsset: { url: `http://${expoHost}:${port}/index.bundle` } }));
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
    if (request.url.startsWith('/inspector/')) metro.origins.push(request.headers.origin);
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
    /** Its project's folder. */
    root,
    apps,
    listings: 0,
    /** The Origin of each debugger that has knocked. */
    origins: [],
    /** Resolves once the engine has read the list of apps `times` more, and so has acted on it. */
    async listed(times) {
      const { listings } = metro;
      await expect.poll(() => metro.listings).toBeGreaterThan(listings + times);
    },
    add(
      deviceName,
      { id = `${deviceName}-1`, appId = 'com.example.shop', title = `${appId} (${deviceName})`, ...capabilities } = {},
    ) {
      const app = new FakeApp({
        id,
        appId,
        deviceName,
        title,
        reactNative: {
          logicalDeviceId: id.replace(/-\d+$/, ''),
          capabilities: { nativePageReloads: true, ...capabilities },
        },
      });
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
