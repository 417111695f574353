export type TerminalMethods = Record<never, never>;

export type TerminalPushes = Record<never, never>;
