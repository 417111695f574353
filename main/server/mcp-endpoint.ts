import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CallToolRequestSchema,
  CancelledNotificationSchema,
  GetPromptRequestSchema,
  isInitializeRequest,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { CWD_HEADER, SESSION_HEADER } from '../../shared/endpoint.ts';
import type { Caller } from '../../shared/timeline/call.ts';
import type { CallOutcome } from '../../shared/tools.ts';
import { isSelected, selectTools } from '../base/handshake.ts';
import { cancelled, type Pipeline } from '../calls/pipeline.ts';
import type { Tool } from '../calls/tool.ts';
import { GREETING, groupsOf, listTools } from './handshake.ts';
import { readJsonBody, refuse } from './json-rpc.ts';
import { getPrompt, listPrompts } from './prompts.ts';

const MAX_NAME_CHARS = 60;

/** The id carries the client's name, so a session means the same after the engine restarts. */
const newSessionId = (clientName: string) =>
  `${randomBytes(6).toString('base64url')}.${Buffer.from(clientName.slice(0, MAX_NAME_CHARS)).toString('base64url')}`;

function callerOf({ headers }: IncomingMessage): Caller {
  const id = String(headers[SESSION_HEADER] ?? 'anonymous').slice(0, 300);
  const cwd = headers[CWD_HEADER];
  const name = Buffer.from(id.split('.')[1] ?? '', 'base64url').toString() || 'agent';
  return {
    id,
    name,
    role: 'agent',
    cwd: typeof cwd === 'string' ? Buffer.from(cwd, 'base64url').toString() : undefined,
  };
}

const toResult = ({ text, images, error, notes = [] }: CallOutcome): CallToolResult => ({
  content: [
    { type: 'text', text },
    ...images.map(({ base64, mimeType }) => ({ type: 'image' as const, data: base64, mimeType })),
    ...notes.map((note) => ({ type: 'text' as const, text: note })),
  ],
  ...(error && { isError: true, _meta: { errorCode: error.code, hint: error.hint } }),
});

/** Streamable HTTP with a fresh MCP server for each request, so calls run side by side and no session can expire. */
export class McpEndpoint {
  readonly #validator = new AjvJsonSchemaValidator();
  /** A cancellation arrives in a request of its own, so running calls are kept here, by session and request id. */
  readonly #running = new Map<string, AbortController>();

  constructor(private readonly pipeline: Pipeline) {}

  async handle(request: IncomingMessage, response: ServerResponse, url: URL): Promise<void> {
    if (request.method === 'DELETE') return void response.writeHead(204).end();
    if (request.method !== 'POST')
      return refuse(
        response.setHeader('allow', 'POST, DELETE'),
        405,
        'This endpoint takes POST; it has no event stream.',
      );
    const body = await readJsonBody(request, response);
    if (body === undefined) return;
    if (isInitializeRequest(body)) response.setHeader(SESSION_HEADER, newSessionId(body.params.clientInfo.name));

    const server = this.#createServer(callerOf(request), url, response);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    response.on('close', () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response, body);
  }

  #createServer(caller: Caller, url: URL, response: ServerResponse): Server {
    const selection = url.searchParams.get('tools');
    const lists = (tool: Tool) => isSelected(groupsOf(tool), selection);
    const { serverInfo, ...options } = GREETING;
    const server = new Server(serverInfo, { ...options, jsonSchemaValidator: this.#validator });
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: selectTools(listTools(this.pipeline.registry), selection),
    }));
    server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: listPrompts() }));
    server.setRequestHandler(GetPromptRequestSchema, ({ params }) => getPrompt(params.name, params.arguments));
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId }) => {
      const key = `${caller.id} ${requestId}`;
      const controller = new AbortController();
      this.#running.set(key, controller);
      response.on('close', () => controller.abort(cancelled('the client going away')));
      try {
        return toResult(
          await this.pipeline.call({
            tool: params.name,
            args: params.arguments,
            caller,
            lists,
            signal: controller.signal,
          }),
        );
      } finally {
        this.#running.delete(key);
      }
    });
    server.setNotificationHandler(CancelledNotificationSchema, ({ params }) =>
      this.#running.get(`${caller.id} ${params.requestId}`)?.abort(cancelled('the client')),
    );
    return server;
  }
}
