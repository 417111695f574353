import type { Reaction, Settlement } from '../../shared/probe/screen.ts';
import type { Call } from '../base/call.ts';
import { ToolError } from '../base/errors.ts';
import { plural } from '../base/text.ts';
import type { App } from './app.ts';
import { logText } from './log-lines.ts';
import {
  describeElement,
  describeRoute,
  elementLine,
  nameElement,
  noteLines,
  screenLines,
  type ScreenFormat,
} from './screen/format.ts';
import { toScreen, type Screen } from './screen/screen.ts';

/** Adds lines to every receipt: what happened in `app` after the timeline stood at `afterSeq`, at time `sinceMs`. */
export type ReceiptSection = (action: {
  app: App;
  afterSeq: number;
  sinceMs: number;
  call: Call;
}) => string[] | Promise<string[]>;

export interface Receipt {
  /** Absent when the app reloaded or went away during the action. */
  after?: Screen;
  reactions: Reaction[];
  /** One sentence on whether the app settled. */
  verdict: string;
  lines: string[];
}

const QUIET_MS = 40;
const SETTLE_TIMEOUT_MS = 2500;
const MAX_RECEIPT_LOGS = 8;
const MAX_RECEIPT_LOG_CHARS = 200;

/** One action on an app: begin it, act, then finish it to learn what followed. */
export class Action {
  readonly #sinceMs = Date.now();

  private constructor(
    readonly before: Screen,
    private readonly afterSeq: number,
    private readonly format: ScreenFormat,
    private readonly call: Call,
  ) {}

  static async begin(app: App, format: ScreenFormat, call: Call): Promise<Action> {
    const runtime = app.needJs();
    const before = await toScreen(app, await runtime.ask('beginAction', [], call), call);
    return new Action(before, app.apps.timeline.seq, format, call);
  }

  /** `after` names what the app must have seen before it can count as settled. */
  async finish(after?: Reaction['event']): Promise<Receipt> {
    const { app } = this.before;
    const { call, afterSeq, format } = this;
    const began = performance.now();
    const settlement = await this.#settle(after);
    const elapsedMs = Math.round(performance.now() - began);
    await app.runtime?.flush(call);
    const sections = await Promise.all(
      app.apps.receiptSections.map(async (section) => section({ app, afterSeq, sinceMs: this.#sinceMs, call })),
    );
    const followed = [...sections.flat(), ...logLines(app, afterSeq, format)];
    if (settlement instanceof ToolError) return { reactions: [], verdict: settlement.message, lines: followed };
    const screen = await toScreen(app, settlement.screen, call);
    const verdict = settlement.busyWith
      ? `Not settled after ${elapsedMs} ms: ${settlement.busyWith}.`
      : `Settled in ${elapsedMs} ms.`;
    return {
      after: screen,
      reactions: settlement.reactions,
      verdict,
      lines: [...diffLines(this.before, screen, format), ...followed, ...noteLines(screen)],
    };
  }

  /** An app that reloads, dies or freezes is an outcome of the action, and belongs in its receipt. */
  async #settle(after?: Reaction['event']): Promise<Settlement | ToolError> {
    try {
      using step = this.call.step(
        SETTLE_TIMEOUT_MS + 1500,
        () => new ToolError('app_unresponsive', "The app's JS thread stopped answering.", { hint: 'Restart the app.' }),
      );
      return await this.before.app
        .needJs()
        .ask('settle', [{ quietMs: QUIET_MS, timeoutMs: SETTLE_TIMEOUT_MS, after }], step);
    } catch (error) {
      if (error instanceof ToolError && error.code.startsWith('app_')) return error;
      throw error;
    }
  }
}

function diffLines(before: Screen, after: Screen, format: ScreenFormat): string[] {
  const reachable = ({ elements }: Screen) =>
    new Map(elements.filter(({ touchAt }) => touchAt).map((element) => [element.ref, element]));
  const [old, now] = [reachable(before), reachable(after)];
  const [from, to] = [before, after].map(({ route }) => route && describeRoute(route));
  const moved = from === to ? [] : [`route ${from ?? 'none'} -> ${to ?? 'none'}`];
  const gone = [...old.values()].filter(({ ref }) => !now.has(ref));
  // When most of the screen went, the new screen is shorter than the difference.
  if (gone.length > old.size - gone.length && gone.length > 3)
    return [...moved, 'screen now:', ...screenLines(after, format)];
  const changes = [...now.values()].flatMap((element) => {
    const was = old.get(element.ref);
    if (was && describeElement(was, format) === describeElement(element, format)) return [];
    return `${was ? '~' : '+'} ${elementLine(element, after, format)}`;
  });
  const lines = [...moved, ...gone.map((element) => `- ${nameElement(element, format)}`), ...changes];
  return lines.length ? lines : ['no change on screen'];
}

function logLines(app: App, afterSeq: number, { vault }: ScreenFormat): string[] {
  const logs = app.apps.timeline.list('log', { after: afterSeq, app: app.id }).filter(({ divider }) => !divider);
  const errorsFirst = [
    ...logs.filter(({ level }) => level === 'error'),
    ...logs.filter(({ level }) => level !== 'error'),
  ];
  const kept = errorsFirst.slice(0, MAX_RECEIPT_LOGS).sort((a, b) => a.seq - b.seq);
  const lines = kept.map((log) => `${logText(log, vault, MAX_RECEIPT_LOG_CHARS)} (${log.id})`);
  return logs.length > kept.length
    ? [...lines, `${plural(logs.length - kept.length, 'more log line')}: get_logs`]
    : lines;
}
