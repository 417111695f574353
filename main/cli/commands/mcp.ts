import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { homeOf } from '../../base/config.ts';
import { HANDSHAKE_FILE } from '../../base/handshake.ts';
import { writeWhole } from '../../base/whole-file.ts';
import { Bridge } from '../bridge.ts';

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('speak MCP on stdio, bridged to the engine, which is started if none runs')
    .option('--tools <groups>', 'the tool groups to list, such as "all" or "default,flutter"')
    .action(({ tools }: { tools?: string }) => {
      const bridge = new Bridge(homeOf(process.env), tools, (line) => process.stdout.write(`${line}\n`));
      process.stdout.on('error', () => process.exit(0));
      createInterface({ input: process.stdin }).on('line', (line) => line.trim() && void bridge.relay(line));
    });

  // The last step of a build.
  program.command('store-handshake', { hidden: true }).action(async () => {
    const [{ Registry }, { TOOLS }, { handshakeOf }] = await Promise.all([
      import('../../calls/registry.ts'),
      import('../../features/index.ts'),
      import('../../server/handshake.ts'),
    ]);
    writeWhole(HANDSHAKE_FILE, JSON.stringify(handshakeOf(new Registry(TOOLS))));
  });
}
