import type { SettleOptions } from '../../../shared/probe/screen.ts';
import type { ScreenSnapshot } from '../../../shared/screen.ts';
import type { Listeners } from '../listeners.ts';

export interface SettleSources {
  read(): ScreenSnapshot;
  /** What the app is waiting for, if anything. */
  busyWith(): string | undefined;
  commits: Listeners;
  /** Reactions and finished work, each of which may lead to more. */
  stirs: Pick<Listeners, 'add'>[];
}

/**
 * Waits until nothing is pending and the screen has read the same for `quietMs`.
 * Commits that change nothing readable, as a spinner's do, do not count.
 */
export function settle(
  sources: SettleSources,
  { quietMs, timeoutMs }: SettleOptions,
): Promise<{ screen: ScreenSnapshot; busyWith?: string }> {
  return new Promise((resolve, reject) => {
    let screen = sources.read();
    let hasCommitted = false;
    let quietTimer: number | undefined;
    const guarded = (step: () => void) => () => {
      try {
        step();
      } catch (error) {
        stop();
        reject(error as Error);
      }
    };
    const finish = (busyWith?: string) => {
      stop();
      resolve({ screen, busyWith });
    };
    const check = guarded(() => {
      if (sources.busyWith()) return;
      if (!hasCommitted) return finish();
      const before = JSON.stringify(screen);
      hasCommitted = false;
      screen = sources.read();
      if (JSON.stringify(screen) === before) finish();
      else restart();
    });
    function restart() {
      clearTimeout(quietTimer);
      quietTimer = setTimeout(check, quietMs);
    }
    const deadline = setTimeout(
      guarded(() => {
        screen = sources.read();
        finish(sources.busyWith() ?? 'a screen that keeps changing');
      }),
      timeoutMs,
    );
    const removers = [
      sources.commits.add(() => (hasCommitted = true)),
      ...sources.stirs.map((source) => source.add(restart)),
    ];
    function stop() {
      clearTimeout(quietTimer);
      clearTimeout(deadline);
      removers.forEach((remove) => remove());
    }
    restart();
  });
}
