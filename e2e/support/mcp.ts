import { setMaxListeners } from 'node:events';
import { appendFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { CWD_HEADER } from '../../shared/endpoint.ts';

export const textOf = (result) => result.content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');

/** The SDK gives all requests one signal, on which `fetch` leaves a listener each until they are collected, and then warns. */
function fetchQuietly(url, init) {
  setMaxListeners(0, init.signal);
  return fetch(url, init);
}

/** A real MCP client, which says that it works in `cwd` as the stdio bridge does. `call` gives a result's text, and throws a failure with its `code`, `hint` and `text`. */
export async function connectMcp({ url, token }, name = 'test agent', cwd = undefined) {
  const client = new Client({ name, version: '1.0.0' });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), {
      requestInit: {
        headers: {
          authorization: `Bearer ${token}`,
          ...(cwd && { [CWD_HEADER]: Buffer.from(cwd).toString('base64url') }),
        },
      },
      fetch: fetchQuietly,
    }),
  );
  async function raw(tool, args = {}, options = {}) {
    const result = await client.callTool({ name: tool, arguments: args }, undefined, { timeout: 300_000, ...options });
    // scripts/coverage.js reads this to see that no tool or argument goes untested.
    if (process.env.CALLS_FILE && result._meta?.errorCode !== 'bad_arguments')
      appendFileSync(
        process.env.CALLS_FILE,
        `${JSON.stringify({ tool, args: Object.keys(args), ok: !result.isError })}\n`,
      );
    return result;
  }
  async function call(tool, args = {}) {
    const result = await raw(tool, args);
    const text = textOf(result);
    if (!result.isError) return text;
    // As an agent does, since a cold bundle can outlast one call.
    if (
      result._meta?.errorCode === 'still_starting' &&
      (args.action ?? tool) === 'start_virtual_phone' &&
      args.waitMs === undefined
    )
      return call(tool, { ...args, another: undefined });
    throw Object.assign(new Error(text), { code: result._meta?.errorCode, hint: /^Next: (.*)/m.exec(text)?.[1], text });
  }
  return {
    client,
    raw,
    call,
    json: async (tool, args) => JSON.parse(await call(tool, args)),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

/** The ref on the first line of a screen or receipt that holds `text`. */
export function refOf(screen, text) {
  const ref = /\be\d+\b/.exec(
    screen.split('\n').find((line) => /^([+~] )?e\d+ /.test(line) && line.includes(text)) ?? '',
  )?.[0];
  if (!ref) throw new Error(`No element holds ${text} in:\n${screen}`);
  return ref;
}
