import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { homeOf } from '../../base/config.ts';
import { Bridge } from '../bridge.ts';

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('speak MCP on stdio, bridged to the engine, which is started if none runs')
    .option('--tools <groups>', 'list these tool groups, or "all", in place of the default list')
    .action(({ tools }: { tools?: string }) => {
      const bridge = new Bridge(homeOf(process.env), tools, (line) => process.stdout.write(`${line}\n`));
      process.stdout.on('error', () => process.exit(0));
      createInterface({ input: process.stdin }).on('line', (line) => line.trim() && void bridge.relay(line));
    });
}
