/** Which members it has depends on `type`: frames, spring or decay. */
export interface AnimationConfig {
  type: string;
  toValue: number;
  iterations?: number;
  frames: number[];
  stiffness: number;
  damping: number;
  mass: number;
  initialVelocity: number;
  overshootClamping: boolean;
  restDisplacementThreshold: number;
  restSpeedThreshold: number;
  velocity: number;
  deceleration: number;
}

/** An animation's value some ms after its start. Time must not go back. */
export type Curve = (elapsedMs: number) => { value: number; done: boolean };

const FRAMES_PER_MS = 60 / 1000;
const SPRING_STEP_S = 0.001;
/** A decay ends when it moves less than this in a frame. */
const DECAY_REST = 0.1;

function spring(config: AnimationConfig, from: number): Curve {
  const { toValue, stiffness, damping, mass } = config;
  let [value, velocity, simulatedMs] = [from, config.initialVelocity, 0];
  return (elapsedMs) => {
    for (; simulatedMs < elapsedMs; simulatedMs++) {
      velocity += ((stiffness * (toValue - value) - damping * velocity) / mass) * SPRING_STEP_S;
      value += velocity * SPRING_STEP_S;
      const isAtRest =
        Math.abs(velocity) <= config.restSpeedThreshold &&
        Math.abs(toValue - value) <= config.restDisplacementThreshold;
      const hasOvershot = config.overshootClamping && (value - toValue) * (from - toValue) < 0;
      if (isAtRest || hasOvershot || !Number.isFinite(value)) return { value: toValue, done: true };
    }
    return { value, done: false };
  };
}

export function curveOf(config: AnimationConfig, from: number): Curve {
  if (config.type === 'spring') return spring(config, from);
  if (config.type === 'decay')
    return (elapsedMs) => {
      const friction = 1 - config.deceleration;
      const remaining = Math.exp(-friction * elapsedMs);
      return {
        value: from + (config.velocity / friction) * (1 - remaining),
        done: Math.abs(config.velocity * remaining) / FRAMES_PER_MS < DECAY_REST,
      };
    };
  return (elapsedMs) => {
    const frame = Math.floor(elapsedMs * FRAMES_PER_MS);
    const done = frame >= config.frames.length - 1;
    return { value: done ? config.toValue : from + (config.frames[frame] ?? 0) * (config.toValue - from), done };
  };
}
