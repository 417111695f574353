import type { AppSummary } from '../apps.ts';
import type { Entry, EventKind } from '../timeline/entry.ts';
import type { StackFrame } from '../timeline/log.ts';
import type { CallOutcome, ToolSummary } from '../tools.ts';

export interface Hello {
  version: string;
  /** Changes when the engine restarts, and with it the meaning of every id. */
  engineId: string;
  /** MCP settings that connect an agent to this engine, as JSON. */
  agentConfig: string;
}

/** For each kind that has outgrown its cap: how many entries were dropped, and where the kept ones begin. */
export type Evictions = Partial<Record<EventKind, { count: number; firstSeq: number }>>;

export type CoreMethods = {
  'tools.list'(params: undefined): ToolSummary[];
  /** Runs a tool as the developer. */
  'tools.call'(params: { tool: string; args: Record<string, unknown> }): CallOutcome;
  /** A log's stack, in source positions where they can be had. */
  'logs.stack'(params: { id: string }): StackFrame[] | undefined;
};

export type CorePushes = {
  /** The first message on every connection. It is followed by the whole timeline. */
  hello: Hello;
  /** New and changed entries. */
  entries: Entry[];
  apps: AppSummary[];
  evicted: Evictions;
};
