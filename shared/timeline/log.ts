export type LogLevel = 'debug' | 'log' | 'info' | 'warn' | 'error';

export interface StackFrame {
  name: string;
  file: string;
  /** One-based. */
  line: number;
  /** Zero-based. */
  column: number;
  /** True once the position refers to a source file and no longer to a bundle. */
  mapped?: boolean;
  /** True for framework code, which summaries skip. */
  library?: boolean;
  /** True when `file` was edited after this code was loaded, so that the line means nothing in it. */
  stale?: boolean;
}

export type NativeLogKind = 'crash' | 'anr' | 'exception' | 'lifecycle' | 'message';
export type NativeLogLevel = LogLevel | 'fatal';

export interface LogEvent {
  level: LogLevel;
  message: string;
  /** How many times in a row it was logged. */
  count: number;
  stack?: StackFrame[];
  /** Set on a line of ours that marks a break in the record. */
  divider?: boolean;
  /** Set, a moment after the entry is added, on an error that nothing caught and that would end a release build. */
  fatal?: boolean;
  /** Set on an entry from the device's own log. */
  native?: { kind: NativeLogKind; level: NativeLogLevel; tag: string };
  /** The whole report, when `message` is only its headline. */
  details?: string;
}
