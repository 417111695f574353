import type { AppSummary } from '../apps.ts';
import type { Size } from '../geometry.ts';
import type { Entry } from '../timeline/entry.ts';
import type { CallOutcome, ToolSummary } from '../tools.ts';

export interface Frame {
  app: string;
  time: number;
  jpegBase64: string;
  /** The size of a delivered screenshot, which all coordinates refer to. */
  space: Size;
}

export type CoreMethods = {
  'tools.list'(params: undefined): ToolSummary[];
  /** Runs a tool as the developer. */
  'tools.call'(params: { tool: string; args: Record<string, unknown> }): CallOutcome;
  /** Starts frames of one app's screen, or stops them. */
  'frames.watch'(params: { app?: string }): void;
};

export type CorePushes = {
  /** The first message on every connection. It is followed by the whole timeline. */
  hello: { version: string; url: string };
  /** New and changed entries. */
  entries: Entry[];
  apps: AppSummary[];
  frame: Frame;
};
