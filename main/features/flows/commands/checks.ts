// Assertions on what is not on the screen.
import { z } from 'zod';
import { isExact, markNumbers, printExact } from '../../../../shared/exact-json.ts';
import { matches as matchesRule } from '../../../../shared/network/match.ts';
import { percentDecoded } from '../../../../shared/network/url.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import type { Body } from '../../../../shared/timeline/request.ts';
import { checkMock } from '../../network/mock-spec.ts';
import { logText } from '../../../timeline/log-lines.ts';
import { hasCode, messageOf, ToolError } from '../../../base/errors.ts';
import { parseJson } from '../../../base/parse-json.ts';
import { cut, plural, quote } from '../../../base/text.ts';
import { isRecord } from '../../../calls/arguments.ts';
import { reduxGetState } from '../../stores/tools/stores.ts';
import { integer, milliseconds, name, oneOrMany, pattern, word } from '../format/fields.ts';
import { errorsSince, hasEnded, nameRequest, requestsOf, settled, spinnersOn } from '../run/evidence.ts';
import { matcherOf } from '../format/pattern.ts';
import { isLongPoll } from '../run/polls.ts';
import type { FlowRun } from '../run/run.ts';
import { defineCommand, options } from './command.ts';

const MAX_SHOWN_CHARS = 300;
const MAX_STATE_CHARS = 1_000_000;
const UNSEEN_START = 'the app started before Appglass could attach, so its first requests were not seen';
const SEE_START_HINT = 'A second launchApp reloads it, and those are seen.';
const timeout = milliseconds.optional();

const failed = (message: string, hint: string) => new ToolError('assertion_failed', message, { hint });
const holds = (text: string | undefined, part = '') => (text ?? '').toLowerCase().includes(part.toLowerCase());

/** A claim that something did not happen cannot be made from a record with a hole in it. */
function needWholeRecord({ context, report, target }: FlowRun, kind: 'log' | 'request'): void {
  target.app.needRuntime();
  if (context.timeline.evicted(kind, report.afterSeq))
    throw failed(
      `Some of this run's ${kind}s have left the buffer, so it cannot be judged.`,
      `Raise ${kind === 'log' ? 'APPGLASS_LOG_BUFFER' : 'APPGLASS_NET_BUFFER'}.`,
    );
}

/** `expected` holds scalars as they were typed. With `isPart`, a map may have further keys. */
function isSame(actual: unknown, expected: unknown, isPart: boolean): boolean {
  if (isExact(actual)) {
    const digits = actual.$exactNumber;
    return digits === expected || (Math.abs(Number(digits)) < 2 ** 53 && isSame(Number(digits), expected, isPart));
  }
  if (Array.isArray(expected))
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, index) => isSame(actual[index], item, isPart))
    );
  if (isRecord(expected))
    return (
      isRecord(actual) &&
      (isPart || Object.keys(actual).length === Object.keys(expected).length) &&
      Object.entries(expected).every(([key, item]) => isSame(actual[key], item, isPart))
    );
  if (typeof actual === 'number') return expected !== '' && Number(expected) === actual;
  return (typeof actual === 'string' ? actual : JSON.stringify(actual)) === expected;
}

/** A text is looked for however the body escapes it. A map is compared with JSON, or with the fields of a form. */
function bodyHolds({ text = '', parts }: Body, expected: unknown): boolean {
  const json = parseJson(markNumbers(text));
  const isForm = json === undefined && /^[^\s=]+=/.test(text);
  const fields =
    parts?.map(({ name: field, value }) => [field, value] as const) ?? (isForm ? [...new URLSearchParams(text)] : []);
  if (typeof expected !== 'string') return isSame(json ?? Object.fromEntries(fields), expected, true);
  const spellings = [
    text,
    percentDecoded(text),
    json === undefined ? '' : printExact(json),
    fields.map((pair) => pair.join('=')).join('&'),
  ];
  return spellings.some((spelling) => holds(spelling, expected));
}

/** A WebSocket is recorded under the method WS. */
const checkRequest = ({ url, method }: { url: string; method?: string }) =>
  void checkMock({ url, method: method?.toUpperCase() === 'WS' ? undefined : method });

const assertRequest = defineCommand({
  short: 'url',
  input: options({
    url: name,
    method: name.optional(),
    status: integer(100, 599).optional(),
    body: z.unknown().optional(),
    count: integer(0, 10_000).optional(),
    timeout,
  }),
  check: checkRequest,
  async run({ url, method, status, body, count, timeout: timeoutMs }, run) {
    const { target, context } = run;
    checkRequest({ url, method });
    if (count !== undefined) needWholeRecord(run, 'request');
    // The record is masked, and "the password was not sent" must not pass because of that.
    const unmasked = (request: Entry<'request'>) => ({
      ...request,
      ...context.network.stores.originals.get(request.id),
    });
    const sentTo = () => requestsOf(run).filter((request) => matchesRule({ url }, unmasked(request)));
    if (count === 0 && run.hasUnseenStart) throw failed(`It cannot be judged: ${UNSEEN_START}.`, SEE_START_HINT);
    const matching = () =>
      sentTo().filter(
        (request) =>
          (!method || request.method === method.toUpperCase()) &&
          (!status || request.status === status) &&
          (body === undefined || bodyHolds(unmasked(request).requestBody ?? {}, body)),
      );
    await target.until(() => matching().length >= (count ?? 1) && (!status || sentTo().every(hasEnded)), timeoutMs);
    const found = matching().length;
    if (count === undefined ? found : found === count) return;
    const seen = sentTo()
      .slice(-3)
      .map(
        (request) =>
          `${request.method} ${request.status ?? request.state}${body === undefined ? '' : ` with ${cut(request.requestBody?.text ?? 'no body', MAX_SHOWN_CHARS)}`} (${request.id})`,
      );
    throw failed(
      `Expected ${count === undefined ? 'a matching request' : plural(count, 'matching request')}, and there ${found === 1 ? 'was' : 'were'} ${found}. Sent to ${quote(url)}: ${seen.join(', ') || 'nothing'}.`,
      run.hasUnseenStart ? `Note that ${UNSEEN_START}. ${SEE_START_HINT}` : 'get_network_requests lists them all.',
    );
  },
});

const assertState = defineCommand({
  input: options({
    path: name,
    equals: z.unknown().optional(),
    contains: z.unknown().optional(),
    matches: pattern.optional(),
    store: name.optional(),
    timeout,
  }).refine(
    ({ equals, contains, matches }) => (equals ?? contains ?? matches) !== undefined,
    'needs equals, contains or matches',
  ),
  async run({ path, equals, contains, matches, store, timeout: timeoutMs }, run) {
    let actual: unknown;
    let missing: string | undefined;
    const isMet = await run.target.until(async () => {
      try {
        const { data } = await run.target.invoke(reduxGetState, { path, store, maxResultLength: MAX_STATE_CHARS });
        // A flow has no other way to write `undefined` than as a word.
        [actual, missing] = [data?.value === undefined ? 'undefined' : data.value, undefined];
      } catch (error) {
        // A path that is not there yet may be about to be.
        if (!hasCode(error, 'unknown_path')) throw error;
        missing = `unknown_path: ${messageOf(error)}`;
        return false;
      }
      return (
        (equals === undefined || isSame(actual, equals, false)) &&
        (contains === undefined ||
          [actual, ...(Array.isArray(actual) ? (actual as unknown[]) : [])].some((item) =>
            isSame(item, contains, true),
          )) &&
        (matches === undefined || matcherOf(matches)(typeof actual === 'string' ? actual : JSON.stringify(actual)))
      );
    }, timeoutMs);
    if (!isMet)
      throw failed(
        missing ?? `${path} is ${cut(JSON.stringify(actual), MAX_SHOWN_CHARS)}.`,
        'redux_get_state shows the rest of the store.',
      );
  },
});

const assertRoute = defineCommand({
  short: 'name',
  input: options({ name, timeout }),
  async run({ name: wanted, timeout: timeoutMs }, { target }) {
    const tail = wanted.split('>').map((part) => part.trim());
    let path: string[] | undefined;
    const isThere = await target.until(
      async () => (path = (await target.look()).route?.path)?.slice(-tail.length).join('>') === tail.join('>'),
      timeoutMs,
    );
    if (!isThere)
      throw failed(
        path ? `The route is ${path.join(' > ')}.` : 'The app has no route that Appglass can read.',
        'Name the innermost route, or the end of its path, as in "Home > Cart".',
      );
  },
});

const assertLog = defineCommand({
  short: 'text',
  input: options({ text: name, level: word('debug', 'log', 'info', 'warn', 'error').optional(), timeout }),
  async run({ text, level, timeout: timeoutMs }, { target, context, report }) {
    const logs = () =>
      context.timeline.list('log', { after: report.afterSeq, app: target.app.id }).filter(({ divider }) => !divider);
    if (
      await target.until(
        () => logs().some((log) => holds(log.message, text) && (!level || log.level === level)),
        timeoutMs,
      )
    )
      return;
    throw failed(
      `None of this run's ${plural(logs().length, 'log line')} holds ${quote(text)}${level ? ` at level ${level}` : ''}.`,
      'get_logs lists them.',
    );
  },
});

const assertNoErrors = defineCommand({
  input: options({ ignore: oneOrMany(name).default([]) }),
  async run({ ignore }, run) {
    const { target, context, report } = run;
    // A request that is still on its way may yet end in an error, but a long poll need never end.
    const open = () =>
      requestsOf(run).filter((request) => !hasEnded(request) && request.epoch === target.app.runtime?.epoch);
    const actions = context.timeline.list('call', { after: report.afterSeq }).filter(({ effect }) => effect === 'act');
    const openMs = ({ id }: Entry<'request'>) =>
      performance.now() - (context.network.stores.originals.get(id)?.seenAt ?? 0);
    await target.until(() => {
      const history = { requests: requestsOf(run), actionSeqs: actions.map(({ seq }) => seq) };
      return open().every((request) => isLongPoll(request, openMs(request), history));
    });
    await settled(run);
    needWholeRecord(run, 'log');
    const errors = (await errorsSince(run, report.afterSeq)).filter(
      ({ message }) => !ignore.some((part) => holds(message, part)),
    );
    if (errors[0])
      throw failed(
        `The app logged ${plural(errors.length, 'error')}. The first: ${logText(errors[0], context.vault, MAX_SHOWN_CHARS)}`,
        'Fix it, or name a part of its text under ignore.',
      );
    const left = [...new Set(open().map(nameRequest))];
    if (left.length) run.outputs.push(`assertNoErrors: still open: ${cut(left.join(', '), MAX_SHOWN_CHARS)}`);
  },
});

const assertNoSpinner = defineCommand({
  input: options({ timeout }),
  async run({ timeout: timeoutMs }, run) {
    let spinners: string[] = [];
    if (!(await run.target.until(async () => !(spinners = await spinnersOn(run)).length, timeoutMs)))
      throw failed(
        `The app is still loading: ${spinners.join(', ')}.`,
        'Make it leave its loading state when a request fails.',
      );
  },
});

export const CHECK_COMMANDS = { assertRequest, assertState, assertRoute, assertLog, assertNoErrors, assertNoSpinner };
