import { z } from 'zod';
import { flag, text } from '../format/fields.ts';
import type { Step } from '../format/flow.ts';
import type { IsTyped } from '../format/yaml-source.ts';
import type { FlowRun } from '../run/run.ts';

/** What a command returns when its condition did not hold. */
export const SKIPPED = Symbol('skipped');

export interface Command<Schema extends z.ZodObject = z.ZodObject> {
  input: Schema;
  /** The option that a plain value stands for, as in `tapOn: Pay`. */
  short?: string;
  /** Holds other steps, as `commands` or `file`. */
  hasSteps?: boolean;
  isTyped?: IsTyped;
  /** Throws for options that are well formed and still cannot work. Called before any step runs. */
  check?(input: z.output<Schema>): void;
  /** May return a note for the report. */
  run(input: z.output<Schema>, run: FlowRun, step: Step): Promise<string | typeof SKIPPED | void>;
}

export const defineCommand = <Schema extends z.ZodObject>(command: Command<Schema>): Command => command;

/** A command's options, with the two that every command takes. */
export const options = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject({ ...shape, label: text.optional(), optional: flag.optional() });
