// Hermes has no coverage, so each changed line gets a point that reports once.
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import type { AppDebugger } from './app-debugger.ts';
import type { ChangedLines } from './changed-lines.ts';
import type { LoadedFile } from './loaded-code.ts';
import type { Point } from './point.ts';

const MAX_WATCHED = 500;
const REMOVE_WAIT_MS = 10_000;
/** A blank line, a comment, or only brackets. */
const NO_CODE =
  /^\s*(\/\/.*|\/?\*.*|\{\/\*.*|<\/[\w.]*>|(\}\s*)?(else|try|finally|catch\b.*)\s*\{|[\s()[\]{};,/>]*)\s*$/;

export interface Line {
  file: string;
  line: number;
  code: string;
}

export interface Coverage {
  ran: Line[];
  /** `isPartly` when some of the line's statements ran. */
  missed: (Line & { isPartly: boolean })[];
  /** Lines of code at which no debugger stops while the app runs: imports, types, top-level code and parts of statements. */
  unwatched: Line[];
  /** Changed files that the app has not loaded. */
  unloaded: string[];
  /** The app started as a new process, or was out of reach. It may have run lines unseen. */
  hasGap?: boolean;
}

function pointsIn({ file, outline }: LoadedFile, line: number, nextId: () => string): Point[] {
  const watch = { kind: 'coverage', file, line, source: outline.source, times: 1, hits: 0 } as const;
  return outline
    .spotsOn(line)
    .flatMap(({ isTopLevel }, statement) => (isTopLevel ? [] : { ...watch, id: nextId(), statement }));
}

/** Watches the changed lines while `steps` run. */
export async function measureCoverage(
  appDebugger: AppDebugger,
  changed: ChangedLines,
  { steps, nextId, call }: { steps: () => Promise<void>; nextId: () => string; call: Call },
): Promise<Coverage> {
  const { points, code, js } = appDebugger;
  using _prepared = await appDebugger.prepare([...changed.keys()], call);
  const coverage: Coverage = { ran: [], missed: [], unwatched: [], unloaded: [] };
  const watched = new Map<Line, Point[]>();
  for (const [file, numbers] of changed) {
    const loaded = await code.find(file, call);
    if (!loaded) coverage.unloaded.push(file);
    const texts = loaded?.outline.source.split('\n') ?? [];
    for (const line of numbers === 'all' ? texts.map((_, index) => index + 1) : numbers) {
      const found = loaded ? pointsIn(loaded, line, nextId) : [];
      const text = texts[line - 1] ?? '';
      if (found.length || !NO_CODE.test(text)) watched.set({ file, line, code: text.trim() }, found);
    }
  }
  const all = [...watched.values()].flat();
  if (all.length > MAX_WATCHED)
    throw new ToolError(
      'too_complex',
      `${all.length} statements have changed, and at most ${MAX_WATCHED} can be watched. No step was run.`,
      {
        hint: 'Give a later revision as `since`.',
      },
    );
  try {
    await call.race(points.add(all));
    const bound = new Set(all.filter((point) => point.hits || points.isBound(point)));
    const { cdp } = js;
    if (bound.size) await steps();
    // The reports of the last step have arrived when an echo has.
    if (bound.size && !appDebugger.pauses.description) await js.check(call);
    coverage.hasGap = js.cdp !== cdp || [...bound].some((point) => !point.hits && !points.isBound(point));
    for (const [line, ofLine] of watched) {
      const ran = ofLine.filter(({ hits }) => hits).length;
      if (ofLine.some((point) => bound.has(point) && !point.hits)) coverage.missed.push({ ...line, isPartly: ran > 0 });
      else if (ran && ran === ofLine.length) coverage.ran.push(line);
      else coverage.unwatched.push(line);
    }
    return coverage;
  } finally {
    await call.within(REMOVE_WAIT_MS, points.remove(all));
  }
}
