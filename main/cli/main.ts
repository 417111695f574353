#!/usr/bin/env node
import { Command } from 'commander';
import { describeError } from '../base/errors.ts';
import { VERSION } from '../base/package.ts';
import { addAppCommand } from './commands/app.ts';
import { addCallCommand } from './commands/call.ts';
import { addDemoCommand } from './commands/demo.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addFlowCommand } from './commands/flow.ts';
import { addMcpCommand } from './commands/mcp.ts';
import { addOpenCommand } from './commands/open.ts';
import { addPhoneCommand } from './commands/phone.ts';
import { addServeCommand } from './commands/serve.ts';
import { addSetupCommand } from './commands/setup.ts';
import { addStopCommand } from './commands/stop.ts';

const program = new Command('appglass')
  .description('Let a coding agent run, see, drive and debug your app, while you watch.')
  .version(VERSION)
  .showHelpAfterError('Add --help to see what it takes.');

program.addHelpText(
  'after',
  `
Examples:
  appglass                               open the desktop app
  appglass demo                          watch an agent shop in the sample app
  appglass setup claude                  connect Claude Code
  appglass call tap '{"text": "Pay"}'    one call from a shell
  appglass phone                         run this folder's app with no emulator
  appglass flow run flows/*.yaml         run flows, as in CI
  appglass doctor                        see what is missing, and the fix`,
);

// Each command loads its work only when it runs, so that the bridge and `call` start quickly.
for (const add of [
  addAppCommand,
  addServeCommand,
  addStopCommand,
  addMcpCommand,
  addCallCommand,
  addPhoneCommand,
  addFlowCommand,
  addOpenCommand,
  addDemoCommand,
  addSetupCommand,
  addDoctorCommand,
])
  add(program);

// As commander's default command, `app` would also take a mistyped name, and no near one would be suggested.
const args = process.argv.length > 2 ? process.argv.slice(2) : ['app'];
try {
  await program.parseAsync(args, { from: 'user' });
} catch (error) {
  console.error(describeError(error));
  process.exit(1);
}
