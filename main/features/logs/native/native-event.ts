import type { NativeLogKind, NativeLogLevel } from '../../../../shared/timeline/log.ts';

/** One thing that the device logged about an app. A whole crash report is one event. */
export interface NativeEvent {
  time: number;
  kind: NativeLogKind;
  level: NativeLogLevel;
  tag: string;
  headline: string;
  lines: string[];
}

/** Whose lines are wanted. With neither an id nor a process, only what went wrong in any app. */
export interface NativeSubject {
  appId?: string;
  pids: Set<number>;
}

export const NATIVE_LEVELS: NativeLogLevel[] = ['debug', 'log', 'info', 'warn', 'error', 'fatal'];

export const isFatal = ({ kind }: Pick<NativeEvent, 'kind'>): boolean => kind === 'crash' || kind === 'anr';

/** Whether text names this app, and not one whose id merely starts the same. */
export const mentions = (text: string, appId: string): boolean =>
  text.split(/[^\w.-]+/).some((word) => word.replace(/\.$/, '') === appId);
