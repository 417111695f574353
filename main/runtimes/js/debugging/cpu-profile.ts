import type { Protocol } from 'devtools-protocol';
import { PROBE_URL } from '../../../../shared/probe/wire.ts';
import type { StackFrame } from '../../../../shared/timeline/log.ts';

/** The time that was spent with one stack, whose innermost frame comes first. */
export interface TimedStack {
  frames: StackFrame[];
  ms: number;
}

/** Samples are about 10 ms apart on Hermes. A longer gap is a sampler that did not run, or Hermes's clock starting at 0. */
const MAX_SAMPLE_MS = 100;
const IDLE = /^(\[root\]|\((root|idle|program)\))$/;

/** The stacks of a profile from Hermes or V8, without idle time and without the probe's own work. */
export function readProfile({ nodes, samples = [], timeDeltas = [] }: Protocol.Profiler.Profile): TimedStack[] {
  // Hermes counts lines and columns from 1 here, unlike the rest of the protocol.
  const base = nodes[0]?.callFrame.functionName === '[root]' ? 1 : 0;
  const parents = new Map(nodes.flatMap((node) => (node.children ?? []).map((child) => [child, node] as const)));
  const frames = new Map(
    nodes.map(({ id, callFrame: { functionName: name, url: file, lineNumber, columnNumber } }) => {
      return [id, { name, file, line: lineNumber + 1 - base, column: Math.max(0, columnNumber - base) }] as const;
    }),
  );
  const spent = new Map<number, number>();
  samples.forEach((id, index) => {
    const ms = (timeDeltas[index] ?? 0) / 1000;
    spent.set(id, (spent.get(id) ?? 0) + Math.max(0, Math.min(ms, MAX_SAMPLE_MS)));
  });
  return [...spent].flatMap(([leaf, ms]) => {
    const stack: StackFrame[] = [];
    for (let id: number | undefined = leaf; id !== undefined && stack.length < nodes.length; id = parents.get(id)?.id) {
      const frame = frames.get(id);
      if (frame) stack.push(frame);
    }
    const busy = stack.filter(({ name }) => !IDLE.test(name));
    const isOurs = busy.find(({ file }) => file === PROBE_URL || file.startsWith('http'))?.file === PROBE_URL;
    return busy.length && !isOurs ? [{ frames: busy, ms }] : [];
  });
}
