import type { Thrown } from './wire.ts';

export type Evaluation = { text: string } | { thrown: Thrown };

export type Code = (require: (name: string) => unknown) => unknown;

export type EvaluateApi = {
  /** Undefined while the code's promise is pending, which `collect` then takes by `id`. */
  run(code: Code, options: { id: string; maxChars: number }): Evaluation | undefined;
  /** Waits for the run with this id; undefined when this context has none. */
  collect(id: string): Promise<Evaluation> | undefined;
};
