export interface TerminalEvent {
  sessionId: string;
}
