import type { ErrorCode } from '../../../../shared/error-codes.ts';
import type { ComponentRow, ProfileReport } from '../../../../shared/dashboard/flows.ts';
import type { Renders } from '../../../../shared/probe/flows.ts';
import { Call } from '../../../base/call.ts';
import { plural } from '../../../base/text.ts';
import type { ToolContext } from '../services.ts';
import type { Probe } from '../../../runtimes/js/probe.ts';
import type { Flow } from '../format/flow.ts';
import { describeRun } from '../run/result.ts';
import { FlowRun, type RunOptions } from '../run/run.ts';
import { summarize } from '../run/summary.ts';
import { originsOf } from './source.ts';

const PROBE_CALL_MS = 5000;
const MAX_CAUSES = 4;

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
    const origins = await originsOf(
      components.map(({ stack }) => stack),
      runtime,
      context.call,
    );
    const hasSources = origins.some(Boolean);
    components.forEach(({ name, renders, selfMs, causes, isWrapper }, index) => {
      const origin = origins[index];
      if (!options.includeLibraries && (hasSources ? (origin?.isLibrary ?? true) : isWrapper)) return;
      const key = identity({ name, place: origin?.place });
      const row = rows.get(key) ?? { name, place: origin?.place, renders: 0, causes: {} };
      rows.set(key, row);
      row.renders += renders;
      if (selfMs !== undefined) row.selfMs = (row.selfMs ?? 0) + selfMs;
      for (const [cause, times] of Object.entries(causes)) row.causes[cause] = (row.causes[cause] ?? 0) + times;
    });
  }
  // Taken after each step, because the next may restart the app and take the counts with it.
  const take = async () =>
    void (run.target.app.js && (await add(await runtime.ask('takeProfile', [false], context.call))));
  const tell = async (probe: Probe | undefined, what: 'start' | 'stop') => {
    using call = new Call(PROBE_CALL_MS);
    // A context that has gone has nothing to start or stop.
    await (what === 'start' ? probe?.call('startProfile', [], call) : probe?.call('takeProfile', [true], call))?.catch(
      () => {},
    );
  };
  const onProbe = (probe: Probe, isNewRun: boolean) => {
    if (!isNewRun) return;
    notes.add('The app restarted, and the first renders of a start are not counted.');
    void tell(probe, 'start');
  };

  await using run = new FlowRun(flow, context, { ...options, afterStep: take });
  const runtime = run.target.app.needJs();
  await runtime.ask('startProfile', [], context.call);
  runtime.hooks.on('probe', onProbe);
  try {
    const failure = await run.play();
    return {
      rows,
      commits,
      notes: [...notes],
      app: run.target.app.id,
      appName: runtime.identity.appName,
      failure: failure && (await describeRun(run, failure)),
    };
  } finally {
    runtime.hooks.off('probe', onProbe);
    await tell(runtime.probe, 'stop');
  }
}

function rowLine({ name, place, renders, selfMs, causes, previous }: ComponentRow, isCompared: boolean): string {
  const ms = (time?: number) => (time === undefined ? '' : ` ${time.toFixed(1)} ms`);
  const why = Object.entries(causes).sort((a, b) => b[1] - a[1]);
  const was = !isCompared ? '' : previous ? ` (was ${previous.renders}x${ms(previous.selfMs)})` : ' (new)';
  const because =
    why
      .slice(0, MAX_CAUSES)
      .map(([cause, times]) => (times === renders ? cause : `${cause} ${times}x`))
      .join(', ') + (why.length > MAX_CAUSES ? ', …' : '');
  return `${name} ${renders}x${renders ? ms(selfMs) : ''}${was}${because && `: ${because}`}${place ? `  ${place}` : ''}`;
}

export async function profileRenders(
  flow: Flow,
  context: ToolContext,
  options: ProfileOptions,
): Promise<{ text: string; errorCode?: ErrorCode }> {
  const { rows, commits, notes, app, appName, failure } = await measure(flow, context, options);
  if (failure) return { text: `No profile, because the flow did not finish.\n${failure}`, errorCode: 'flow_failed' };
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

  const total = (list: ComponentRow[]) => list.reduce((sum, { renders }) => sum + renders, 0);
  const against = before ? `; the previous run had ${total(before.components)} in ${before.commits}` : '';
  const wasted = components.some(({ causes }) =>
    Object.keys(causes).some((cause) => cause === 'parent' || cause.endsWith(')')),
  );
  return {
    text: [
      `${plural(total(components), 'render')} in ${plural(commits, 'commit')}${against}`,
      ...components.slice(0, options.limit).map((row) => rowLine(row, before !== undefined)),
      ...(components.length > options.limit
        ? [`${plural(components.length - options.limit, 'more component')}: raise limit`]
        : []),
      ...(wasted
        ? ['note "parent", "new function" and "equal copy" are renders that memo, useCallback or useMemo could save.']
        : []),
      ...notes.map((note) => `note ${note}`),
    ].join('\n'),
  };
}
