// A logpoint, a breakpoint or a line that is watched for coverage, and the condition that carries it into the app.
import type { PointTerms } from '../../../shared/probe/debugger.ts';
import { PROBE_GLOBAL } from '../../../shared/probe/wire.ts';
import type { Place } from '../../runtimes/js/debugging/breakpoint-set.ts';
import type { LoadedFile } from './loaded-code.ts';
import type { Spot, Variable } from './outline.ts';

/** A caller's code, and the ES5 function that it was lowered to. */
export interface Code {
  text: string;
  lowered: string;
}

export interface Point {
  id: string;
  kind: 'logpoint' | 'breakpoint' | 'coverage';
  file: string;
  line: number;
  /** The text of the file in which `line` counts. */
  source: string;
  /** Which of the line's statements. */
  statement: number;
  condition?: Code;
  /** For a logpoint; the locals if absent. */
  expressions?: Code[];
  times: number;
  hits: number;
  /** For a breakpoint: how long a pause at it may last with no command. */
  pauseMs?: number;
  /** Where it stands in the app. */
  placed?: { place: Place; loaded: LoadedFile; spot: Spot };
  /** Why it does not stand, for now. */
  waitsBecause?: string;
  /** Why it will never stand again. */
  endedBecause?: string;
}

const MAX_LOCALS = 30;

/** The watches that show a spot's own variables, and the outer ones that its function uses. */
export function localWatches(variables: Variable[]): string {
  const shown = variables.filter(({ isRelevant }) => isRelevant).slice(0, MAX_LOCALS);
  return `[${shown.map(({ name, compiledName }) => `[${JSON.stringify(name)},function(){return ${compiledName}},true]`).join()}]`;
}

/** Makes a caller's code use the names that the variables have in the compiled module. */
export async function inScope(lowered: string, variables: Variable[]): Promise<string> {
  const { renameVariables } = await import('./syntax.ts');
  const renamed = variables.filter(({ name, compiledName }) => name !== compiledName);
  return renameVariables(lowered, new Map(renamed.map(({ name, compiledName }) => [name, compiledName])));
}

/** A call of the probe's `reach`, which is true when the app is to pause. */
export async function conditionOf(point: Point, { script, file, outline }: LoadedFile, spot: Spot): Promise<string> {
  const { id, kind, times, condition, expressions } = point;
  const variables = kind === 'coverage' ? [] : outline.variablesAt(spot);
  const terms: PointTerms = {
    id,
    times,
    pauses: kind === 'breakpoint',
    hotFile: script.kind === 'hot' ? file : undefined,
  };
  const asked = await Promise.all(
    (expressions ?? []).map(
      async ({ text, lowered }) => `[${JSON.stringify(text)},${await inScope(lowered, variables)}]`,
    ),
  );
  const parts = [
    JSON.stringify(terms),
    "typeof _dependencyMap=='object'?_dependencyMap:void 0",
    // In a constructor, reading `this` before `super()` would throw.
    [condition, ...(expressions ?? [])].some((code) => code?.text.includes('this')) ? 'this' : 'null',
    condition ? await inScope(condition.lowered, variables) : 'null',
    kind === 'logpoint' && !expressions ? localWatches(variables) : `[${asked.join()}]`,
  ];
  return `${PROBE_GLOBAL}.reach(${parts.join()})`;
}
