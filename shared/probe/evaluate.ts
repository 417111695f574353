import type { Thrown } from './wire.ts';

export type Evaluation = { text: string } | { thrown: Thrown };

export interface RunOptions {
  /** A run with an id that was used before is not run again. */
  id: string;
  maxChars: number;
}

export type EvaluateApi = {
  /** Waits for the run with this id; undefined when this context has none. */
  collect(id: string): Promise<Evaluation> | undefined;
};

/** Methods that take live values, and so are reached by `Runtime.evaluate` or `Runtime.callFunctionOn`. */
export interface LiveApi {
  /** Returns an `Evaluation` as JSON, or an empty string while its promise is pending. */
  run(code: (require: (name: string) => unknown) => unknown, options: RunOptions): string;
  /** Returns console previews as a JSON array. */
  previews(...values: unknown[]): string;
}
