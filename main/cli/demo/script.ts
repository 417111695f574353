import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { EngineFile } from '../../../shared/engine-file.ts';
import { ToolError } from '../../base/errors.ts';
import { VERSION } from '../../base/package.ts';
import { textOf } from '../engine-client.ts';

interface Step {
  tool: string;
  args: Record<string, unknown>;
  /** A text of the app that the result must show. Any step must also succeed. */
  shows?: RegExp;
}

export const SHOPPING: readonly Step[] = [
  { tool: 'get_screen_state', args: {}, shows: /Sign in/ },
  { tool: 'input_text', args: { testID: 'email', text: 'shopper@example.com' } },
  { tool: 'input_text', args: { testID: 'password', text: 'open-sesame-42' } },
  { tool: 'tap', args: { text: 'Sign in' }, shows: /Amber Tumbler/ },
  { tool: 'tap', args: { text: 'Amber Tumbler' }, shows: /Add to cart/ },
  { tool: 'tap', args: { text: 'Add to cart' }, shows: /Cart \(1\)/ },
  { tool: 'tap', args: { testID: 'view-cart' }, shows: /Check out/ },
  { tool: 'tap', args: { testID: 'gift-wrap' }, shows: /Total \$21\.00/ },
  { tool: 'tap', args: { text: 'Check out' }, shows: /Place this order\?/ },
  { tool: 'tap', args: { text: 'Place order' }, shows: /Order \d+ placed/ },
];

/** Plays the steps through a real MCP client, as any agent would. */
export async function playSteps(
  { url, token }: EngineFile,
  steps: readonly Step[],
  device: string,
  signal: AbortSignal,
): Promise<void> {
  const client = new Client({ name: 'demo agent', version: VERSION });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }),
  );
  try {
    for (const { tool, args, shows } of steps) {
      const began = performance.now();
      const { content, isError } = (await client.callTool(
        { name: tool, arguments: tool === 'connect_app' ? args : { ...args, device } },
        undefined,
        // The SDK never takes its listener off a signal, so each call gets its own.
        { signal: AbortSignal.any([signal]) },
      )) as CallToolResult;
      const text = textOf(content);
      console.log(`\n> ${tool}  ${Math.round(performance.now() - began)} ms\n${text.replace(/^/gm, '  ')}`);
      if (isError || shows?.test(text) === false)
        throw new ToolError(
          'demo_failed',
          `The demo's ${tool} step ${isError ? 'failed' : `did not show ${String(shows)}`}.`,
          {
            hint: 'Read its result above.',
          },
        );
    }
  } finally {
    await client.close();
  }
}
