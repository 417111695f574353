import type { z } from 'zod';
import type { Caller, CallTarget, Effect } from '../../shared/timeline/call.ts';
import type { CallOutcome, ResultImage, ToolGroup } from '../../shared/tools.ts';
import type { App } from '../apps/app.ts';
import type { Call } from '../base/call.ts';
import type { Registry } from './registry.ts';
import type { Services } from '../features/services.ts';

export interface ToolContext extends Services {
  call: Call;
  /** This call's id on the timeline. */
  callId: string;
  caller: Caller;
  registry: Registry;
  /** The app that the arguments `device` and `ref` name. */
  app: () => App;
  /** Runs another tool through the whole pipeline, as a step of this call. */
  invoke: (tool: string, args: unknown) => Promise<CallOutcome>;
  /** Tells the timeline what this action is aimed at. */
  aim: (target: CallTarget) => void;
}

export interface ToolResult {
  text: string;
  images?: ResultImage[];
  /** Set for a failure that still has a full result to show. */
  errorCode?: string;
  /** The size that the caller asked for, when it is above the usual limit. */
  maxChars?: number;
}

export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  name: string;
  group: ToolGroup;
  description: string;
  /** A tool that both reads and changes declares the stronger effect, and refines it with `effectOf`. */
  effect: Effect;
  effectOf?(input: z.output<Schema>): Effect;
  /** In the default tool list. Every tool can be called either way. */
  listed?: boolean;
  /** May destroy data that is not ours. Any action may, since a touch can land on a Delete button. */
  destructive?: boolean;
  input: Schema;
  /** Arguments that may turn out to be secrets, and so stay off the timeline until the call has ended. */
  withheld?: string[];
  /** Arguments that stay off the timeline for good. */
  neverRecorded?: string[];
  /** Turns the call, before it is recorded, into a call of another tool. */
  redirect?(args: z.output<Schema>): { tool: string; args: unknown } | undefined;
  /** The deadline, when the usual 30 s does not fit. */
  timeoutMs?(input: z.output<Schema>): number;
  /** Set on an alias: the tool that does the work, and its arguments. */
  forward?(input: z.output<Schema>): { tool: Tool; input: unknown };
  run(input: z.output<Schema>, context: ToolContext): string | ToolResult | Promise<string | ToolResult>;
}

export const defineTool = <Schema extends z.ZodObject>(tool: Tool<Schema>): Tool<Schema> => tool;

/** Another name for a tool, with arguments of its own and no logic. */
export function defineAlias<Schema extends z.ZodObject, Target extends z.ZodObject>(
  target: Tool<Target>,
  alias: {
    name: string;
    description: string;
    input: Schema;
    effect?: Effect;
    map(input: z.output<Schema>): z.input<Target>;
  },
): Tool<Schema> {
  return {
    name: alias.name,
    description: alias.description,
    input: alias.input,
    group: target.group,
    effect: alias.effect ?? target.effect,
    destructive: target.destructive,
    forward: (input) => ({ tool: target as Tool, input: alias.map(input) }),
    run: (input, context) => target.run(target.input.parse(alias.map(input)), context),
  };
}
