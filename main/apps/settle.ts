// Waiting until an app has come to rest after an input.
import { setTimeout as pause } from 'node:timers/promises';
import type { Reaction } from '../../shared/probe/screen.ts';
import type { Landing } from '../../shared/screen.ts';
import {
  EFFECT_PATIENCE_MS,
  NATIVE_IDLE_MS,
  NATIVE_POLL_MS,
  QUIET_MS,
  SETTLE_ANSWER_GRACE_MS,
  SETTLE_TIMEOUT_MS,
  TIMER_GRACE_MS,
} from '../../shared/settling.ts';
import type { Call } from '../base/call.ts';
import { ToolError } from '../base/errors.ts';
import type { AppRun } from './app-run.ts';
import { hasChanged } from './screen/changes.ts';
import { frontScreen, readScreen, type Look, type Screen } from './screen/screen.ts';

/** One read of the screen during an action. It never changes: reading again gives another. */
export interface Reading {
  readonly screen: Screen;
  /** The screen as the caller last knew it, before any scroll that prepared the action. The receipt starts from it. */
  readonly known: Screen;
  /** How the screen was read, and is to be read again. */
  readonly look: Look & { run: AppRun };
  /** The keys of elements that change by themselves, such as a spinner or a clock. */
  readonly looping: ReadonlySet<string>;
  /** The keys of elements that have only just appeared. */
  readonly appeared: ReadonlySet<string>;
}

/**
 * What must have happened before the app counts as settled: one kind of reaction, or within a moment either
 * any reaction or change of the screen (`effect`), or a change of the screen (`visibleEffect`).
 */
export type Expected = Reaction['event'] | 'effect' | 'visibleEffect';

export interface Settled {
  screen: Screen;
  reactions: Reaction[];
  landing?: Landing;
  /** What was still going on at the deadline. */
  busyWith?: string;
}

/** Whether the app says when this screen changes. The system's tree does not, nor does an app that is behind another. */
export const reportsChanges = ({ source, obscured }: Screen): boolean => source === 'runtime' && !obscured;

/** Waits for a sign that the screen changed, or for a moment where no sign can come. */
export async function awaitChange(screen: Screen, timeoutMs: number, call: Call, run: AppRun): Promise<void> {
  if (reportsChanges(screen)) await call.within(timeoutMs + TIMER_GRACE_MS, run.ask('awaitChange', [timeoutMs], call));
  else await call.race(pause(Math.min(timeoutMs, NATIVE_POLL_MS)));
}

async function settleInApp({ look, looping }: Reading, call: Call, after?: Reaction['event']): Promise<Settled> {
  const { run } = look;
  using step = call.step(
    SETTLE_TIMEOUT_MS + SETTLE_ANSWER_GRACE_MS,
    () => new ToolError('app_unresponsive', "The app's JS thread stopped answering.", { hint: 'Restart the app.' }),
  );
  const options = { quietMs: QUIET_MS, timeoutMs: SETTLE_TIMEOUT_MS, after, ignore: [...looping] };
  const settlement = await run.ask('settle', [options], step);
  return { ...settlement, screen: await frontScreen(run.app, settlement.screen, call, run) };
}

async function settleAfterEffect(before: Reading, call: Call, mustBeVisible: boolean): Promise<Settled> {
  const deadline = performance.now() + EFFECT_PATIENCE_MS;
  for (;;) {
    const settled = await settleInApp(before, call);
    const { screen, reactions } = settled;
    const remainingMs = deadline - performance.now();
    const hasShown = Boolean(screen.obscured) || hasChanged(before.screen, screen, before.looping);
    if (hasShown || (reactions.length && !mustBeVisible) || remainingMs <= 0) return settled;
    await awaitChange(screen, remainingMs, call, before.look.run);
  }
}

/** Reads until the screen has changed and then stood still, or has had its time to change. */
async function settleNatively(before: Reading, call: Call): Promise<Settled> {
  const { screen: start, look, looping } = before;
  const method = start.inFront ? 'beginAction' : 'readScreen';
  const began = performance.now();
  for (let last = start; ;) {
    await awaitChange(start, last === start && start.source !== 'pixels' ? QUIET_MS : NATIVE_POLL_MS, call, look.run);
    const readAt = performance.now();
    const screen = await readScreen(start.app, call, { ...look, lenient: true }, method);
    // Back in the app, its probe knows better when it has settled.
    if (screen.source === 'runtime') return settleInApp(before, call);
    const elapsedMs = performance.now() - began;
    const isNew = hasChanged(start, screen, looping);
    const isStill = performance.now() - readAt > NATIVE_IDLE_MS || !hasChanged(last, screen, looping);
    if (isStill && (isNew || elapsedMs > EFFECT_PATIENCE_MS)) return { screen, reactions: [] };
    if (elapsedMs > SETTLE_TIMEOUT_MS) return { screen, reactions: [], busyWith: 'a screen that keeps changing' };
    last = screen;
  }
}

export function untilSettled(before: Reading, call: Call, expected?: Expected): Promise<Settled> {
  if (before.screen.source !== 'runtime') return settleNatively(before, call);
  return expected === 'effect' || expected === 'visibleEffect'
    ? settleAfterEffect(before, call, expected === 'visibleEffect')
    : settleInApp(before, call, expected);
}
