// How far and for how long Android's OverScroller lets a list glide. Lengths are in dp.
import type { Point } from '../../../shared/geometry.ts';

const SPEED = { least: 50, most: 8000 };
const INFLEXION = 0.35;
const DECELERATION = Math.log(0.78) / Math.log(0.9);
/** Gravity in dp a second squared, by Android's own tuning factor. */
const GRAVITY = 9.80665 * 39.37 * 160 * 0.84;
/** A speed is measured over this much of the latest movement, and is none if the finger then rested this long. */
const TRAIL_MS = { measured: 100, resting: 40 };

export interface Fling {
  durationMs: number;
  /** The way that it has gone after this long. */
  distanceAt(ms: number): number;
}

export type TimedPoint = Point & { timeMs: number };

/** The finger's velocity, in dp a second, when it lifted at this time from the end of its trail. */
export function velocityOf(trail: TimedPoint[], liftedMs: number): Point {
  const last = trail.at(-1);
  const first = last && (trail.findLast(({ timeMs }) => last.timeMs - timeMs >= TRAIL_MS.measured) ?? trail[0]);
  if (!last || !first || last.timeMs <= first.timeMs || liftedMs - last.timeMs > TRAIL_MS.resting)
    return { x: 0, y: 0 };
  const seconds = (last.timeMs - first.timeMs) / 1000;
  return { x: (last.x - first.x) / seconds, y: (last.y - first.y) / seconds };
}

const bezier = (t: number, first: number, second: number) => 3 * t * (1 - t) * ((1 - t) * first + t * second) + t ** 3;

/** The share of the way that is gone at a share of the time. */
function spline(time: number): number {
  let [low, high] = [0, 1];
  while (high - low > 1e-6) {
    const middle = (low + high) / 2;
    if (bezier(middle, INFLEXION / 2, INFLEXION) < time) low = middle;
    else high = middle;
  }
  return bezier(low, 0.5, 1);
}

export function flingAt(velocity: number, decelerationRate = 0.985): Fling | undefined {
  const speed = Math.min(Math.abs(velocity), SPEED.most);
  const braking = (1 - decelerationRate) * GRAVITY;
  if (speed < SPEED.least || !(braking > 0)) return undefined;
  const seconds = ((INFLEXION * speed) / braking) ** (1 / (DECELERATION - 1));
  const distance = Math.sign(velocity) * braking * seconds ** DECELERATION;
  const durationMs = seconds * 1000;
  return { durationMs, distanceAt: (ms) => distance * (ms < durationMs ? spline(ms / durationMs) : 1) };
}
