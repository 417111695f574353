import type { ScreenSnapshot } from '../screen.ts';

/** A press handler that ran, or a touch that arrived, and the view it belonged to. */
export interface Reaction {
  event: 'onPress' | 'onLongPress' | 'touch' | 'change' | 'focus';
  /** The keys of the view and of its ancestors. */
  keys: string[];
}

export interface SettleOptions {
  quietMs: number;
  timeoutMs: number;
  /** Do not count the app as quiet before this has happened. */
  after?: Reaction['event'];
}

export interface Settlement {
  screen: ScreenSnapshot;
  reactions: Reaction[];
  /** What was still going on at the deadline; absent when the app settled. */
  busyWith?: string;
}

export type ScreenApi = {
  readScreen(): ScreenSnapshot;
  /** Starts recording reactions and work, and returns the screen as it is before the action. */
  beginAction(): ScreenSnapshot;
  settle(options: SettleOptions): Promise<Settlement>;
  /** Resolves with whether the input has the focus, as soon as it does or at the deadline. */
  awaitFocus(key: string, timeoutMs: number): Promise<boolean>;
  /** Sets an input's text as if the keyboard had; false when the input is gone. */
  writeText(key: string, text: string): boolean;
};
