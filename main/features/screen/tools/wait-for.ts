import { z } from 'zod';
import { NATIVE_POLL_MS } from '../../../../shared/settling.ts';
import { logText } from '../../../timeline/log-lines.ts';
import { reportsChanges } from '../../../apps/settle.ts';
import { isAppAway, waitUntil, type Watch } from '../../../apps/wait-until.ts';
import { describeRoute, elementLine, identify, noteLines, screenLines } from '../../../apps/screen/format.ts';
import { readNativeContent } from '../../../apps/screen/native-content.ts';
import { isPresent, isSeen, whyUnseen } from '../../../apps/screen/sight.ts';
import { fold } from '../../../apps/screen/words.ts';
import { matching } from '../locate.ts';
import { readScreen, type Element, type Screen } from '../../../apps/screen/screen.ts';
import type { Call } from '../../../base/call.ts';
import { ToolError } from '../../../base/errors.ts';
import { cut, offMargin, quote } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { device, milliseconds } from '../../../calls/common-arguments.ts';
import { quoted } from '../../../../shared/phrases.ts';
import { literal, step } from '../../../calls/flow-steps.ts';

/** One look at a condition: what shows that it holds, or else what there is instead. */
type Check = { met: string } | { instead: string[]; screen?: Screen };
type Verdict = string | { why: string[] };
type Checker = (wanted: string, context: ToolContext) => Check | Promise<Check>;

const DEFAULT_TIMEOUT_MS = 10_000;
const SCREEN_POLL_MS = 300;
const EXPRESSION_POLL_MS = 100;
const MAX_SHOWN = 15;
const MAX_SHOWN_CHARS = 300;
const FALSY = /^(false|null|undefined|-?0n?|NaN|""|''|)$/;

const onScreen =
  (judge: (wanted: string, screen: Screen, context: ToolContext) => Verdict | Promise<Verdict>): Checker =>
  async (wanted, context) => {
    const screen = await readScreen(context.app(), context.call);
    const verdict = await judge(wanted, screen, context);
    return typeof verdict === 'string' ? { met: verdict } : { screen, instead: [...verdict.why, ...noteLines(screen)] };
  };

/** Looks in the app's tree, and then inside its web views and maps. */
async function firstOn(
  screen: Screen,
  call: Call,
  find: (elements: Element[]) => Element[],
): Promise<Element | undefined> {
  return find(screen.elements)[0] ?? find((await readNativeContent(screen, call))?.elements ?? [])[0];
}

const appears = (by: 'text' | 'testID') =>
  onScreen(async (wanted, screen, { vault, call }) => {
    const shown = await firstOn(screen, call, (elements) =>
      matching(elements.filter(isSeen), { [by]: wanted }, { vault }),
    );
    if (shown) return elementLine(shown, screen, { vault });
    const [hidden] = matching(screen.elements, { [by]: wanted }, { vault });
    return {
      why: hidden
        ? [`${identify(hidden, { vault })} is mounted, but ${whyUnseen(hidden)}`]
        : ['screen now:', ...screenLines(screen, { vault }, MAX_SHOWN)],
    };
  });

/** What the last action caused counts, even if it came before this call. */
function sinceLastAction<Kind extends 'log' | 'request'>(kind: Kind, { timeline, app, caller, callId }: ToolContext) {
  const { id } = app();
  const last = timeline
    .list('call', { app: id })
    .findLast(
      (entry) =>
        entry.effect !== 'read' && entry.id !== callId && entry.tool !== 'wait_for' && entry.status !== 'running',
    );
  return timeline.visibleTo(caller, kind, id).filter(({ seq }) => seq > (last?.seq ?? 0));
}

const CHECKERS = {
  text: appears('text'),
  testID: appears('testID'),
  gone: onScreen(async (wanted, screen, { vault, call }) => {
    const left = await firstOn(screen, call, (elements) => {
      const shown = elements.filter(isPresent);
      return [
        ...matching(shown, { testID: wanted }, { vault }),
        ...matching(shown, { text: wanted }, { vault }),
        ...shown.filter(({ ref, role }) => ref === wanted || role === wanted),
      ];
    });
    if (left)
      return {
        why: [`still there${isSeen(left) ? '' : `, ${whyUnseen(left)}`}: ${elementLine(left, screen, { vault })}`],
      };
    return screen.inFront ? { why: [] } : `${quote(wanted)} is not on screen`;
  }),
  route: onScreen((wanted, { route, app }) => {
    app.need('screen');
    const names = route?.path.map(fold) ?? [];
    // Expo Router's paths leave out its root, its groups and `index`.
    const path = names
      .filter((name) => name !== '__root')
      .join('/')
      .split('/')
      .filter((part) => !/^(\(.*\)|index)$/.test(part))
      .join('/');
    const isThere = route && [...names, names.join(' > '), `/${path}`].includes(fold(wanted));
    return isThere
      ? `route ${describeRoute(route)}`
      : { why: [route ? `the route is ${describeRoute(route)}` : 'the app has no navigator'] };
  }),
  log(wanted, context) {
    const logs = sinceLastAction('log', context).filter(({ divider }) => !divider);
    const line = (log: (typeof logs)[number]) => `${logText(log, context.vault, MAX_SHOWN_CHARS)} (${log.id})`;
    const found = logs.find(({ message }) =>
      context.vault.redact(message).toLowerCase().includes(wanted.toLowerCase()),
    );
    return found
      ? { met: line(found) }
      : { instead: logs.length ? logs.slice(-3).map(line) : ['nothing was logged since the last action'] };
  },
  request(wanted, context) {
    const requests = sinceLastAction('request', context).map(
      ({ id, method, url, operation, status, state, error }) => ({
        id,
        isAnswered: state !== 'pending',
        text: context.vault.redact([method, url, operation, status ?? state, error].filter(Boolean).join(' ')),
      }),
    );
    const line = ({ id, text }: (typeof requests)[number]) => `${cut(text, MAX_SHOWN_CHARS)} (${id})`;
    // A status is matched as a word, so that 500 is not found in a port number.
    const holds = (text: string, word: string) =>
      /^\d{3}$/.test(word) ? text.split(' ').includes(word) : text.includes(word);
    const found = requests.find(
      ({ text, isAnswered }) =>
        isAnswered &&
        fold(wanted)
          .split(' ')
          .every((word) => holds(text.toLowerCase(), word)),
    );
    return found
      ? { met: line(found) }
      : { instead: requests.length ? requests.slice(-3).map(line) : ['no request was made since the last action'] };
  },
  async expression(wanted, { app, call, vault }) {
    try {
      const value = await app()
        .needRuntime()
        .evaluate(wanted, { awaitPromise: true, waitMs: 1000, maxChars: 20_000 }, call);
      if (!('text' in value)) return { instead: ['its promise is still pending'] };
      const shown = cut(vault.redact(value.text), MAX_SHOWN_CHARS);
      return FALSY.test(value.text) ? { instead: [`it is ${shown}`] } : { met: `it is ${shown}` };
    } catch (error) {
      // What it reads may not exist yet.
      if (
        !(error instanceof ToolError) ||
        call.signal.aborted ||
        error.code === 'syntax_error' ||
        error.code === 'no_runtime' ||
        error.message.includes('SyntaxError')
      )
        throw error;
      return { instead: [cut(vault.redact(error.message), MAX_SHOWN_CHARS)] };
    }
  },
} satisfies Record<string, Checker>;

type Condition = keyof typeof CHECKERS;

/** `screen` is what the last check read, if it read one. */
function watchFor(condition: Condition, screen?: Screen): Watch {
  if (condition === 'log' || condition === 'request') return { timeline: true, everyMs: SCREEN_POLL_MS };
  if (!screen) return { everyMs: EXPRESSION_POLL_MS };
  return reportsChanges(screen) ? { screen: true, everyMs: SCREEN_POLL_MS } : { everyMs: NATIVE_POLL_MS };
}

const condition = z.string().trim().min(1).optional();

export const waitFor = defineTool({
  name: 'wait_for',
  group: 'act',
  description: 'Wait until one condition holds. Logs and requests count from the last action.',
  effect: 'change',
  effectOf: ({ expression }) => (expression ? 'change' : 'read'),
  listed: true,
  input: z.strictObject({
    text: condition,
    testID: condition,
    gone: condition.describe('Text, testID or ref'),
    log: condition,
    request: condition.describe('e.g. POST /orders 201'),
    route: condition,
    expression: condition,
    timeoutMs: milliseconds.default(DEFAULT_TIMEOUT_MS),
    device,
  }),
  timeoutMs: ({ timeoutMs }) => timeoutMs + 20_000,
  phrase({ text, testID, gone, log, request, route, expression }) {
    if ((text ?? testID) === undefined && gone !== undefined) return ['Wait until', quoted(gone), 'is gone'];
    const [kind, event] = Object.entries({ log, request, route }).find(([, value]) => value !== undefined) ?? [];
    return ['Wait for', (text ?? testID) === undefined && kind, quoted(text ?? testID ?? event ?? expression)];
  },
  record({ text, testID, gone, timeoutMs: timeout }) {
    if (gone !== undefined) return undefined;
    // This tool finds a part of a text, where Maestro matches the whole.
    const visible = testID ? { id: literal(testID) } : text && `.*${literal(text)}.*`;
    return visible ? [step('extendedWaitUntil', { visible, timeout })] : undefined;
  },
  async run(input, context) {
    const [given, another] = (Object.keys(CHECKERS) as Condition[]).filter((name) => input[name] !== undefined);
    if (!given || another)
      throw badArguments('wait_for needs exactly one condition.', `Give one of ${Object.keys(CHECKERS).join(', ')}.`);
    const wanted = input[given] ?? '';
    const { app, timeline, call } = context;
    const began = performance.now();
    let last: Check = { instead: [] };
    const isMet = async () => 'met' in (last = await CHECKERS[given](wanted, context));
    const watch = () => watchFor(given, 'screen' in last ? last.screen : undefined);
    const check = await waitUntil(isMet, { app, timeline, call, timeoutMs: input.timeoutMs, watch }).then(
      () => last,
      (error: unknown): Check => {
        if (isAppAway(error) && error.code !== 'app_paused') return { instead: [error.message] };
        throw error;
      },
    );
    return { given, wanted, check, elapsedMs: Math.round(performance.now() - began) };
  },
  present({ given, wanted, check, elapsedMs }, { timeoutMs }) {
    if ('met' in check) return `met after ${elapsedMs} ms: ${offMargin(check.met)}`;
    return {
      text: [`timeout: ${given} ${quote(wanted)} was not met within ${timeoutMs} ms.`, ...check.instead]
        .map(offMargin)
        .join('\n'),
      errorCode: 'timeout',
      hint: 'Check get_logs for a cause, or raise timeoutMs.',
    };
  },
});
