import type { Entry } from '../../../../shared/timeline/entry.ts';
import { hasCode, isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import { quote } from '../../../base/text.ts';
import { isSeen } from '../../../apps/screen/sight.ts';
import type { FlowRun } from './run.ts';

const QUIET_MS = 60;
const SETTLE_MS = 2500;
const LOADING_TEXT = /^(loading|please wait)\b[\w ]{0,30}(\.{3}|…)$|^loading$/i;
const LOADING_ID = /spinner|skeleton|loading[-_]?indicator/i;

export const pathOf = (url: string): string => (URL.canParse(url) ? new URL(url).pathname : (url.split('?')[0] ?? url));

/** Requests with one name are one request to a person: the query and the host are left out. */
export const nameRequest = ({ method, url, operation }: Entry<'request'>): string =>
  `${method} ${pathOf(url)}${operation ? ` ${operation}` : ''}`;

export const hasEnded = ({ state }: Entry<'request'>): boolean => state !== 'pending';

/** What the app itself has sent during the flow run. */
export const requestsOf = ({ context, report, target }: FlowRun): Entry<'request'>[] =>
  context.timeline.list('request', { after: report.afterSeq, app: target.app.id }).filter(({ sentBy }) => !sentBy);

/** A request from before a restart will never end. */
export const isIdle = (run: FlowRun): boolean =>
  requestsOf(run).every((request) => hasEnded(request) || request.epoch !== run.target.app.runtime?.epoch);

/** Lets the app act on an answer that has only just arrived. That answer may be a new page, which then has to settle. */
export async function settled({ target, context }: FlowRun): Promise<void> {
  const settle = async () =>
    target.app.can('screen')?.ask('settle', [{ quietMs: QUIET_MS, timeoutMs: SETTLE_MS }], context.call);
  await settle().catch(async (error: unknown) => {
    if (!hasCode(error, 'app_reloaded')) throw error;
    await settle();
  });
}

/** With their source lines. */
export async function errorsSince(
  { target, context: { timeline, call } }: FlowRun,
  afterSeq: number,
): Promise<Entry<'log'>[]> {
  // What could not be flushed is listed as far as it is known.
  await target.app.runtime?.flush(call).catch(ignoring(isTransient));
  return timeline.list('log', { after: afterSeq, app: target.app.id }).filter(({ level }) => level === 'error');
}

/** What on screen says that the app is still loading. */
export async function spinnersOn({ target, context }: FlowRun): Promise<string[]> {
  const { elements } = await target.look();
  const marked = elements.filter(
    (element) => isSeen(element) && (LOADING_TEXT.test(element.label) || LOADING_ID.test(element.testID ?? '')),
  );
  const indicators = (await target.app.can('screen')?.ask('findSpinners', [], context.call)) ?? [];
  return [...indicators, ...marked.map(({ label, testID }) => (label ? quote(label) : `#${testID}`))];
}
