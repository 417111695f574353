import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { WebSocketServer } from 'ws';

export const WORDS = '["żółw","猫"]';
export const BIG = '1234567890123456789';
const json = { 'content-type': 'application/json' };
const moved = (status, location) => ({ status, headers: { ...json, location }, body: '{}' });
/** What `/answer/NAME` gives, in the fields of a mock. */
export const ANSWERS = {
  ok: { headers: { ...json, 'x-note': 'a, b' }, body: `{"id":${BIG},"price":1.50,"name":"żółw 🐢"}` },
  xml: { headers: { 'content-type': 'text/xml; charset=utf-8' }, body: '<a>ż</a>' },
  empty: { status: 201, headers: json },
  none: { status: 204, headers: json, body: '{}' },
  same: { status: 304, headers: json, body: '{}' },
  denied: { status: 401, headers: { ...json, 'www-authenticate': 'Bearer' }, body: '{"error":1}' },
  busy: { status: 503, headers: { 'content-type': 'text/html', 'retry-after': '9' }, body: '<p>Busy' },
  cookie: { headers: { ...json, 'set-cookie': 'theme=dark; Path=/elsewhere' }, body: '{}' },
  found: moved(302, 'ok'),
  other: moved(303, '/echo'),
  kept: moved(307, '../echo?again'),
  nowhere: { status: 302, headers: json, body: '{}' },
};
export const noise = (count) => createHash('shake256', { outputLength: count }).update('noise').digest();

/** A loopback server for an app to talk to. `received` lists what reached it. */
export async function startServer() {
  const received = [];
  const marks = new Map();
  /** Something that happens once, which a later or an earlier request can wait for. */
  const mark = (name) => {
    if (!marks.has(name)) {
      const made = {};
      made.reached = new Promise((resolve) => (made.reach = resolve));
      marks.set(name, made);
    }
    return marks.get(name);
  };
  const server = http.createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const query = Object.fromEntries(searchParams);
    const body = await buffer(request).catch(() => Buffer.alloc(0));
    const { method, url, headers } = request;
    response
      .setHeader('access-control-allow-origin', '*')
      .setHeader('access-control-allow-headers', '*, authorization');
    if (headers['access-control-request-method']) return void response.end();
    received.push({ method, url, headers, body });
    const send = (content, type = 'application/json', status = 200, more = {}) =>
      void response
        .writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(content), ...more })
        .end(content);
    if (pathname === '/never') return;
    if (pathname === '/turn') mark('turn').reach();
    if (pathname === '/after-turn') await mark('turn').reached.then(() => marks.delete('turn'));
    if (pathname === '/closed') await mark(query.name).reached;
    if (pathname === '/endless') {
      response.writeHead(200, {
        'content-type': 'application/json',
        ...(query.length && { 'content-length': query.length }),
      });
      return void response.on('close', mark(query.name).reach).write('[1,');
    }
    if (pathname === '/drop') return void request.socket.destroy();
    if (pathname === '/echo')
      return send(
        JSON.stringify({
          method,
          authorization: headers.authorization,
          from: headers.from,
          base64: body.length < 1000 ? body.toString('base64') : undefined,
        }),
      );
    if (pathname === '/reflect') return send(body, query.type, 200, query.keep && { 'set-cookie': query.keep });
    if (pathname.startsWith('/answer/')) {
      const { status = 200, headers: given, body: text = '' } = ANSWERS[pathname.split('/')[2]];
      const length = ![204, 205, 304].includes(status) && { 'content-length': Buffer.byteLength(text) };
      return void response.writeHead(status, { ...given, ...length }).end(length ? text : undefined);
    }
    if (pathname === '/batch') {
      const items = JSON.parse(query.query ?? body);
      return send(
        `[${items.map((item) => `{"data":{"real":"${/\w+ (\w+)/.exec(item.query)[1]}","id":${BIG}}}`).join()}]`,
      );
    }
    if (pathname === '/bytes') return send(noise(Number(query.count)), 'application/octet-stream');
    if (pathname === '/status') return send('{}', undefined, Number(query.code ?? 404));
    if (pathname === '/redirect') return send('', 'text/plain', Number(query.code ?? 302), { location: query.to });
    if (pathname === '/packed')
      return send((query.as === 'br' ? zlib.brotliCompressSync : zlib.gzipSync)(WORDS), undefined, 200, {
        'content-encoding': query.as,
      });
    if (pathname === '/page') return send('<!doctype html><title>Page</title><p>Page</p>', 'text/html');
    if (pathname !== '/ticks')
      return send(
        '{"items":[{"id":9007199254740993,"price":5},{"id":2,"price":7}],"user":{"name":"Ada"},"token_count":12}',
      );
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const timer = setInterval(() => response.write(`data: tick${' '.repeat(Number(query.pad ?? 0))}\n\n`), 150);
    response.on('close', () => {
      clearInterval(timer);
      received.push({ url: 'ticks closed' });
    });
  });
  /** Each socket's path, and each frame. */
  const frames = [];
  const sockets = new WebSocketServer({ server }).on('connection', (socket, { url }) => {
    frames.push(url);
    socket.on('message', (data: Buffer, binary) => {
      frames.push(String(data));
      socket.send(data, { binary });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    received,
    frames,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets.clients) socket.terminate();
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Runs a function in the app with JSON arguments, and gives its result. */
export const inApp = async (mcp, work, ...args) =>
  JSON.parse(
    await mcp.call('execute_in_app', {
      expression: `JSON.parse(JSON.stringify((await (${String(work)})(...${JSON.stringify(args)})) ?? null))`,
      maxResultLength: 100_000,
      timeoutMs: 60_000,
    }),
  );

/** The id of the newest request that holds `urlPattern`. */
export const idOf = async (mcp, urlPattern) =>
  (await mcp.call('get_network_requests', { urlPattern })).match(/^r\d+/gm).at(-1);

export const detailsOf = async (mcp, urlPattern, args = {}) =>
  mcp.call('get_request_details', { requestId: await idOf(mcp, urlPattern), ...args });
