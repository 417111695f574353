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
}

export interface LogEvent {
  level: LogLevel;
  message: string;
  /** How many times in a row it was logged. */
  count: number;
  stack?: StackFrame[];
  /** Set on a line of ours that marks a break in the record. */
  divider?: boolean;
}
