import type { StackFrame } from '../timeline/log.ts';

export interface LogBoxEntry {
  level: string;
  message: string;
  count: number;
  stack: StackFrame[];
  codeFrame?: string;
}

export interface LogBoxState {
  entries: LogBoxEntry[];
  isFullScreen: boolean;
  isDisabled: boolean;
}

export interface LogBoxMessage {
  message: string;
  subtitle?: string;
  level: 'error' | 'warning';
  expanded: boolean;
}

/** The probe reports the message of each error that React Native calls fatal. */
export const FATAL_TOPIC = 'fatal';

export interface StartUpError {
  message: string;
  /** The app may have caught it. It has not if React Native logged it. */
  needsLog?: boolean;
}

export type FatalApi = {
  /** Resolves when the app has stopped rendering for a moment, with the fatal errors that may have come before the probe. */
  startUpErrors(): Promise<StartUpError[]>;
};

/** Each gives undefined or false where the app has no LogBox. */
export type LogBoxApi = {
  readLogBox(): LogBoxState | undefined;
  clearLogBox(): LogBoxState | undefined;
  ignoreInLogBox(patterns: string[]): LogBoxState | undefined;
  pushToLogBox(message: LogBoxMessage): Promise<LogBoxState | undefined>;
  pushToMetro(message: LogBoxMessage): boolean;
};
