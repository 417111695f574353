const CONTEXT_LINES = 5;

const linesOf = (text: string) => text.split(/\r?\n/).map((line) => line.trim());

/** Where a line (from 1) is after an edit. Undefined when it is gone, or when two places fit equally well. */
export function followLine(before: string, after: string, line: number): number | undefined {
  const [old, now] = [linesOf(before), linesOf(after)];
  const index = line - 1;
  const shortest = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === now[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  if (index < head) return line;
  if (index >= old.length - tail) return line + now.length - old.length;

  const agrees = (at: number, step: number) => old[index + step] === now[at + step];
  const steps = Array.from({ length: 2 * CONTEXT_LINES + 1 }, (_, at) => at - CONTEXT_LINES);
  const changed = Array.from({ length: now.length - tail - head }, (_, at) => head + at);
  const same = changed.filter((at) => agrees(at, 0));
  // A line that was itself edited is known by its two neighbours.
  const candidates = same.length ? same : changed.filter((at) => agrees(at, -1) && agrees(at, 1));
  const [best, next] = candidates
    .map((at) => ({ at, score: steps.filter((step) => agrees(at, step)).length }))
    .sort((a, b) => b.score - a.score);
  return best && best.score !== next?.score ? best.at + 1 : undefined;
}
