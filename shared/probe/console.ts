export const CONSOLE_TOPIC = 'console';

/** One argument of a console call. */
export interface Shown {
  text: string;
  isString?: boolean;
  /** The printed frames of an error, and then those of each of its causes. */
  stacks?: string[];
}

/** A console call, as it was when the app made it. */
export interface ConsoleLine {
  /** The console's method. */
  type: string;
  args: Shown[];
  time: number;
  stack?: string;
}
