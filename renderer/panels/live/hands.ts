import { useRef, useState } from 'react';
import type { Point } from '../../../shared/geometry.ts';
import { useTool } from '../../engine/use-tool.ts';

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
  const { run } = useTool();
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const [problem, setProblem] = useState<string>();
  function perform(tool: string, args: Record<string, unknown>) {
    queue.current = queue.current.then(async () => {
      const { error, text } = await run(tool, { ...args, device });
      // The developer sees for themselves that a touch changed nothing.
      setProblem(error && error.code !== 'no_effect' ? text.split('\n')[0] : undefined);
    });
  }
  return {
    tap: (at, duration) => perform('tap', { ...at, duration }),
    swipe: (from, to, durationMs) =>
      perform('swipe', { startX: from.x, startY: from.y, endX: to.x, endY: to.y, durationMs }),
    type: (text) => perform('input_text', { text }),
    press: (key) => perform('press_key', { key }),
    finished: () => queue.current,
    problem,
  };
}
