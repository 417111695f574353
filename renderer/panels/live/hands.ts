import { useRef } from 'react';
import type { Point } from '../../../shared/geometry.ts';
import { useAttempt } from '../../engine/use-attempt.ts';

export interface Hands {
  tap: (at: Point, holdMs?: number) => void;
  swipe: (from: Point, to: Point, durationMs: number) => void;
  type: (text: string) => void;
  press: (key: string) => void;
  /** Resolves once everything asked for so far has been done. */
  finished: () => Promise<unknown>;
  /** Why the last step failed. */
  problem?: string;
}

/** The developer's input, in order, as ordinary tool calls: they show in the feed, reach the agent and can be saved as a flow. */
export function useHands(device: string | undefined): Hands {
  const { attempt, callTool, outcome } = useAttempt();
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  function perform(tool: string, args: Record<string, unknown>) {
    const step = queue.current.then(() => callTool(tool, { ...args, device }));
    attempt(() => step);
    // A step that failed does not stop the next.
    queue.current = Promise.allSettled([step]);
  }
  const error = outcome?.error;
  return {
    tap: (at, duration) => perform('tap', { ...at, duration }),
    swipe: (from, to, durationMs) =>
      perform('swipe', { startX: from.x, startY: from.y, endX: to.x, endY: to.y, durationMs }),
    type: (text) => perform('input_text', { text }),
    press: (key) => perform('press_key', { key }),
    finished: () => queue.current,
    // The developer sees for themselves that a touch changed nothing.
    problem: error?.code === 'no_effect' ? undefined : error?.message.split('\n')[0],
  };
}
