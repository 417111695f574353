import type { StackFrame } from './log.ts';

/** A field of a multipart form: a `value`, or a file. */
export interface FormPart {
  name: string;
  value?: string;
  fileName?: string;
  contentType?: string;
  bytes?: number;
}

export interface Body {
  /** Absent when the body is a form, is binary or could not be read; `parts` or `note` then says which. */
  text?: string;
  parts?: FormPart[];
  bytes?: number;
  contentType?: string;
  truncated?: boolean;
  note?: string;
}

export interface SocketFrame {
  sent: boolean;
  /** Since the socket was opened. */
  atMs: number;
  /** Absent for a binary frame. */
  text?: string;
  bytes?: number;
}

export interface RequestEvent {
  /** `WS` for a WebSocket. */
  method: string;
  url: string;
  state: 'pending' | 'streaming' | 'done' | 'failed';
  requestHeaders: Record<string, string>;
  requestBody?: Body;
  status?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: Body;
  /** Until the response's headers arrived. */
  waitMs?: number;
  durationMs?: number;
  error?: string;
  /** Where the answer came from, when that is not `url`. */
  finalUrl?: string;
  /** The hops, where the runtime reports them. */
  redirects?: { status: number; url: string }[];
  /** The GraphQL operation's name. */
  operation?: string;
  /** The id of the mock that answered or changed it. */
  mockedBy?: string;
  /** The mocks of further operations in its batch. */
  alsoMockedBy?: string[];
  /** The simulated condition that failed or delayed it. */
  condition?: 'offline' | 'slow';
  /** It went through the probe, which is where mocks work. */
  isMockable?: boolean;
  /** It never left the app, because a mock, offline mode or a sweep stopped it. */
  wasStopped?: boolean;
  /** The places in its batch of the operations that mocks took out, when the rest was sent. */
  stoppedOperations?: number[];
  /** Why a mock that matches it had no effect, or only part of one. */
  mockNote?: string;
  /** The id of the call that sent it, when the app did not. */
  sentBy?: string;
  /** The newest frames of a WebSocket, out of `frameCount`. */
  frames?: SocketFrame[];
  frameCount?: number;
  stack?: StackFrame[];
}
