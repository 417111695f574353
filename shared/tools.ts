import type { Effect } from './timeline/call.ts';
import type { ErrorCode } from './error-codes.ts';

export interface JsonSchema {
  type?: string;
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  enum?: unknown[];
  default?: unknown;
}

export type ToolGroup =
  'connect' | 'see' | 'act' | 'state' | 'debug' | 'network' | 'terminal' | 'flutter' | 'flows' | 'help';

export interface ToolSummary {
  name: string;
  group: ToolGroup;
  description: string;
  effect: Effect;
  listed: boolean;
  readOnly: boolean;
  destructive: boolean;
  openWorld: boolean;
  inputSchema: JsonSchema;
}

export interface ResultImage {
  base64: string;
  mimeType: string;
}

export interface Failure {
  code: ErrorCode;
  message: string;
  /** The next step. */
  hint?: string;
}

export interface CallOutcome {
  /** All that the caller is told, a failure included. */
  text: string;
  images: ResultImage[];
  /** Set when the call failed. */
  error?: Failure;
  /** From the developer. They travel apart from `text`, so that app data cannot pass for them. */
  notes?: string[];
}
