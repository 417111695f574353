import type { StackFrame } from './log.ts';

export interface Body {
  /** Absent when the body is binary or could not be read; `note` then says which. */
  text?: string;
  bytes?: number;
  contentType?: string;
  truncated?: boolean;
  note?: string;
}

export interface RequestEvent {
  method: string;
  url: string;
  state: 'pending' | 'streaming' | 'done' | 'failed';
  requestHeaders: Record<string, string>;
  requestBody?: Body;
  status?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: Body;
  durationMs?: number;
  error?: string;
  /** The GraphQL operation's name. */
  operation?: string;
  /** The id of the mock that answered or changed it. */
  mockedBy?: string;
  stack?: StackFrame[];
}
