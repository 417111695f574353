import type { RunReport } from '../../../../shared/dashboard/flows.ts';
import { describeError, ToolError } from '../../../base/errors.ts';
import { badArguments } from '../../../calls/arguments.ts';
import type { ToolContext } from '../services.ts';
import type { Flow } from '../format/flow.ts';
import { FlowLoader } from '../format/load.ts';
import { checkVariables } from './check.ts';
import { describeRun } from './result.ts';
import { FlowRun, type RunOptions } from './run.ts';

export interface FlowSource {
  yaml?: string;
  path?: string;
  env?: Record<string, string>;
}

export interface PlayedFlow {
  report: RunReport;
  /** What happened, with the requests, errors and screen as they were when the flow ended. */
  account: string;
  error?: ToolError;
}

/** A flow that has been checked whole. */
export function openFlow({ yaml, path, env = {} }: FlowSource, context: ToolContext): Flow {
  if ((yaml === undefined) === (path === undefined))
    throw badArguments('Give the flow as yaml or as path, and not both.', 'For example yaml: "- tapOn: Pay".');
  context.vault.learnNamed(env);
  const loader = new FlowLoader(context.registry, context.caller.cwd ?? process.cwd());
  const flow = path === undefined ? loader.fromText(yaml ?? '') : loader.fromFile(path);
  checkVariables(flow, env, context.vault);
  return flow;
}

/** Runs a flow, with its progress on show in the dashboard and the command line. */
export async function playFlow(flow: Flow, context: ToolContext, options: RunOptions): Promise<PlayedFlow> {
  const publish = (report: RunReport) => context.flowReports.put(report);
  await using run = await FlowRun.open(flow, context, { ...options, onProgress: publish });
  const { report } = run;
  const began = performance.now();
  try {
    const failure = await run.play();
    report.durationMs = Math.round(performance.now() - began);
    // The result must not name mocks that are about to go.
    await run[Symbol.asyncDispose]();
    // An agent goes on from a batch, and so needs to know where it ended.
    const account = await describeRun(run, failure, !flow.path && run.target.lastActionSeq > report.afterSeq);
    report.status = failure ? 'failed' : 'passed';
    const error = failure && new ToolError('flow_failed', account, { hint: failure.error.hint });
    report.failure = error && describeError(error);
    return { report, account, error };
  } catch (error) {
    Object.assign(report, { status: 'failed', failure: describeError(error) });
    throw error;
  } finally {
    publish(report);
  }
}
