/** Reported each time that the app passes a logpoint, a breakpoint or a watched line. */
export const HIT_TOPIC = 'hit';

export interface Hit {
  id: string;
  /** The values that were asked for, as the text of an object. */
  values?: string;
  /** Not a hit: the point's condition is false so often that it slows the app. Each check costs Hermes half a millisecond. */
  isGivenUp?: boolean;
}

export interface PointTerms {
  id: string;
  /** The most hits to report in one run. */
  times: number;
  /** Whether a hit pauses the app. */
  pauses: boolean;
  /** Set for a file that Fast Refresh has replaced, whose earlier versions have the same URL and so the same breakpoints. */
  hotFile?: string;
}

/** Why the probe has paused the app. */
export interface StopCause {
  /** The breakpoints that were hit. */
  breakpoints?: string[];
  /** Why a breakpoint's condition could not be checked. */
  conditionError?: string;
  /** Points that have nothing more to report, and that the app keeps passing. */
  spent?: string[];
  /** The URLs of the modules that Fast Refresh is about to load. */
  hotUrls?: string[];
}

export interface Stop extends StopCause {
  hasDevTools: boolean;
}

/** Code that was compiled in the scope of one of the app's functions. */
export type ScopedCode = (this: unknown, require: (name: string) => unknown) => unknown;
/** A value by its label. A local variable that holds a function is left out. */
export type Watch = [label: string, code: ScopedCode, isLocal?: boolean];

export type PointsApi = {
  /** Whether to pause before each hot update, so that breakpoints can move to the new code before it runs. */
  stopAtUpdates(isWanted: boolean): void;
};

/** What a breakpoint's condition calls, and what the engine calls while the app is paused. */
export interface LivePointsApi {
  /** Returns whether to pause. `version` is the dependency map of the module that is running, where the debugger can see it. */
  reach(terms: PointTerms, version: unknown, self: unknown, condition: ScopedCode | null, watches: Watch[]): boolean;
  showWatches(self: unknown, watches: Watch[]): string;
  takeStop(): Stop;
  readStack(): string | undefined;
}
