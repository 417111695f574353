// What each investigation tells its caller.
import path from 'node:path';
import type {
  AccessibilityReport,
  ComponentRow,
  ProfileReport,
  SweepReport,
  Trial,
} from '../../../../shared/dashboard/flows.ts';
import { offMargin, plural } from '../../../base/text.ts';

export interface Sweep {
  report: SweepReport;
  /** The names of the flow's writes. */
  writes: string[];
  /** The names of the writes that later runs made, and that were failed. */
  blockedWrites: string[];
}

export interface Profile {
  report: ProfileReport;
  /** The last profile of the same steps. */
  before?: ProfileReport;
}

export interface AccessibilityCheck {
  report: AccessibilityReport;
  /** How many controls were off screen or covered. */
  unchecked: number;
  notes: string[];
}

const MAX_CAUSES = 4;
const VERDICTS = {
  crashed: 'crashed',
  error: 'logged an error',
  spinner: 'stayed on a spinner',
  untested: 'not tested',
};

function trialLines(trials: Trial[]): string[] {
  const lines = trials.flatMap(({ fault, verdict, detail, reproduction }) => {
    if (verdict === 'coped') return [];
    const file = reproduction ? `  [${path.basename(reproduction.file)}]` : '';
    return `  ${fault}: ${VERDICTS[verdict]}: ${detail}${file}`;
  });
  const coped = trials.filter(({ verdict }) => verdict === 'coped').map(({ fault }) => fault);
  return coped.length ? [...lines, `  coped: ${coped.join(', ')}`] : lines;
}

export function describeSweep({ report, writes, blockedWrites }: Sweep, repeatedWrites: boolean): string {
  const { requests, faults, trials } = report;
  const files = trials.flatMap(({ reproduction }) => reproduction?.file ?? []);
  const untested = trials.filter(({ verdict }) => verdict === 'untested').length;
  const size = `${plural(requests.length, 'request')} x ${plural(faults.length, 'fault')}`;
  const lines = [
    `${plural(files.length, 'finding')} in ${size}${untested ? `; ${untested} not tested` : ''}`,
    ...requests.flatMap((request) => [request, ...trialLines(trials.filter((trial) => trial.request === request))]),
  ];
  const handling = repeatedWrites ? 'repeated' : 'sent once, then served from the recording';
  if (writes.length) lines.push(`note Writes were ${handling}: ${writes.join(', ')}.`);
  if (files[0])
    lines.push(`Each [flow] is in ${path.dirname(files[0])}, and fails under run_flow until its fault is fixed.`);
  if (blockedWrites.length)
    lines.push(`note These writes were failed, and did not reach the server: ${blockedWrites.join(', ')}.`);
  return lines.map(offMargin).join('\n');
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

export function describeProfile({ report: { components, commits, notes }, before }: Profile, limit: number): string {
  const total = (list: ComponentRow[]) => list.reduce((sum, { renders }) => sum + renders, 0);
  const against = before ? `; the previous run had ${total(before.components)} in ${before.commits}` : '';
  const wasted = components.some(({ causes }) =>
    Object.keys(causes).some((cause) => cause === 'parent' || cause.endsWith(')')),
  );
  return [
    `${plural(total(components), 'render')} in ${plural(commits, 'commit')}${against}`,
    ...components.slice(0, limit).map((row) => rowLine(row, before !== undefined)),
    ...(components.length > limit ? [`${plural(components.length - limit, 'more component')}: raise limit`] : []),
    ...(wasted
      ? ['note "parent", "new function" and "equal copy" are renders that memo, useCallback or useMemo could save.']
      : []),
    ...notes.map((note) => `note ${note}`),
  ]
    .map(offMargin)
    .join('\n');
}

export function describeAccessibility({ report, unchecked, notes }: AccessibilityCheck): string {
  const { title, findings, controls } = report;
  const verb = findings.length === 1 ? 'has' : 'have';
  return [
    `${title}: ${findings.length || 'none'} of ${plural(controls, 'control')} ${verb} a problem`,
    ...findings.map(({ element, problem, place }) => `${element} ${problem}${place ? `  ${place}` : ''}`),
    ...(unchecked ? [`note ${plural(unchecked, 'control')} off screen or covered, and not checked`] : []),
    ...notes.map((note) => `note ${note}`),
  ]
    .map(offMargin)
    .join('\n');
}
