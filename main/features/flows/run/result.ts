import type { Entry } from '../../../../shared/timeline/entry.ts';
import { logText } from '../../../timeline/log-lines.ts';
import { formatScreen } from '../../../apps/screen/format.ts';
import { messageOf, ToolError } from '../../../base/errors.ts';
import { recordFault } from '../../../base/faults.ts';
import { cut, offMargin, oneLine, plural } from '../../../base/text.ts';
import { placeOf } from '../format/flow.ts';
import { errorsSince, nameRequest, requestsOf } from './evidence.ts';
import type { FlowRun, StepFailure } from './run.ts';
import { summarize } from './summary.ts';

const MAX_LISTED = 6;
const MAX_LOG_CHARS = 300;
const MAX_SCREEN_CHARS = 4000;

const lastFew = (lines: string[], noun: string) =>
  lines.length > MAX_LISTED
    ? [`${plural(lines.length - MAX_LISTED, `earlier ${noun}`)} left out`, ...lines.slice(-MAX_LISTED)]
    : lines;

const requestLine = (request: Entry<'request'>): string =>
  oneLine(
    `net ${cut(nameRequest(request), MAX_LOG_CHARS)} ${request.status ?? request.error ?? request.state} (${request.id}${request.mockedBy ? `, mocked by ${request.mockedBy}` : ''})`,
  );

const hasFailed = ({ state, status = 0 }: Entry<'request'>) => state === 'failed' || status >= 400;

/** The errors and failed requests of the whole flow run, and every request since `afterSeq`. */
async function surroundings(run: FlowRun, afterSeq: number): Promise<string[]> {
  const { vault } = run.context;
  const requests = requestsOf(run).filter((request) => request.seq > afterSeq || hasFailed(request));
  const errors = await errorsSince(run, run.report.afterSeq);
  return [
    ...lastFew(requests.map(requestLine), 'request'),
    ...lastFew(
      errors.map((log) => `${logText(log, vault, MAX_LOG_CHARS)} (${log.id})`),
      'error',
    ),
  ];
}

async function screenText({ target, context }: FlowRun): Promise<string> {
  try {
    return `screen: ${cut(formatScreen(target.keptScreen ?? (await target.look()), context), MAX_SCREEN_CHARS, 'get_screen_state')}`;
  } catch (error) {
    if (!(error instanceof ToolError)) recordFault(error);
    return `screen: not readable. ${messageOf(error)}`;
  }
}

export const failureHeadline = ({ step }: StepFailure): string => `${summarize(step)} at ${placeOf(step)}`;

/** What the caller is told: short for a pass, and for a failure all that it takes to find the cause. */
export async function describeRun(run: FlowRun, failure?: StepFailure, showsScreen = false): Promise<string> {
  const { title, steps, durationMs = 0 } = run.report;
  const count = (status: string) => steps.filter((step) => step.status === status).length;
  const time = `${(durationMs / 1000).toFixed(1)} s`;
  const warnings = lastFew(
    steps
      .filter(({ status, note }) => status === 'warned' && note)
      .map(({ summary, place, note }) => `warn ${summary} at ${place}: ${note}`),
    'warning',
  );
  if (!failure)
    return [
      `passed ${title}: ${plural(count('passed'), 'step')}${count('skipped') ? `, ${count('skipped')} skipped,` : ''} in ${time}`,
      ...warnings,
      ...run.outputs,
      ...(await surroundings(run, Infinity)),
      ...(showsScreen ? [await screenText(run)] : []),
    ].join('\n');
  return [
    `failed ${title}: ${failureHeadline(failure)}, after ${plural(count('passed'), 'passed step')} and ${time}`,
    `${failure.error.code}: ${offMargin(failure.message)}`,
    ...warnings,
    ...run.outputs,
    ...(await surroundings(run, failure.afterSeq)),
    await screenText(run),
  ].join('\n');
}
