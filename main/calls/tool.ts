import type { z } from 'zod';
import type { ErrorCode } from '../../shared/error-codes.ts';
import type { Phrase } from '../../shared/phrases.ts';
import type { Caller, CallFacts, CallTarget, Effect } from '../../shared/timeline/call.ts';
import type { CallOutcome, ResultImage, ToolGroup } from '../../shared/tools.ts';
import type { App } from '../apps/app.ts';
import type { Call } from '../base/call.ts';
import type { FlowStep, Recording } from './flow-steps.ts';

/** What a call gives to code in the engine. `data` is what the tool's `run` returned, unredacted; a call that threw has none. */
export interface Outcome<Data = unknown> extends CallOutcome {
  data?: Data;
}

/** What every tool is handed, beside its own feature's services. */
export interface CallContext {
  call: Call;
  /** This call's id on the timeline. */
  callId: string;
  caller: Caller;
  /** The app that the arguments `device` and `ref` name. */
  app: () => App;
  /** Runs another tool through the whole pipeline, as a step of this call. */
  invoke: <Schema extends z.ZodObject, Data>(tool: Tool<Schema, Data>, args: z.input<Schema>) => Promise<Outcome<Data>>;
  /** Waits for the app's device and has it until the call ends. An `act` tool has done so before it runs. */
  takeTurn: (app: App) => Promise<void>;
  /** Frees the device early, for a call that has only waiting left to do. */
  leaveTurn: () => void;
  /** Puts values on the timeline for `neverRecorded` arguments, also after the call has ended. */
  recordArguments: (args: Record<string, unknown>) => void;
  /** Whether the caller's client lists this tool, and so asks its user about it by name. */
  isListed: (tool: string) => boolean;
  /** Tells the timeline what this action is aimed at. */
  aim: (target: CallTarget) => void;
}

/** A tool's data as its caller reads it. */
export interface ToolResult {
  text: string;
  images?: ResultImage[];
  /** Set for a failure that still has a full result to show. */
  errorCode?: ErrorCode;
  /** The next step after such a failure. The pipeline adds it to the text. */
  hint?: string;
  /** What the timeline keeps of the data, for a flow that is recorded later. */
  facts?: CallFacts;
  /** The size that the caller asked for, when it is above the usual limit. */
  maxChars?: number;
}

export interface Tool<Schema extends z.ZodObject = z.ZodObject, Data = unknown, Services = never> {
  name: string;
  group: ToolGroup;
  description: string;
  /** A tool that both reads and changes declares the stronger effect, and refines it with `effectOf`. */
  effect: Effect;
  effectOf?(input: z.output<Schema>): Effect;
  /** In the default tool list. Every tool can be called either way. */
  listed?: boolean;
  /** False for a `read` tool that can still leave something behind, such as a file or a moved cursor. */
  readOnly?: false;
  /** Whether it can do more than add. Unless it is a `read` tool it is taken to: a touch can land on a Delete button. */
  destructive?: boolean;
  /** Whether it can reach beyond this machine and its devices. A destructive tool is taken to, since it drives or runs code. */
  openWorld?: boolean;
  input: Schema;
  /** Arguments that may turn out to be secrets, and so stay off the timeline until the call has ended. */
  withheld?: string[];
  /** Arguments that stay off the timeline, except as the tool gives them to `recordArguments`. */
  neverRecorded?: string[];
  /** Fields, at any depth, in which a number that JavaScript would change arrives as an `ExactNumber`. */
  keepsDigits?: string[];
  /** The deadline, when the usual 30 s does not fit. */
  timeoutMs?(input: z.output<Schema>): number;
  /** The call's line in the feed. It also gets arguments that were refused, so they can be of any type. */
  phrase?(args: { [Name in keyof z.input<Schema>]?: unknown }, target: string | undefined): Phrase;
  /**
   * The flow steps that do the call again, or undefined for a plain `call` step. An action is recorded with or without
   * this; any other tool only with it.
   */
  record?(input: z.output<Schema>, recording: Recording): FlowStep[] | undefined;
  /** The tool that this is another name for. */
  aliasOf?: string;
  /** Hands the call on to another tool. */
  forward?(input: z.output<Schema>): { tool: string; args: unknown } | undefined;
  /** A call that this tool hands on is recorded as the other tool's, and not under this name. */
  isEnvelope?: boolean;
  run?(input: z.output<Schema>, context: CallContext & Services): Data | Promise<Data>;
  /** Makes the caller's text of what `run` returned. A tool whose data is only text needs none. */
  present?(data: Data, input: z.output<Schema>, context: CallContext & Services): string | ToolResult;
}

type With<Declared, Member extends keyof Declared> = Declared & Required<Pick<Declared, Member>>;

/** A tool returns data and presents it, or returns only text. */
interface DefineTool<Services> {
  <Schema extends z.ZodObject, Data>(
    tool: With<Tool<Schema, Data, Services>, 'run' | 'present'>,
  ): Tool<Schema, Data, Services>;
  <Schema extends z.ZodObject>(
    tool: With<Tool<Schema, string | ToolResult, Services>, 'run'>,
  ): Tool<Schema, string | ToolResult, Services>;
}

/** Gives the `defineTool` of one feature, whose tools are handed these services and no others. */
export const toolsWith =
  <Services>(): DefineTool<Services> =>
  <Declared>(tool: Declared) =>
    tool;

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
): Tool<Schema, unknown, unknown> {
  return {
    name: alias.name,
    description: alias.description,
    input: alias.input,
    group: target.group,
    effect: alias.effect ?? target.effect,
    ...(!alias.effect && { readOnly: target.readOnly, destructive: target.destructive, openWorld: target.openWorld }),
    aliasOf: target.name,
    forward: (input) => ({ tool: target.name, args: alias.map(input) }),
  };
}
