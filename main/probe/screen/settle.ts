import type { Awaitable, SettleOptions } from '../../../shared/probe/screen.ts';
import type { ScreenSnapshot } from '../../../shared/screen.ts';
import { CHANGE_BATCH_MS, LOOP_CHANGES, LOOP_MS } from '../../../shared/settling.ts';
import { clearTimer, setTimer, toJson, uptimeMs } from '../builtins.ts';
import type { Listeners } from '../listeners.ts';
import { isThenable } from '../preview.ts';

interface SettleSources {
  read(): Awaitable<ScreenSnapshot>;
  /** What the app is waiting for, if anything. */
  busyWith(): string | undefined;
  /** Android stops the timers of an app in the background, so there nothing can be waited for. */
  isAsleep?(): boolean;
  /** Reactions and finished work, each of which may lead to more. */
  signs: Pick<Listeners, 'add'>[];
}

type Motion = 'still' | 'changing' | 'looping';

/** Tells a screen that is still changing from one on which only loops run. */
function createChangeTest(ignore: string[]): (screen: ScreenSnapshot) => Motion {
  const seen = new Map<string, { state: string; changes: number; since: number }>();
  const ignored = new Set(ignore);
  return ({ elements, route, keyboard }) => {
    let motion: Motion = 'still';
    const note = (key: string, state: string) => {
      const known = seen.get(key);
      if (known?.state === state || ignored.has(key)) return;
      const next = { state, changes: (known?.changes ?? 0) + 1, since: known?.since ?? uptimeMs() };
      seen.set(key, next);
      if (next.changes < LOOP_CHANGES || uptimeMs() - next.since < LOOP_MS) motion = 'changing';
      else if (motion === 'still') motion = 'looping';
    };
    note('', toJson([route, keyboard, elements.length]));
    for (const element of elements) if (element.touchAt) note(element.key, toJson(element));
    return motion;
  };
}

/**
 * Waits until nothing is pending and the screen has read the same for `quietMs`. It reads even when
 * React has not committed, because scrolling and Reanimated move views without it.
 */
export function settle(
  sources: SettleSources,
  { quietMs, timeoutMs, ignore = [] }: SettleOptions,
): Promise<{ screen: ScreenSnapshot; busyWith?: string }> {
  return new Promise((resolve, reject) => {
    const motionOf = createChangeTest(ignore);
    let quietTimer: number | undefined;
    let isOver = false;

    function stop() {
      isOver = true;
      clearTimer(quietTimer);
      clearTimer(deadline);
      removers.forEach((remove) => remove());
    }
    function fail(error: unknown) {
      stop();
      reject(error as Error);
    }
    function read(use: (screen: ScreenSnapshot) => void) {
      try {
        const screen = sources.read();
        if (isThenable(screen)) screen.then((later) => isOver || use(later as ScreenSnapshot), fail);
        else use(screen as ScreenSnapshot);
      } catch (error) {
        fail(error);
      }
    }
    function finish(screen: ScreenSnapshot, busyWith?: string) {
      stop();
      resolve({ screen, busyWith });
    }
    function check() {
      if (sources.busyWith()) return;
      read((screen) => {
        const motion = motionOf(screen);
        if (motion === 'changing') restart();
        else finish(screen, motion === 'looping' ? 'part of the screen keeps changing' : undefined);
      });
    }
    function restart() {
      clearTimer(quietTimer);
      if (isOver) return;
      if (sources.isAsleep?.()) read(finish);
      else quietTimer = setTimer(check, quietMs);
    }

    const deadline = setTimer(
      () => read((screen) => finish(screen, sources.busyWith() ?? 'a screen that keeps changing')),
      timeoutMs,
    );
    const removers = sources.signs.map((source) => source.add(restart));
    read((screen) => {
      motionOf(screen);
      restart();
    });
  });
}

/** Resolves shortly after any of the sources emits, so that one burst of commits costs one read. */
export function nextSign(sources: Pick<Listeners, 'add'>[], timeoutMs: number): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => removers.splice(0).forEach((remove) => remove());
    const deadline = setTimer(() => {
      stop();
      resolve();
    }, timeoutMs);
    const removers = sources.map((source) =>
      source.add(() => {
        stop();
        clearTimer(deadline);
        setTimer(resolve, Math.min(CHANGE_BATCH_MS, timeoutMs));
      }),
    );
  });
}
