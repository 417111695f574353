import { setTimeout as pause } from 'node:timers/promises';
import type { ProbeApi } from '../../shared/probe/api.ts';
import type { Reaction, SettleOptions } from '../../shared/probe/screen.ts';
import type { Call } from '../base/call.ts';
import { hasCode, messageOf, ToolError } from '../base/errors.ts';
import { plural } from '../base/text.ts';
import type { Answer, Arguments } from '../runtimes/js/probe.ts';
import { AppRun, isAppFailure } from './app-run.ts';
import type { App } from './app.ts';
import { logText } from '../timeline/log-lines.ts';
import { changeLines, compare, hasChanged } from './screen/changes.ts';
import { formatScreen, noteLines, type ScreenFormat } from './screen/format.ts';
import { askSystem, frontScreen, otherApp, readScreen, type Look, type Screen } from './screen/screen.ts';

/** Adds lines to every receipt: what happened in `app` after the timeline stood at `afterSeq`, at time `sinceMs`. */
export type ReceiptSection = (action: {
  app: App;
  afterSeq: number;
  sinceMs: number;
  call: Call;
}) => string[] | Promise<string[]>;

export interface Receipt {
  /** Absent when the app restarted, went away or froze during the action. */
  after?: Screen;
  /** Set when the run that the action began in is over, or out of reach. */
  ended?: 'restarted' | 'gone';
  reactions: Reaction[];
  /** Whether the screen changed, loops aside. */
  changed: boolean;
  /** Whether the app logged, made a request or the like. */
  stirred: boolean;
  /** The app that is in front now, if it is another than before. */
  newForeground?: string;
  /** One sentence on whether the app settled. */
  verdict: string;
  lines: string[];
}

interface Settled {
  screen: Screen;
  reactions: Reaction[];
  busyWith?: string;
}

/**
 * What the app must have seen before it can count as settled. `effect` gives it a moment to react or to change the
 * screen, and `sight` is not content with a reaction.
 */
type Expected = Reaction['event'] | 'effect' | 'sight';

const QUIET_MS = 40;
const SETTLE_TIMEOUT_MS = 2500;
/** How long an input that the app's code does not see may take to show. */
const EFFECT_PATIENCE_MS = 600;
const RELOAD_PATIENCE_MS = 8000;
const NATIVE_POLL_MS = 150;
/** The probe's own deadline never comes once the app is in the background, where its timers stop. */
const TIMER_GRACE_MS = 500;
const MAX_RECEIPT_LOGS = 8;
const MAX_RECEIPT_LOG_CHARS = 200;

/** Waits for a sign that the screen changed. The system's tree sends none, nor does an app behind another, so there it waits a moment. */
export async function awaitChange(
  { app, source, obscured }: Screen,
  timeoutMs: number,
  call: Call,
  run?: AppRun,
): Promise<void> {
  if (source === 'runtime' && !obscured)
    await call.within(timeoutMs + TIMER_GRACE_MS, (run ?? app.needJs()).ask('awaitChange', [timeoutMs], call));
  else await call.race(pause(Math.min(timeoutMs, NATIVE_POLL_MS)));
}

/**
 * One action on an app: begin it, act, then finish it to learn what followed. All its questions go to the run that it
 * began in. A restart before its last input is a failure, and one after that is an outcome; both show the new screen.
 */
export class Action {
  /** The keys of elements that change by themselves, such as a spinner or a clock. */
  restless: ReadonlySet<string> = new Set();
  /** The keys of elements that the last read was the first to hold. */
  fresh: ReadonlySet<string> = new Set();
  readonly #sinceMs = Date.now();
  readonly #afterSeq: number;
  /** The screen as the caller last knew it. */
  #known: Screen;

  private constructor(
    public before: Screen,
    readonly format: ScreenFormat,
    readonly call: Call,
    private look: Look & { run: AppRun },
  ) {
    this.#known = before;
    this.#afterSeq = before.app.apps.timeline.seq;
  }

  static async begin(app: App, format: ScreenFormat, call: Call, wanted: Look = {}): Promise<Action> {
    const look = { ...wanted, run: wanted.run ?? new AppRun(app) };
    const action = new Action(await readScreen(app, call, look, 'beginAction'), format, call, look);
    if (action.before.stirring) await action.lookAgain(QUIET_MS);
    return action;
  }

  get run(): AppRun {
    return this.look.run;
  }

  /** A question on the way to the action's last input. */
  ask<Name extends keyof ProbeApi>(method: Name, ...args: Arguments<Name>): Promise<Answer<Name>> {
    return this.#unlessRestarted(this.run.ask(method, args, this.call));
  }

  /** A question that is itself the action. It has no answer when the app restarts or goes away over it: `finish` says which. */
  async perform<Name extends keyof ProbeApi>(
    method: Name,
    ...args: Arguments<Name>
  ): Promise<Answer<Name> | undefined> {
    await this.needSameRun();
    // An app that has gone already was sent nothing, which is a failure.
    this.before.app.needJs();
    try {
      return await this.run.ask(method, args, this.call);
    } catch (error) {
      if (hasCode(error, 'app_reloaded') || hasCode(error, 'app_gone')) return undefined;
      throw error;
    }
  }

  /** Called before input goes to the device, which would hand it to whichever run is there by then. */
  async needSameRun(): Promise<void> {
    if (await this.run.hasRestarted(this.call)) throw await this.#cutShort();
  }

  /** Reads the screen again, once it changes or `timeoutMs` has passed. */
  async lookAgain(timeoutMs: number): Promise<void> {
    const { before: earlier, call } = this;
    await this.#unlessRestarted(awaitChange(earlier, timeoutMs, call, this.run));
    await this.#readAgain();
    const { came, altered } = compare(earlier, this.before);
    this.restless = new Set(altered);
    this.fresh = new Set(came);
  }

  /** Lets a step that prepares the action, such as a scroll, come to rest. The receipt still shows what it changed. */
  async absorb(after?: Reaction['event']): Promise<void> {
    if (this.before.source === 'runtime') await this.ask('settle', this.#options(after, EFFECT_PATIENCE_MS));
    await this.#readAgain();
  }

  /** Goes on with the system's tree, for a target that the app's own does not hold. */
  turnNative(screen: Screen): void {
    this.look = { ...this.look, native: true };
    this.before = this.#known = screen;
  }

  async finish(after?: Expected): Promise<Receipt> {
    const { app } = this.before;
    const { call, format, restless } = this;
    const afterSeq = this.#afterSeq;
    const began = performance.now();
    const settled = await this.#settle(after);
    const elapsedMs = Math.round(performance.now() - began);
    const restarted = this.run.isReplaced || (await this.run.restartExplains(settled, call));
    const newScreen = restarted ? await this.#screenAfterReload() : [];
    await app.runtime?.flush(call);
    const sections = await app.apps.receiptLines({ app, afterSeq, sinceMs: this.#sinceMs, call });
    const followed = [...sections, ...logLines(app, afterSeq, format)];
    const stirred = followed.length > 0;
    const unread = { reactions: [], changed: true, stirred, lines: [...newScreen, ...followed] };
    if (restarted) return { ...unread, ended: 'restarted', verdict: `${describeRestart(app)}.` };
    if (settled instanceof ToolError)
      return {
        ...unread,
        ended: settled.code === 'app_gone' ? 'gone' : undefined,
        // An app that has gone silent cannot say that it lost the foreground, so its device is asked.
        newForeground: otherApp(app, await askSystem(app.device, call)),
        verdict: settled.message,
      };
    const { screen, reactions, busyWith } = settled;
    return {
      after: screen,
      reactions,
      changed: hasChanged(this.before, screen, restless),
      stirred,
      newForeground: newForeground(this.before, screen),
      verdict:
        screen.source === 'pixels'
          ? ''
          : busyWith
            ? `Not settled after ${elapsedMs} ms: ${busyWith}.`
            : `Settled in ${elapsedMs} ms.`,
      lines: [
        ...changeLines(this.#known, screen, restless, format),
        ...followed,
        ...noteLines(screen, screen.source === 'runtime' ? this.#known.notes : []),
      ],
    };
  }

  async #readAgain(): Promise<void> {
    this.before = await this.#unlessRestarted(readScreen(this.before.app, this.call, this.look, 'beginAction'));
  }

  async #unlessRestarted<T>(step: Promise<T>): Promise<T> {
    try {
      return await step;
    } catch (error) {
      throw (await this.run.restartExplains(error, this.call)) ? await this.#cutShort() : error;
    }
  }

  async #cutShort(): Promise<ToolError> {
    const headline = `${describeRestart(this.before.app)} before the action was complete, and the rest of it was not sent.`;
    return new ToolError('app_reloaded', [headline, ...(await this.#screenAfterReload())].join('\n'), {
      hint: 'Go on from the new screen.',
    });
  }

  /** A link on a page, or a button that restarts the app, leads to a screen too. */
  async #screenAfterReload(): Promise<string[]> {
    const { app } = this.before;
    using step = this.call.step(RELOAD_PATIENCE_MS);
    try {
      const js = app.needJs();
      await js.ask('rendered', [], step);
      const { screen } = await js.ask('settle', [{ quietMs: QUIET_MS, timeoutMs: SETTLE_TIMEOUT_MS }], step);
      return ['screen now:', formatScreen(await frontScreen(app, screen, step), this.format)];
    } catch (error) {
      this.call.signal.throwIfAborted();
      return [`its new screen could not be read yet: ${messageOf(error)}`];
    }
  }

  #options(after?: Reaction['event'], timeoutMs = SETTLE_TIMEOUT_MS): SettleOptions {
    return { quietMs: QUIET_MS, timeoutMs, after, ignore: [...this.restless] };
  }

  /** An app that reloads, dies or freezes is an outcome of the action, and belongs in its receipt. */
  async #settle(after?: Expected): Promise<Settled | ToolError> {
    const { before, call } = this;
    try {
      if (before.source !== 'runtime') return await this.#settleNatively();
      if (after !== 'effect' && after !== 'sight') return await this.#settleInApp(after);
      const deadline = performance.now() + EFFECT_PATIENCE_MS;
      for (;;) {
        const settled = await this.#settleInApp();
        const remainingMs = deadline - performance.now();
        if (
          remainingMs <= 0 ||
          (after === 'effect' && settled.reactions.length) ||
          settled.screen.obscured ||
          hasChanged(before, settled.screen, this.restless)
        )
          return settled;
        await awaitChange(settled.screen, remainingMs, call, this.run);
      }
    } catch (error) {
      if (isAppFailure(error)) return error;
      throw error;
    }
  }

  async #settleInApp(after?: Reaction['event']): Promise<Settled> {
    const { app } = this.before;
    using step = this.call.step(
      SETTLE_TIMEOUT_MS + 1500,
      () => new ToolError('app_unresponsive', "The app's JS thread stopped answering.", { hint: 'Restart the app.' }),
    );
    const settlement = await this.run.ask('settle', [this.#options(after)], step);
    return { ...settlement, screen: await frontScreen(app, settlement.screen, this.call, this.run) };
  }

  /** Reads until the screen has changed and then stood still, or has had its time to change. */
  async #settleNatively(): Promise<Settled> {
    const { before, call, restless } = this;
    const began = performance.now();
    for (let last = before; ;) {
      await awaitChange(
        before,
        last === before && before.source !== 'pixels' ? QUIET_MS : NATIVE_POLL_MS,
        call,
        this.run,
      );
      const readAt = performance.now();
      const screen = await readScreen(
        before.app,
        call,
        { ...this.look, lenient: true },
        before.inFront ? 'beginAction' : 'readScreen',
      );
      // Back in the app, its probe knows better when it has settled.
      if (screen.source === 'runtime') return this.#settleInApp();
      const elapsedMs = performance.now() - began;
      const isNew = hasChanged(before, screen, restless);
      // uiautomator itself waits for a second of stillness.
      const isStill = performance.now() - readAt > 1000 || !hasChanged(last, screen, restless);
      if (isStill && (isNew || elapsedMs > EFFECT_PATIENCE_MS)) return { screen, reactions: [] };
      if (elapsedMs > SETTLE_TIMEOUT_MS) return { screen, reactions: [], busyWith: 'a screen that keeps changing' };
      last = screen;
    }
  }
}

const describeRestart = ({ runtime }: App): string =>
  runtime?.identity.kind === 'web' ? 'A new page loaded' : 'The app restarted';

function newForeground(before: Screen, after: Screen): string | undefined {
  const [was, now] = [before.system?.foreground, after.system?.foreground];
  if (was && now) return was === now ? undefined : now;
  if (before.obscured || !after.obscured) return undefined;
  return otherApp(after.app, after.system) ?? (after.obscured.includes('background') ? 'another app' : undefined);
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
