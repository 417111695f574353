import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { homeOf } from '../../base/config.ts';
import { describeError } from '../../base/errors.ts';
import { EngineClient } from '../engine-client.ts';

const INTERNAL_ERROR = -32_603;

function idOf(line: string): unknown {
  try {
    return (JSON.parse(line) as { id?: unknown }).id;
  } catch {
    // JSON-RPC answers a message that it cannot read with a null id.
    return null;
  }
}

async function relay(engine: EngineClient, line: string): Promise<void> {
  const id = idOf(line);
  const answer = (message: object) =>
    id !== undefined && process.stdout.write(`${JSON.stringify({ ...message, jsonrpc: '2.0', id })}\n`);
  try {
    const { status, body } = await engine.post(line);
    if (status === 200) process.stdout.write(`${body}\n`);
    // A refusal has no id of its own, and the client would wait for ever.
    else if (body) answer(JSON.parse(body) as object);
  } catch (error) {
    answer({ error: { code: INTERNAL_ERROR, message: `The Appglass engine did not answer: ${describeError(error)}` } });
  }
}

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('speak MCP on stdio, bridged to the engine, which is started if none runs')
    .option('--tools <groups>', 'list these tool groups, or "all", in place of the default list')
    .action(({ tools }: { tools?: string }) => {
      const engine = new EngineClient(homeOf(process.env), undefined, tools);
      process.stdout.on('error', () => process.exit(0));
      createInterface({ input: process.stdin }).on('line', (line) => line.trim() && void relay(engine, line));
    });
}
