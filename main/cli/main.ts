#!/usr/bin/env node
import { Command } from 'commander';
import { describeError } from '../base/errors.ts';
import { VERSION } from '../base/package.ts';
import { addAppCommand } from './commands/app.ts';
import { addCallCommand } from './commands/call.ts';
import { addDemoCommand } from './commands/demo.ts';
import { addFlowCommand } from './commands/flow.ts';
import { addMcpCommand } from './commands/mcp.ts';
import { addOpenCommand } from './commands/open.ts';
import { addPhoneCommand } from './commands/phone.ts';
import { addServeCommand } from './commands/serve.ts';

const program = new Command('appglass')
  .description('Let a coding agent run, see, drive and debug your app, while you watch.')
  .version(VERSION)
  .showSuggestionAfterError();

// Each command loads its work only when it runs, so that the bridge and `call` start quickly.
for (const add of [
  addAppCommand,
  addServeCommand,
  addMcpCommand,
  addCallCommand,
  addPhoneCommand,
  addFlowCommand,
  addOpenCommand,
  addDemoCommand,
])
  add(program);

try {
  await program.parseAsync(process.argv, { from: 'node' });
} catch (error) {
  console.error(describeError(error));
  process.exit(1);
}
