import type { ProbeApi } from '../../shared/probe/api.ts';
import type { Reaction } from '../../shared/probe/screen.ts';
import { EFFECT_PATIENCE_MS, QUIET_MS, RELOAD_PATIENCE_MS, SETTLE_TIMEOUT_MS } from '../../shared/settling.ts';
import type { Call } from '../base/call.ts';
import { hasCode, isTransient, messageOf, ToolError } from '../base/errors.ts';
import { ignoring } from '../base/faults.ts';
import type { Answer, Arguments } from '../runtimes/js/probe.ts';
import { AppRun } from './app-run.ts';
import type { App } from './app.ts';
import { describeRestart, logLines, newScreenLines, type NewScreen, type Receipt } from './receipt.ts';
import { Aim } from './screen/aim.ts';
import { compare, hasChanged } from './screen/changes.ts';
import type { ScreenFormat } from './screen/format.ts';
import { askSystem, frontScreen, otherApp, readScreen, type Element, type Look, type Screen } from './screen/screen.ts';
import { awaitChange, untilSettled, type Expected, type Reading, type Settled } from './settle.ts';
import { isAppAway } from './wait-until.ts';

/** Where the timeline and the clock stood when an action began. */
interface Mark {
  afterSeq: number;
  sinceMs: number;
  knownNotices: string[];
}

/** The same moment as the system's tree shows it, for an element that the app's own tree does not hold. */
export const asNative = (reading: Reading, screen: Screen): Reading => ({
  ...reading,
  screen,
  known: screen,
  look: { ...reading.look, native: true },
});

/**
 * One thing done to an app: begin, locate the target, send the input, then settle to learn what followed. All its
 * questions go to the run that it began in. A restart before its last input is a failure, and one after that is an
 * outcome; both show the new screen.
 */
export class Action {
  private constructor(
    /** The screen before anything was done. */
    readonly start: Reading,
    readonly format: ScreenFormat,
    readonly call: Call,
    private readonly mark: Mark,
    readonly aim = new Aim(),
  ) {}

  static async begin(app: App, format: ScreenFormat, call: Call, wanted: Look = {}): Promise<Action> {
    const look = { ...wanted, run: wanted.run ?? new AppRun(app) };
    const screen = await readScreen(app, call, look, 'beginAction');
    const first: Reading = { screen, known: screen, look, looping: new Set(), appeared: new Set() };
    const action = new Action(first, format, call, {
      afterSeq: app.timeline.seq,
      sinceMs: Date.now(),
      knownNotices: app.apps.quietNoticesOf(app),
    });
    // A second read tells which elements change by themselves.
    return screen.justChanged ? action.startingFrom(await action.afterChange(first, QUIET_MS)) : action;
  }

  get run(): AppRun {
    return this.start.look.run;
  }

  get app(): App {
    return this.run.app;
  }

  startingFrom(start: Reading): Action {
    return new Action(start, this.format, this.call, this.mark, this.aim);
  }

  /** A question that comes before the action's last input. */
  ask<Name extends keyof ProbeApi>(method: Name, ...args: Arguments<Name>): Promise<Answer<Name>> {
    return this.#unlessRestarted(this.run.ask(method, args, this.call));
  }

  /** Has the probe make the input. There is no answer when the app restarts, goes away or is paused meanwhile: the receipt says which. */
  async perform<Name extends keyof ProbeApi>(
    method: Name,
    ...args: Arguments<Name>
  ): Promise<Answer<Name> | undefined> {
    await this.needSameRun();
    // An app that has gone or is paused already was sent nothing, which is a failure.
    await this.app.need('debugger').liveProbe(this.call);
    try {
      return await this.run.ask(method, args, this.call);
    } catch (error) {
      if (['app_reloaded', 'app_gone', 'app_paused'].some((code) => hasCode(error, code))) return undefined;
      throw error;
    }
  }

  /** Called before input goes to the device, which would hand it to whichever run is there by then. */
  async needSameRun(): Promise<void> {
    if (await this.run.hasRestarted(this.call)) throw await this.#cutShort();
  }

  /** Sends input to the device. One that waits for the app to take its input would wait for as long as a breakpoint holds it. */
  async untilSentOrPaused(send: () => Promise<unknown>): Promise<void> {
    let isSent = false;
    const sending = () => ((isSent = true), send());
    try {
      await (this.app.can('debugger')?.unlessPaused(sending) ?? sending());
    } catch (error) {
      if (!isSent || !hasCode(error, 'app_paused')) throw error;
    }
  }

  /** The screen once it has changed, or `timeoutMs` has passed. */
  async afterChange(earlier: Reading, timeoutMs: number): Promise<Reading> {
    await this.#unlessRestarted(awaitChange(earlier.screen, timeoutMs, this.call, this.run));
    const later = await this.#readAgain(earlier);
    const { came, altered } = compare(earlier.screen, later.screen);
    return { ...later, looping: new Set(altered), appeared: new Set(came) };
  }

  /** The screen once a step that prepares the action, such as a scroll, has come to rest. */
  async afterStep(earlier: Reading, after?: Reaction['event']): Promise<Reading> {
    const options = { quietMs: QUIET_MS, timeoutMs: EFFECT_PATIENCE_MS, after, ignore: [...earlier.looping] };
    if (earlier.screen.source === 'runtime') await this.ask('settle', options);
    return this.#readAgain(earlier);
  }

  /**
   * Called before a touch is aimed by this reading. Checks its frames against the device, and gives the screen after
   * that; undefined, at no cost, when its window has been checked already.
   */
  async checkGeometry(reading: Reading, target?: Element): Promise<Reading | undefined> {
    const { app, call } = this;
    if (!app.device?.touch || !app.geometry.needsCheck(reading.screen, target)) return undefined;
    const readAgain = () => readScreen(app, call, reading.look, 'beginAction');
    await this.#unlessRestarted(this.aim.check(reading.screen, { readAgain, call }));
    return this.#readAgain(reading);
  }

  /** Waits for the app to come to rest after the input, and says what followed. `before` is the last read before the input. */
  async settle(expected?: Expected, before = this.start): Promise<Receipt> {
    const { app, call, run } = this;
    const began = performance.now();
    // An app that reloads, dies or freezes is an outcome of the action, and belongs in its receipt.
    const settled = await this.#untilSettled(before, expected).catch((error: unknown) => {
      if (isAppAway(error)) return error;
      throw error;
    });
    const elapsedMs = Math.round(performance.now() - began);
    const hasRestarted = run.isReplaced || (await run.restartExplains(settled, call));
    const newScreen = hasRestarted ? await this.#newScreen() : undefined;
    const activity = await this.#activity();
    const unread = {
      before,
      elapsedMs,
      activity,
      knownNotices: this.mark.knownNotices,
      notes: this.aim.notesOn(before.screen),
      reactions: [],
      changed: true,
    };
    if (newScreen) return { ...unread, ended: 'restarted', newScreen };
    if (settled instanceof ToolError)
      return {
        ...unread,
        ended: settled.code === 'app_gone' ? 'gone' : undefined,
        failure: settled.message,
        // An app that has gone silent cannot say that it lost the foreground, so its device is asked.
        newForeground: otherApp(app, await askSystem(app.device, call)),
      };
    const { screen: after, reactions, busyWith } = settled;
    return {
      ...unread,
      after,
      reactions,
      busyWith,
      changed: hasChanged(before.screen, after, before.looping),
      newForeground: newForeground(before.screen, after),
    };
  }

  async #untilSettled(before: Reading, expected?: Expected): Promise<Settled> {
    const settled = await untilSettled(before, this.call, expected);
    if (!this.aim.learnFrom(settled, before.looping)) return settled;
    return { ...settled, screen: await readScreen(this.app, this.call, before.look) };
  }

  async #activity(): Promise<string[]> {
    const { app, call, mark, format } = this;
    await app.runtime?.flush(call);
    return [...(await app.receiptLines({ ...mark, call })), ...logLines(app, mark.afterSeq, format)];
  }

  async #readAgain(earlier: Reading): Promise<Reading> {
    const screen = await this.#unlessRestarted(readScreen(this.app, this.call, earlier.look, 'beginAction'));
    return { ...earlier, screen };
  }

  async #unlessRestarted<T>(step: Promise<T>): Promise<T> {
    try {
      return await step;
    } catch (error) {
      throw (await this.run.restartExplains(error, this.call)) ? await this.#cutShort() : error;
    }
  }

  async #cutShort(): Promise<ToolError> {
    const headline = `${describeRestart(this.app)} before the action was complete, and the rest of it was not sent.`;
    const lines = newScreenLines(await this.#newScreen(), this.format).map(({ text }) => text);
    return new ToolError('app_reloaded', [headline, ...lines].join('\n'), { hint: 'Go on from the new screen.' });
  }

  /** The first screen of the next run. A link on a page, or a button that restarts the app, leads to one. */
  async #newScreen(): Promise<NewScreen> {
    using step = this.call.step(RELOAD_PATIENCE_MS);
    try {
      const questions = this.app.need('screen');
      await questions.ask('rendered', [], step);
      const { screen } = await questions.ask('settle', [{ quietMs: QUIET_MS, timeoutMs: SETTLE_TIMEOUT_MS }], step);
      return await frontScreen(this.app, screen, step);
    } catch (error) {
      this.call.signal.throwIfAborted();
      ignoring(isTransient)(error);
      return { failure: messageOf(error) };
    }
  }
}

function newForeground(before: Screen, after: Screen): string | undefined {
  const [was, now] = [before.system?.foreground, after.system?.foreground];
  if (was && now) return was === now ? undefined : now;
  if (before.obscured || !after.obscured) return undefined;
  return otherApp(after.app, after.system) ?? (after.obscured.includes('background') ? 'another app' : undefined);
}
