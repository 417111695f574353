import type { Awaitable, SettleOptions } from '../../../shared/probe/screen.ts';
import type { ScreenSnapshot } from '../../../shared/screen.ts';
import { CHANGE_BATCH_MS, LOOP_CHANGES, LOOP_MS } from '../../../shared/settling.ts';
import { clearTimer, setTimer, toJson, uptimeMs } from '../builtins.ts';
import type { Listeners } from '../listeners.ts';
import { isThenable } from '../preview.ts';
import type { Fade } from './live-props.ts';

interface SettleSources {
  read(): Awaitable<ScreenSnapshot>;
  /** What the app is waiting for, if anything. */
  busyWith(): string | undefined;
  /** Android stops the timers of an app in the background, so there nothing can be waited for. */
  isAsleep?(): boolean;
  /** The keys of the elements that were in sight before the action. */
  wasSeen?: string[];
  /** The animated opacities by the keys of their views, as of the last read. */
  fades?(): Map<string, Fade>;
  /** Reactions and finished work, each of which may lead to more. */
  signs: Pick<Listeners, 'add'>[];
}

type Motion = 'still' | 'changing' | 'looping';

/** How one thing on screen has been changing. */
interface Track {
  state: string;
  /** Where it is, or how opaque. */
  level: number[];
  at: number;
  since: number;
  changes: number;
  topSpeed: number;
  isLoop: boolean;
}

/** A spring or an easing that has slowed to this share of its top speed is about to end, and is no loop. */
const ENDING_SPEED = 0.25;

function follow(known: Track | undefined, state: string, level: number[]): Track {
  const at = uptimeMs();
  if (!known) return { state, level, at, since: at, changes: 1, topSpeed: 0, isLoop: false };
  const way = level.reduce((sum, part, index) => sum + Math.abs(part - (known.level[index] ?? 0)), 0);
  const speed = way / Math.max(1, at - known.at);
  const isEnding = speed > 0 && speed < known.topSpeed * ENDING_SPEED;
  const isLoop = known.isLoop || (known.changes + 1 >= LOOP_CHANGES && at - known.since >= LOOP_MS && !isEnding);
  return { ...known, state, level, at, changes: known.changes + 1, topSpeed: Math.max(speed, known.topSpeed), isLoop };
}

/** Tells a screen that is still changing from one on which only loops run. */
function createChangeTest(sources: SettleSources, ignore: string[]): (screen: ScreenSnapshot) => Motion {
  const tracks = new Map<string, Track>();
  const ignored = new Set(ignore);
  sources.fades?.().forEach(({ isChanging }, key) => isChanging && ignored.add(`opacity ${key}`));
  // A sheet is out of sight well before its animation ends and the app takes its backdrop away.
  const watched = new Set(sources.wasSeen);
  return ({ elements, route, keyboard }) => {
    let motion: Motion = 'still';
    const note = (key: string, state: string, level: number[] = []) => {
      const known = tracks.get(key);
      if (known?.state === state || ignored.has(key)) return;
      const track = follow(known, state, level);
      tracks.set(key, track);
      if (!track.isLoop) motion = 'changing';
      else if (motion === 'still') motion = 'looping';
    };
    note('', toJson([route, keyboard, elements.length]));
    sources.fades?.().forEach(({ opacity }, key) => note(`opacity ${key}`, String(opacity), [opacity]));
    for (const element of elements) {
      const { key, seen, touchAt, frame } = element;
      if (seen ?? touchAt) watched.add(key);
      if (watched.has(key)) note(key, toJson(element), [frame.x, frame.y, frame.width, frame.height]);
    }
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
    const motionOf = createChangeTest(sources, ignore);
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
