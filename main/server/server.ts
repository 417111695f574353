import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { SOCKET_PATH, TOKEN_PROTOCOL } from '../../shared/dashboard/protocol.ts';
import { MCP_PATH } from '../../shared/endpoint.ts';
import { hasCode, messageOf, ToolError } from '../base/errors.ts';
import { ignoring } from '../base/faults.ts';
import type { Tokens } from '../base/home.ts';
import { LOOPBACK } from '../base/ports.ts';
import { HEALTH_PATH } from '../base/running-engine.ts';
import type { Pipeline } from '../calls/pipeline.ts';
import { Dashboard } from './dashboard/dashboard.ts';
import { bearerOf, isForeign, isToken } from './guard.ts';
import { refuse } from './json-rpc.ts';
import { McpEndpoint } from './mcp-endpoint.ts';
import { servePage } from './page.ts';
import type { Viewer } from './dashboard/viewer.ts';

interface RunningServer extends AsyncDisposable {
  origin: string;
  /** Drops every client and takes no more. The port stays taken, which tells `appglass stop` that clean-up is not over. */
  stopServing(): void;
}

export async function startServer(
  port: number,
  tokens: Tokens,
  pipeline: Pipeline,
  channels: ((viewer: Viewer) => void)[],
): Promise<RunningServer> {
  const endpoint = new McpEndpoint(pipeline);
  const dashboard = new Dashboard(channels);

  async function route(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    if (isForeign(request))
      return refuse(
        response,
        403,
        'Appglass answers only requests for its own loopback address, from no web page but its own.',
      );
    const url = new URL(request.url ?? '/', 'http://localhost');
    if (url.pathname !== MCP_PATH && url.pathname !== HEALTH_PATH) return servePage(url.pathname, response);
    if (!isToken(bearerOf(request), tokens.agent))
      return refuse(
        response,
        401,
        'Send "Authorization: Bearer <token>" with the token from engine.json, or connect through `appglass mcp`.',
      );
    if (url.pathname === HEALTH_PATH) return void response.end(String(process.pid));
    return endpoint.handle(request, response, url);
  }

  const server = http.createServer({ noDelay: true, keepAliveTimeout: 120_000 }, (request, response) => {
    route(request, response).catch((error: unknown) => {
      ignoring('ECONNRESET', 'ERR_INVALID_URL')(error);
      if (response.headersSent) response.destroy();
      else refuse(response, 500, messageOf(error));
    });
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const reject = (status: number) =>
      socket.end(`HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\nconnection: close\r\n\r\n`);
    if (isForeign(request)) reject(403);
    else if (!isToken(request.headers['sec-websocket-protocol'], TOKEN_PROTOCOL + tokens.viewer)) reject(401);
    else if (request.url === SOCKET_PATH) dashboard.accept(request, socket, head);
    else reject(404);
  });

  await once(server.listen(port, LOOPBACK), 'listening').catch((cause: unknown) => {
    const problem = hasCode(cause, 'EADDRINUSE')
      ? 'is taken by another program'
      : `cannot be used (${messageOf(cause)})`;
    throw new ToolError('port_taken', `Port ${port} ${problem}.`, {
      hint: 'Free it, or choose another with --port or APPGLASS_PORT.',
      cause,
    });
  });
  return {
    origin: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    stopServing() {
      server.on('connection', (socket) => socket.destroy());
      dashboard.close();
      server.closeAllConnections();
    },
    async [Symbol.asyncDispose]() {
      await once(server.close(), 'close');
    },
  };
}
