import path from 'node:path';
import type { Fault, SweepReport } from '../../../../shared/dashboard/flows.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import { describeError, ToolError } from '../../../base/errors.ts';
import { saveBeside } from '../../../base/user-files.ts';
import { reloadApp } from '../../connect/tools/reload.ts';
import type { ToolContext } from '../services.ts';
import type { MockRule } from '../commands/calls.ts';
import type { Flow } from '../format/flow.ts';
import { recordedMocks } from '../record/responses.ts';
import { errorsSince, isIdle, nameRequest, requestsOf, settled, spinnersOn } from '../run/evidence.ts';
import { keepMocks } from '../run/mocks.ts';
import { describeRun } from '../run/result.ts';
import { FlowRun } from '../run/run.ts';
import type { Sweep } from './describe.ts';
import { errorKind, PICTURE_STEPS, runTrial, withMocks, type Baseline, type TrialOptions } from './trial.ts';

export interface SweepOptions extends TrialOptions {
  faults: Fault[];
  only?: string;
  writes?: 'repeat' | 'recorded';
  outputDir: string;
}

const MAX_REQUESTS = 30;
const MAX_TRIES = 3;
const WRITE_METHODS = ['POST', 'PUT', 'PATCH', 'DELETE'];

/** GraphQL reads travel by POST too. */
const isWrite = ({ method, operation, requestBody }: Entry<'request'>) =>
  WRITE_METHODS.includes(method) && !(operation && /"query"\s*:\s*"(\s|\\n)*query\b/.test(requestBody?.text ?? ''));

/** Runs the flow with no fault, to learn its requests and what is usual for it. */
async function learn(flow: Flow, rules: MockRule[], context: ToolContext, options: SweepOptions) {
  const spinners = new Set<string>();
  const run: FlowRun = new FlowRun(withMocks(flow, rules), context, {
    ...options,
    watchesStart: true,
    skips: PICTURE_STEPS,
    async afterStep() {
      if (!run.target.app.can('debugger') || !requestsOf(run).length || !isIdle(run)) return;
      let lasting: string[] = [];
      const isNew = (spinner: string) => !spinners.has(spinner);
      await run.target.until(async () => !(lasting = await spinnersOn(run)).some(isNew), options.spinnerMs);
      for (const spinner of lasting) spinners.add(spinner);
    },
  });
  await using _mocks = keepMocks(context, run.target.app);
  await using _run = run;
  const failure = await run.play();
  if (failure?.isInterruption) throw failure.error;
  if (failure) {
    const why = rules.length ? 'when its requests are answered from the recording' : 'with no fault';
    const account = await describeRun(run, failure);
    throw new ToolError('flow_failed', `The flow fails ${why}, so there is nothing to compare with.\n${account}`, {
      hint: rules.length ? 'Use writes: "repeat" against a server that can take them.' : failure.error.hint,
    });
  }
  run.target.app.need('debugger');
  await run.target.until(() => isIdle(run));
  await settled(run);
  const errors = new Set((await errorsSince(run, run.report.afterSeq)).map(errorKind));
  return {
    requests: requestsOf(run).filter(({ method }) => method !== 'WS'),
    spinners,
    errors,
    device: run.target.app.id,
  };
}

/** Reads are answered from the recording too, because the server has not seen the writes that they follow. */
function rulesInPlaceOfServer(requests: Entry<'request'>[]): MockRule[] {
  const { missing } = recordedMocks(requests.filter(isWrite));
  if (missing.length)
    throw new ToolError(
      'no_recording',
      `The answer to ${missing.join(', ')} was not kept whole, so it cannot be served again.`,
      { hint: 'Mock it in the flow, or use writes: "repeat".' },
    );
  // A fault may lead the app to a write that the recording does not hold.
  const fences = WRITE_METHODS.map((method) => ({ url: '*', method, networkError: 'Not in the recording' }));
  return [...fences, ...recordedMocks(requests).rules];
}

async function sweep(flow: Flow, report: SweepReport, context: ToolContext, options: SweepOptions): Promise<Sweep> {
  const { requests, device, ...usual } = await learn(flow, [], context, options);
  const chosen = new Map(
    requests
      .toReversed()
      .filter((request) =>
        nameRequest(request)
          .toLowerCase()
          .includes(options.only?.toLowerCase() ?? ''),
      )
      .map((request) => [nameRequest(request), request]),
  );
  const names = [...new Set(requests.map(nameRequest))];
  report.requests = names.filter((name) => chosen.has(name));
  if (!chosen.size || chosen.size > MAX_REQUESTS)
    throw new ToolError(
      'no_sweep',
      `A sweep takes 1 to ${MAX_REQUESTS} requests, and this has ${chosen.size}. The flow made: ${names.join(', ') || 'none'}.`,
      { hint: 'Choose among them with only, or use a flow that makes requests.' },
    );

  const writes = [...new Set(requests.filter((request) => isWrite(request) && !request.mockedBy).map(nameRequest))];
  if (writes.length && !options.writes) {
    throw new ToolError(
      'writes_undecided',
      `Nothing was swept yet. The sweep would run the flow ${chosen.size * options.faults.length} more times, and each run may repeat its writes: ${writes.join(', ')}.`,
      {
        hint: 'Call again with writes: "recorded" to answer them from the first run, or writes: "repeat" to send them each time.',
      },
    );
  }
  const rules = options.writes === 'recorded' ? rulesInPlaceOfServer(requests) : [];
  const trialsBegan = context.timeline.seq;
  const baseline: Baseline = {
    ...(rules.length ? await learn(flow, rules, context, { ...options, device }) : usual),
    rules,
  };

  for (const name of report.requests)
    for (const fault of options.faults) {
      context.flowReports.put(report);
      const attempt = () =>
        runTrial(flow, chosen.get(name) as Entry<'request'>, fault, baseline, context, { ...options, device });
      let outcome = await attempt();
      // Before React Native 0.87, mocks race the requests that an app makes as it starts.
      for (let tries = 1; outcome.cameTooEarly && tries < MAX_TRIES; tries++) outcome = await attempt();
      const { yaml, cameTooEarly: _cameTooEarly, ...trial } = outcome;
      const file = path.join(
        options.outputDir,
        `${report.requests.indexOf(name) + 1}-${name.slice(0, 80)}-${fault}`.toLowerCase().replace(/[^a-z\d]+/g, '-') +
          '.yaml',
      );
      report.trials.push({ ...trial, reproduction: yaml ? { file: saveBeside(file, yaml, 'yaml'), yaml } : undefined });
    }
  // The last trial may have left the app broken.
  await context.invoke(reloadApp, { device });
  const escaped = context.timeline
    .list('request', { after: trialsBegan, app: device })
    .filter((request) => rules.length && isWrite(request) && !request.mockedBy && !request.sentBy);
  return { report, writes, escapedWrites: escaped.map(nameRequest) };
}

export async function sweepFaults(flow: Flow, context: ToolContext, options: SweepOptions): Promise<Sweep> {
  const report: SweepReport = {
    kind: 'sweep',
    id: context.callId,
    callerId: context.caller.id,
    title: flow.name,
    time: Date.now(),
    status: 'running',
    requests: [],
    faults: options.faults,
    trials: [],
  };
  context.flowReports.put(report);
  try {
    return await sweep(flow, report, context, options);
  } catch (error) {
    report.failure = describeError(error);
    throw error;
  } finally {
    report.status = report.failure || report.trials.some(({ verdict }) => verdict !== 'coped') ? 'failed' : 'passed';
    context.flowReports.put(report);
  }
}
