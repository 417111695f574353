import path from 'node:path';
import type { Fault, SweepReport } from '../../../../shared/dashboard/flows.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import type { App } from '../../../apps/app.ts';
import { Call } from '../../../base/call.ts';
import { describeError, hasCode, ToolError } from '../../../base/errors.ts';
import { isToolError } from '../../../base/expected-errors.ts';
import { ignoring } from '../../../base/faults.ts';
import { saveBeside } from '../../../base/user-files.ts';
import { manageDevice } from '../../connect/tools/manage-device.ts';
import { mockMissed, SWEEP } from '../../network/misses.ts';
import type { ToolContext } from '../services.ts';
import type { MockRule } from '../commands/calls.ts';
import { placeOf, type Flow } from '../format/flow.ts';
import { errorsSince, isIdle, nameRequest, requestsOf, settled, spinnersOn } from '../run/evidence.ts';
import { keepMocks } from '../run/mocks.ts';
import { chooseApp } from '../run/named-app.ts';
import { describeRun } from '../run/result.ts';
import { FlowRun } from '../run/run.ts';
import type { Sweep } from './describe.ts';
import { errorKind, PICTURE_STEPS, runTrial, type Baseline, type TrialOptions } from './trial.ts';
import { coldLaunches, mockStep, withMocks, type Start } from './with-mocks.ts';
import { blockedWrites, cannotBlock, namesOf, rulesInPlaceOfServer, sentWrites } from './writes.ts';

export interface SweepOptions extends TrialOptions {
  faults: Fault[];
  only?: string;
  writes?: 'repeat' | 'recorded';
  outputDir: string;
}

const MAX_REQUESTS = 30;
const TIDY_MS = 10_000;

const isPage = ({ runtime }: App) => runtime?.identity.kind === 'web';

async function startOf(app: App, call: Call): Promise<Start> {
  if (isPage(app)) return 'web';
  return (await app.can('network')?.mocking?.prepareReload(call)) ? 'native' : 'uncovered';
}

/** Runs the flow with no fault, to learn its requests and what is usual for it. */
async function learn(flow: Flow, rules: MockRule[], context: ToolContext, options: SweepOptions) {
  const spinners = new Set<string>();
  const mocks = rules.map((rule) => mockStep(flow, rule));
  const { app } = await chooseApp(flow, options, context);
  const start = isPage(app) ? 'web' : 'native';
  const run: FlowRun = await FlowRun.open(withMocks(flow, mocks, start), context, {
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
    app: run.target.app,
  };
}

function needWarmStarts(flow: Flow): void {
  const [cold] = coldLaunches(flow);
  if (cold)
    throw cannotBlock(
      `launchApp at ${placeOf(cold)} starts a new process, which runs before Appglass can attach`,
      'Clear or stop the app before the sweep, and not in its flow. Or: ',
    );
}

/** The last trial may have left the app broken, or about to try a write again. */
async function restart(flow: Flow, { rules, start }: Baseline, context: ToolContext, options: SweepOptions) {
  const empty = { ...flow, onStart: [], steps: [], onComplete: [] };
  await using run = await FlowRun.open(
    withMocks(
      empty,
      rules.map((rule) => mockStep(flow, rule)),
      start,
    ),
    context,
    {
      ...options,
      watchesStart: true,
    },
  );
  if (await run.play()) return;
  await settled(run);
  await run.target.until(() => isIdle(run));
}

/** The same for a sweep that is cut short, unless the developer has taken the app over. Its own call may have ended. */
async function abandon(app: App, error: unknown): Promise<void> {
  using call = new Call(TIDY_MS);
  if (!hasCode(error, 'paused') && !hasCode(error, 'read_only') && app.isLive)
    await app.runtime?.reload({ restart: true }, call).catch(ignoring(isToolError));
}

async function sweep(flow: Flow, report: SweepReport, context: ToolContext, options: SweepOptions): Promise<Sweep> {
  if (options.writes !== 'repeat' && !isPage((await chooseApp(flow, options, context)).app)) needWarmStarts(flow);
  const { requests, app, ...usual } = await learn(flow, [], context, options);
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
  const names = namesOf(requests);
  report.requests = names.filter((name) => chosen.has(name));
  if (!chosen.size || chosen.size > MAX_REQUESTS)
    throw new ToolError(
      'no_sweep',
      `A sweep takes 1 to ${MAX_REQUESTS} requests, and this has ${chosen.size}. The flow made: ${names.join(', ') || 'none'}.`,
      { hint: 'Choose among them with only, or use a flow that makes requests.' },
    );

  const sent = sentWrites(requests);
  const writes = namesOf(sent);
  const start = await startOf(app, context.call);
  if (options.writes !== 'repeat') {
    const native = namesOf(sent.filter(({ isMockable }) => !isMockable));
    if (start === 'uncovered') throw cannotBlock(`after a reload, ${app.label} runs before Appglass can reach it`);
    if (native.length) throw cannotBlock(`the app sends ${native.join(', ')} natively`);
  }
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
  const pinned = { ...options, device: app.id };
  const trialsBegan = context.timeline.seq;

  // It stands between the runs too, where an app that has met a fault tries again.
  await using block = options.writes === 'repeat' ? undefined : await context.mocks.blockWrites(app, context.call);
  using misses = context.mocks.misses.watch(
    () => app,
    (by) => by === SWEEP,
  );
  const stopIfMissed = async () => {
    const miss = await misses.first();
    if (miss) throw mockMissed(miss);
  };
  try {
    const baseline: Baseline = { ...(rules.length ? await learn(flow, rules, context, pinned) : usual), rules, start };
    for (const name of report.requests)
      for (const fault of options.faults) {
        context.flowReports.put(report);
        // The last fault may have ended the app's process, and a trial's own launch would be refused for its mock.
        if (!app.isLive) await context.invoke(manageDevice, { action: 'launch', device: app.id });
        const request = chosen.get(name) as Entry<'request'>;
        const { yaml, ...trial } = await runTrial(flow, request, fault, baseline, context, pinned);
        await stopIfMissed();
        const file = path.join(
          options.outputDir,
          `${report.requests.indexOf(name) + 1}-${name.slice(0, 80)}-${fault}`
            .toLowerCase()
            .replace(/[^a-z\d]+/g, '-') + '.yaml',
        );
        report.trials.push({
          ...trial,
          reproduction: yaml ? { file: saveBeside(file, yaml, 'yaml'), yaml } : undefined,
        });
      }
    await restart(flow, baseline, context, pinned);
    await stopIfMissed();
  } catch (error) {
    if (block) await abandon(app, error);
    throw error;
  }
  const blocked = blockedWrites(context.timeline.list('request', { after: trialsBegan, app: app.id }));
  return { report, writes, blockedWrites: namesOf(blocked) };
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
