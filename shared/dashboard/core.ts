import type { AppSummary } from '../apps.ts';
import type { Still } from '../film.ts';
import type { Size } from '../geometry.ts';
import type { Entry, EventKind } from '../timeline/entry.ts';
import type { StackFrame } from '../timeline/log.ts';
import type { CallOutcome, ResultImage, ToolSummary } from '../tools.ts';
import type { Trace } from '../trace.ts';

export interface Frame {
  app: string;
  time: number;
  jpegBase64: string;
  /** The size of a delivered screenshot, which all coordinates refer to. */
  space: Size;
}

export interface Hello {
  version: string;
  /** Changes when the engine restarts, and with it the meaning of every id. */
  runId: string;
  /** MCP settings that connect an agent to this engine, as JSON. */
  agentConfig: string;
}

/** For each kind that has outgrown its cap: how many entries were dropped, and where the kept ones begin. */
export type Evictions = Partial<Record<EventKind, { count: number; firstSeq: number }>>;

export type CoreMethods = {
  'tools.list'(params: undefined): ToolSummary[];
  /** Runs a tool as the developer. */
  'tools.call'(params: { tool: string; args: Record<string, unknown> }): CallOutcome;
  /** Starts frames of one app's screen, or stops them. */
  'frames.watch'(params: { app?: string }): void;
  /** While on, the screen is kept around actions: with `everyScreen`, also those that come back to back. */
  'frames.record'(params: { on: boolean; everyScreen?: boolean }): void;
  /** A still or a picture from a result; undefined once it has been dropped. */
  'film.image'(params: { id: string }): ResultImage | undefined;
  /** A log's stack, in source positions where they can be had. */
  'logs.stack'(params: { id: string }): StackFrame[] | undefined;
  'trace.export'(params: undefined): Trace;
  'trace.read'(params: { file: string }): Trace;
};

export type CorePushes = {
  /** The first message on every connection. It is followed by the whole timeline. */
  hello: Hello;
  /** New and changed entries. */
  entries: Entry[];
  apps: AppSummary[];
  frame: Frame;
  stills: Still[];
  evicted: Evictions;
};
