import type { IncomingMessage, ServerResponse } from 'node:http';
import { markNumbers } from '../../shared/exact-json.ts';

export const MAX_BODY_BYTES = 4 * 1024 * 1024;
const MAX_DROPPED_BYTES = 16 * MAX_BODY_BYTES;
const PARSE_ERROR = -32_700;
const SERVER_ERROR = -32_000;

export function refuse(response: ServerResponse, status: number, message: string, code = SERVER_ERROR): void {
  response
    .writeHead(status, { 'content-type': 'application/json' })
    .end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code, message } }));
}

/** The numbers in a tool's arguments keep their digits, for the tools that pass them on to an app or a server. */
function parseMessage(text: string): unknown {
  type Message = { method?: unknown; params?: { arguments?: unknown } } | null;
  const message = JSON.parse(text) as Message;
  const marked = message?.method === 'tools/call' ? markNumbers(text) : text;
  if (marked !== text && message?.params?.arguments)
    message.params.arguments = (JSON.parse(marked) as Message)?.params?.arguments;
  return message;
}

/** The parsed body, or undefined when it has been refused. */
export async function readJsonBody(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  // A client that is still writing sees a broken pipe in place of our answer, so a body somewhat over the limit is read and dropped.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
    else if (size > MAX_DROPPED_BYTES) break;
  }
  if (size > MAX_BODY_BYTES)
    return refuse(
      response.setHeader('connection', 'close'),
      413,
      `The request is over the limit of ${MAX_BODY_BYTES / 1024 / 1024} MB. Send less, or pass a file path.`,
    );
  try {
    return parseMessage(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch (error) {
    return refuse(
      response,
      400,
      `The body is not JSON (${(error as Error).message}). Send one JSON-RPC message.`,
      PARSE_ERROR,
    );
  }
}
