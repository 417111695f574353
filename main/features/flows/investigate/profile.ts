import type { ComponentRow, ProfileReport } from '../../../../shared/dashboard/flows.ts';
import type { Renders } from '../../../../shared/probe/flows.ts';
import { Call } from '../../../base/call.ts';
import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import type { ToolContext } from '../services.ts';
import type { Probe } from '../../../runtimes/js/probe.ts';
import type { Flow } from '../format/flow.ts';
import { describeRun } from '../run/result.ts';
import { FlowRun, type RunOptions } from '../run/run.ts';
import { summarize } from '../run/summary.ts';
import type { Profile } from './describe.ts';
import { sourcePlacesOf } from './source.ts';

const PROBE_CALL_MS = 5000;

export interface ProfileOptions extends RunOptions {
  includeLibraries: boolean;
  limit: number;
}

/** A line moves with every edit, so a component is known by its name and file. */
const identity = ({ name, place = '' }: Pick<ComponentRow, 'name' | 'place'>) =>
  `${name} ${place.replace(/:\d+$/, '')}`;

/** Runs a flow and counts the renders during it, in every run of the app that it goes through. */
async function measure(flow: Flow, context: ToolContext, options: ProfileOptions) {
  const rows = new Map<string, ComponentRow>();
  const notes = new Set<string>();
  let commits = 0;

  async function add({ commits: count, components, complete }: Renders): Promise<void> {
    commits += count;
    if (!complete) notes.add('A commit was too large to count whole.');
    const sources = await sourcePlacesOf(
      components.map(({ stack }) => stack),
      runtime,
      context.call,
    );
    const hasSources = sources.some(Boolean);
    components.forEach(({ name, renders, selfMs, causes, isOwn }, index) => {
      const source = sources[index];
      if (!options.includeLibraries && (hasSources ? (source?.isLibrary ?? true) : !isOwn)) return;
      const key = identity({ name, place: source?.place });
      const row = rows.get(key) ?? { name, place: source?.place, renders: 0, causes: {} };
      rows.set(key, row);
      row.renders += renders;
      if (selfMs !== undefined) row.selfMs = (row.selfMs ?? 0) + selfMs;
      for (const [cause, times] of Object.entries(causes)) row.causes[cause] = (row.causes[cause] ?? 0) + times;
    });
  }
  // Taken after each step, because the next may restart the app and take the counts with it.
  async function take(): Promise<void> {
    if (run.target.app.can('debugger')) await add(await session.ask('takeProfile', [false], context.call));
  }
  async function tell(probe: Probe | undefined, what: 'start' | 'stop'): Promise<void> {
    using call = new Call(PROBE_CALL_MS);
    const told = what === 'start' ? probe?.call('startProfile', [], call) : probe?.call('takeProfile', [true], call);
    // An app that has gone has nothing to start or stop.
    await told?.catch(ignoring(isTransient));
  }
  const onProbe = (probe: Probe, isNewRun: boolean) => {
    if (!isNewRun) return;
    notes.add('The app restarted, and the first renders of a start are not counted.');
    void tell(probe, 'start');
  };

  await using run = await FlowRun.open(flow, context, { ...options, afterStep: take });
  const session = run.target.app.need('debugger');
  const runtime = run.target.app.needRuntime();
  await session.ask('startProfile', [], context.call);
  session.hooks.on('probe', onProbe);
  try {
    const failure = await run.play();
    return {
      rows,
      commits,
      notes: [...notes],
      app: run.target.app.id,
      appName: runtime.identity.appName,
      failure: failure && { account: await describeRun(run, failure), hint: failure.error.hint },
    };
  } finally {
    session.hooks.off('probe', onProbe);
    await tell(session.probe, 'stop');
  }
}

export async function profileRenders(
  flow: Flow,
  context: ToolContext,
  options: ProfileOptions,
): Promise<Profile | { failure: { account: string; hint: string } }> {
  const { rows, commits, notes, app, appName, failure } = await measure(flow, context, options);
  if (failure) return { failure };
  const subject = JSON.stringify([
    appName,
    options.includeLibraries,
    flow.path ?? flow.steps.map(({ command, input }) => [command, input]),
  ]);
  const before = context.flowReports
    .list()
    .filter((report) => report.kind === 'profile')
    .findLast((report) => report.subject === subject);
  for (const old of before?.components.filter(({ renders }) => renders) ?? []) {
    const row = rows.get(identity(old)) ?? { name: old.name, place: old.place, renders: 0, causes: {} };
    rows.set(identity(old), { ...row, previous: { renders: old.renders, selfMs: old.selfMs } });
  }
  const components = [...rows.values()].sort((a, b) => b.renders - a.renders || (b.selfMs ?? 0) - (a.selfMs ?? 0));
  const title = flow.path ? flow.name : flow.steps.map(summarize).slice(0, 3).join(', ');
  const report: ProfileReport = {
    kind: 'profile',
    app,
    id: context.callId,
    callerId: context.caller.id,
    title,
    time: Date.now(),
    status: 'passed',
    subject,
    commits,
    components,
    against: before?.id,
    notes,
  };
  context.flowReports.put(report);
  return { report, before };
}
