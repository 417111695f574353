export interface TerminalExit {
  /** After a signal, 128 plus its number, as a shell reports it. */
  code: number;
  signal?: string;
}

/** A terminal started, or, with `exit`, its program ended. */
export interface TerminalEvent {
  sessionId: string;
  name: string;
  exit?: TerminalExit;
}
