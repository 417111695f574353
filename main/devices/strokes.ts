import { setTimeout as pause } from 'node:timers/promises';
import type { Point } from '../../shared/geometry.ts';
import type { Call } from '../base/call.ts';
import { isToolError } from '../base/expected-errors.ts';
import { ignoring } from '../base/faults.ts';
import type { Stroke } from './device.ts';

export interface Fingers {
  /** The first move puts them down. */
  move(positions: Point[], isFirst: boolean): Promise<unknown>;
  /** Also runs after the call has ended. */
  lift(positions: Point[]): Promise<unknown>;
}

const FRAME_MS = 16;
/** Gesture recognisers need several moves before they take a gesture. */
const MIN_STEPS = 8;

/** Moves fingers along their strokes in real time, and lifts them however it ends. */
export async function playStrokes(strokes: Stroke[], durationMs: number, call: Call, fingers: Fingers): Promise<void> {
  const steps = Math.max(MIN_STEPS, Math.round(durationMs / FRAME_MS));
  let positions = strokes.map(({ from }) => from);
  try {
    await fingers.move(positions, true);
    const began = performance.now();
    for (let step = 1; step <= steps; step++) {
      const share = step / steps;
      await call.race(pause(Math.max(0, began + durationMs * share - performance.now())));
      positions = strokes.map(({ from, to }) => ({
        x: from.x + (to.x - from.x) * share,
        y: from.y + (to.y - from.y) * share,
      }));
      await fingers.move(positions, false);
    }
  } catch (error) {
    // The first failure is the one to report.
    await fingers.lift(positions).catch(ignoring(isToolError));
    throw error;
  }
  await fingers.lift(positions);
}
