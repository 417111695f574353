import type { Command } from 'commander';
import { parseInteger } from '../../base/config.ts';
import { describeError, ToolError } from '../../base/errors.ts';
import type { FlowOptions } from '../flow/suite.ts';

/** Exit code 1 is for a flow that failed; this is for one that could not be run. */
const NOT_RUN = 2;

function addVariable(pair: string, known: Record<string, string> = {}): Record<string, string> {
  const at = pair.indexOf('=');
  if (at < 1)
    throw new ToolError('bad_arguments', 'A variable needs a name and a value.', { hint: 'Write -e NAME=value.' });
  return { ...known, [pair.slice(0, at)]: pair.slice(at + 1) };
}

const list = (text: string) => text.split(',').map((item) => item.trim());

const exitingWith =
  (work: (paths: string[], options: FlowOptions) => Promise<boolean>) =>
  async (paths: string[], options: FlowOptions) => {
    try {
      process.exitCode = (await work(paths, options)) ? 0 : 1;
    } catch (error) {
      console.error(describeError(error));
      process.exitCode = NOT_RUN;
    }
  };

export function addFlowCommand(program: Command): void {
  const flow = program.command('flow').description('run or check flows, which are Maestro YAML');
  const taking = (name: string, description: string) =>
    flow
      .command(name)
      .description(description)
      .argument('<paths...>', 'flow files, or folders of them')
      .option('-e, --env <NAME=value>', 'set a variable; repeat it for more', addVariable)
      .option('--include-tags <tags>', 'only flows with one of these tags', list)
      .option('--exclude-tags <tags>', 'no flows with one of these tags', list);

  taking('run', 'run flows; exits 1 when one fails, and 2 when they cannot be run')
    .option('--device <name>', 'an app id or a device name')
    .option('--metro-port <number>', 'a Metro that is not on a usual port', (text) =>
      parseInteger('--metro-port', text, 1),
    )
    .option('--adb <host:port>', 'a device that adb does not list, such as the virtual phone')
    .option('--url <url>', 'a web page or a Dart VM service to attach to')
    .option('--wait <ms>', 'how long each step waits', (text) => parseInteger('--wait', text, 0, 600_000))
    .option('--junit <file>', 'write a JUnit XML report')
    .option('--output <folder>', 'where the trace of each failure goes', 'appglass-results')
    .option('--update-baselines', 'write the baselines of assertScreenshot')
    .action(exitingWith(async (paths, options) => (await import('../flow/run.ts')).runFlows(paths, options)));

  taking('check', 'check flows without running them; exits 2 when one is wrong')
    .option('--print', 'print each flow as it was understood')
    .action(exitingWith(async (paths, options) => (await import('../flow/suite.ts')).checkFlows(paths, options)));
}
