import { ToolError } from '../../../base/errors.ts';

/** The version of our additions to Maestro's format, which a flow states as `appglass: 1`. */
export const FORMAT_VERSION = 1;

export const LIMITS = {
  fileBytes: 1024 * 1024,
  /** Maps and lists within one another. */
  yamlDepth: 40,
  /** Values in one file, with aliases expanded. */
  yamlValues: 100_000,
  /** `runFlow`, `repeat` and `retry` within one another, across files. */
  nesting: 10,
  /** Steps as written, with each use of a subflow counted. */
  steps: 2000,
  /** Steps as run, with each round of a loop counted. */
  stepsRun: 10_000,
  patternChars: 1000,
  /** Characters of text in a flow, with aliases and subflows expanded; and in the variables that one step reads. */
  textChars: 16 * 1024 * 1024,
  /** Each `${…}` in a flow, with aliases and subflows expanded. */
  expressions: 20_000,
  /** Each `${…}` with an operator, in one step or one `env`. */
  computedAtOnce: 1000,
} as const;

export type Data = Record<string, unknown>;

export interface Place {
  /** As it is shown to the user. */
  file: string;
  line: number;
}

export interface Step extends Place {
  command: string;
  /** With shorthand spelled out, and `${…}` still in place. */
  input: Data;
  /** Where its relative paths start. */
  folder: string;
  /** The steps of its `commands`, or the flow that its `file` names. */
  inner?: Body;
}

export interface Body {
  appId?: string;
  env: Record<string, string>;
  onStart: Step[];
  steps: Step[];
  onComplete: Step[];
}

export interface Flow extends Body {
  name: string;
  /** Absent for a flow given as text. */
  path?: string;
  file: string;
  /** A web flow's page. */
  url?: string;
  tags: string[];
}

export const placeOf = ({ file, line }: Place): string => `${file}:${line}`;

export const badFlow = (place: Place, problem: string, hint: string): ToolError =>
  new ToolError('bad_flow', `${placeOf(place)}: ${problem}`, { hint });

export const stepsOf = ({ onStart, steps, onComplete }: Body): Step[] => [...onStart, ...steps, ...onComplete];

/** Every step, at any depth. */
export const allSteps = (body: Body): Step[] =>
  stepsOf(body).flatMap((step) => [step, ...(step.inner ? allSteps(step.inner) : [])]);
