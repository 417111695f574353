// Runs in the engine and, lowered to ES5, in the app.

/** A key, an index, or null for every item. */
export type PathStep = string | null;

const STEP = /^(?:\.?([^.[\]]+)|\.?\[(?:(-?\d+|\*)|"((?:[^"\\]|\\.)*)"|'([^']*)')\])/;

/** Parses `items[0].id`, `errors[*].message` or `byId["a.b"]`, with or without `$.`. Undefined when it is not a path. */
export function parsePath(path: string): PathStep[] | undefined {
  const steps: PathStep[] = [];
  for (let rest = path.trim().replace(/^\$(?=[.[]|$)/, ''); rest;) {
    const [whole, key, index, doubleQuoted, singleQuoted] = STEP.exec(rest) ?? [];
    if (!whole) return undefined;
    const bare = key ?? index;
    steps.push(bare === '*' ? null : (bare ?? singleQuoted ?? doubleQuoted?.replace(/\\(.)/g, '$1') ?? ''));
    rest = rest.slice(whole.length);
  }
  return steps;
}

export const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** The keys of `holder` that a step stands for, whether they exist or not. A negative index counts from the end. */
export const keysAt = (holder: object, step: PathStep): string[] =>
  step === null
    ? Object.keys(holder)
    : [Array.isArray(holder) && /^-\d+$/.test(step) ? String(holder.length + Number(step)) : step];
