import type { Fault, Trial } from '../../../../shared/dashboard/flows.ts';
import { mocksOf } from '../../../../shared/network/mock.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import { parseJson } from '../../../base/parse-json.ts';
import { logText } from '../../../timeline/log-lines.ts';
import type { ToolContext } from '../services.ts';
import { ownFrame } from '../../../timeline/logs.ts';
import type { MockRule } from '../commands/calls.ts';
import type { Flow } from '../format/flow.ts';
import { writeFlow } from '../format/write.ts';
import { mockTarget } from '../record/responses.ts';
import { errorsSince, hasEnded, nameRequest, requestsOf, settled, spinnersOn } from '../run/evidence.ts';
import { keepMocks } from '../run/mocks.ts';
import { failureHeadline } from '../run/result.ts';
import { FlowRun, type RunOptions } from '../run/run.ts';
import { mapStrings, escapePlaceholders } from '../format/expressions.ts';
import { judgeLostApp, type Finding } from './lost-app.ts';
import { madeStep, mockStep, withMocks, type Start } from './with-mocks.ts';
import { blockedWrites, namesOf } from './writes.ts';

export interface TrialOptions extends RunOptions {
  slowMs: number;
  /** How long a spinner must outlast the failed request to count as stuck. */
  spinnerMs: number;
}

/** The errors and spinners that the app has with no fault. A trial does not count them. */
export interface Baseline {
  errors: Set<string>;
  spinners: Set<string>;
  /** Mocks that answer in place of the server. */
  rules: MockRule[];
  start: Start;
}

/** Once the failure has arrived, a step that waits for success is given only this long. */
const GRACE_MS = 500;

/** React Native reports a rejection that nobody handles two seconds late. */
const REJECTION_DELAY_MS = 2200;
const SETTLE_MS = 2500;
const MAX_DETAIL_CHARS = 200;
/** Pictures of a broken app must not replace the flow's own. */
export const PICTURE_STEPS = ['takeScreenshot', 'assertScreenshot'];
const JSON_TYPE = { 'content-type': 'application/json' };

/** Errors that differ only in their numbers are the same error. */
export const errorKind = ({ message }: Entry<'log'>): string => message.slice(0, MAX_DETAIL_CHARS).replace(/\d+/g, '0');

/** The same answer with nothing in its lists, or else with no fields at all. */
function emptied(text = ''): string {
  const answer = parseJson(text);
  if (answer === undefined) return '';
  const noLists = JSON.stringify(answer, (_key, value: unknown) => (Array.isArray(value) ? [] : value));
  return noLists === JSON.stringify(answer) && !noLists.startsWith('[') ? '{}' : noLists;
}

function faultRule(fault: Fault, request: Entry<'request'>, { rules }: Baseline, slowMs: number): MockRule {
  const target = mockTarget(request);
  const text = request.responseBody?.text ?? '';
  const answered = { status: request.status === 204 ? 200 : request.status, headers: JSON_TYPE };
  // A slow request must not reach a server that it did not reach before, or that it is to be kept from.
  const isMocked = request.mockedBy !== undefined || rules.length > 0;
  const faults: Record<Fault, Partial<MockRule>> = {
    500: { status: 500, headers: JSON_TYPE, body: '{"error":"Internal Server Error"}' },
    offline: { networkError: 'Network request failed' },
    slow: { delayMs: slowMs, ...(isMocked && { ...answered, body: text }) },
    empty: { ...answered, body: emptied(text) },
    malformed: { ...answered, body: '{"data": [{"id": 1, "na' },
  };
  return { ...target, ...faults[fault] };
}

/** Runs the flow with one request failing in one way, and says what the app did about it. */
export async function runTrial(
  flow: Flow,
  request: Entry<'request'>,
  fault: Fault,
  baseline: Baseline,
  context: ToolContext,
  options: TrialOptions,
): Promise<Omit<Trial, 'reproduction'> & { yaml?: string }> {
  const { timeline, vault, crashes, call } = context;
  const name = nameRequest(request);
  const rule = faultRule(fault, request, baseline, options.slowMs);
  const faultStep = mockStep(flow, rule);
  const faulty = withMocks(flow, [...baseline.rules.map((each) => mockStep(flow, each)), faultStep], baseline.start);
  const mockIds = new Set<string | undefined>();
  let arrivedAt: number | undefined;
  let finding: Finding | undefined;
  let isJudged = false;

  const hits = () =>
    timeline
      .list('request', { after: run.report.afterSeq })
      .filter((sent) => mocksOf(sent).some((id) => mockIds.has(id)));

  async function judge(): Promise<Finding | undefined> {
    const { target } = run;
    await call.until(timeline, 'entry', () => hits().every(hasEnded), options.slowMs + SETTLE_MS);
    const stuck = async () => (await spinnersOn(run)).filter((spinner) => !baseline.spinners.has(spinner));
    const problem = async (): Promise<Finding | undefined> => {
      const errors = (await errorsSince(run, hits()[0]?.seq ?? 0)).filter(
        (error) => !baseline.errors.has(errorKind(error)),
      );
      const isUnmounted = await target.app.can('screen')?.ask('isUnmounted', [], call);
      await crashes.flush(target.app);
      const fatal = errors.find(({ id }) => timeline.get('log', id)?.fatal);
      const crash = isUnmounted ? 'React unmounted the whole app' : fatal && 'an error was not caught';
      const error = fatal ?? errors[0];
      const sender =
        error && !ownFrame(error.stack)
          ? ownFrame(await target.app.runtime?.mapStack(hits()[0]?.stack ?? [], call))
          : undefined;
      const logged =
        error &&
        logText(error, vault, MAX_DETAIL_CHARS).replace(/^err\s+/, '') +
          (sender ? `  sent from ${sender.file}:${sender.line}` : '');
      if (crash) return { verdict: 'crashed', detail: logged ? `${logged} (${crash})` : crash };
      return logged ? { verdict: 'error', detail: logged } : undefined;
    };
    try {
      target.app.needRuntime();
      await settled(run);
      let spinners: string[] = [];
      const reportedBy = (arrivedAt ??= performance.now()) + REJECTION_DELAY_MS;
      await target.until(async () => (await problem()) ?? !(spinners = await stuck()).length, options.spinnerMs, false);
      await target.until(problem, reportedBy - performance.now(), false);
      const found = await problem();
      if (found) return found;
      // An app that was lost meanwhile shows no problem, and has not coped for that.
      target.app.needRuntime();
      if (!spinners.length) return undefined;
      return { verdict: 'spinner', detail: `${spinners.join(', ')}, still there after ${options.spinnerMs} ms` };
    } catch (error) {
      return judgeLostApp(error, target.app);
    }
  }

  await using _mocks = keepMocks(context, context.apps.pick(options, context.caller));
  await using run: FlowRun = await FlowRun.open(faulty, context, {
    ...options,
    watchesStart: true,
    skips: PICTURE_STEPS,
    giveUpAt() {
      if (hits().some(hasEnded)) arrivedAt ??= performance.now();
      return arrivedAt && Math.max(arrivedAt, run.target.lastActionAt) + GRACE_MS;
    },
    async afterStep(step) {
      if (step === faultStep) mockIds.add(run.mockIds.at(-1));
      // A user does not wait for a slow answer, so neither does the flow.
      if (isJudged || !hits().length || (fault === 'slow' && !hits().every(hasEnded))) return false;
      isJudged = true;
      finding = await judge();
      return finding !== undefined;
    },
  });
  const failure = await run.play();
  call.signal.throwIfAborted();
  if (failure?.isInterruption) throw failure.error;
  const stopped =
    failure &&
    `the flow stopped at ${failureHeadline(failure)}${failure.error.code === 'mocks_would_miss' ? `: ${failure.message}` : ''}`;
  const missed = requestsOf(run).find(({ mockNote, mockedBy }) => mockNote && !mockedBy);
  if (!hits().length)
    return {
      request: name,
      fault,
      verdict: 'untested',
      detail: missed?.mockNote ?? stopped ?? 'the request was not made again, or a later mock of the flow answered it',
    };
  finding ??= await judge();
  if (!finding) return { request: name, fault, verdict: 'coped', detail: stopped };
  if (finding.verdict === 'untested') return { request: name, fault, ...finding };

  const blocked = blockedWrites(requestsOf(run));
  // The flow that reproduces it must not send them either.
  const blocks = [...new Map(blocked.map((write) => [nameRequest(write), write])).values()].map((write) =>
    mockStep(flow, { ...mockTarget(write), networkError: write.error }),
  );
  if (blocked.length) finding.detail += ` (the sweep blocked ${namesOf(blocked).join(', ')})`;
  const ran = faulty.steps.slice(
    0,
    failure ? run.position + (failure.step === faulty.steps[run.position] ? 0 : 1) : run.position + 1,
  );
  const known = (await errorsSince(run, run.report.afterSeq))
    .filter((error) => baseline.errors.has(errorKind(error)))
    .map(({ message }) => escapePlaceholders(message.slice(0, 40)));
  const checks = [
    madeStep(flow, 'assertRequest', { url: rule.url ?? rule.operation, method: rule.method }),
    madeStep(flow, 'assertNoErrors', { ignore: known.length ? [...new Set(known)] : undefined }),
    ...(finding.verdict === 'spinner' ? [madeStep(flow, 'assertNoSpinner', { timeout: options.spinnerMs })] : []),
  ];
  return {
    request: name,
    fault,
    ...finding,
    yaml: writeFlow(
      {
        ...faulty,
        name: `${name} ${fault}`,
        env: { ...mapStrings(options.env, escapePlaceholders), ...flow.env },
        steps: [...blocks, ...ran.filter(({ command }) => !PICTURE_STEPS.includes(command)), ...checks],
      },
      vault,
    ),
  };
}
