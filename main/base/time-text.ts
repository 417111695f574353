const UNITS = [
  [86_400_000, 'd'],
  [3_600_000, 'h'],
  [60_000, 'min'],
  [1000, 's'],
] as const;

/** A length of time, in the largest unit of which it holds two. */
export function span(ms: number): string {
  const [unitMs, unit] = UNITS.find(([size]) => ms >= 2 * size) ?? [1, 'ms'];
  return `${Math.round(ms / unitMs)} ${unit}`;
}

/** A time of day. */
export const clock = (time: number): string => new Date(time).toTimeString().slice(0, 8);
