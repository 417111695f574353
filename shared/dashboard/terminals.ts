import type { TerminalExit } from '../timeline/terminal.ts';

export interface TerminalSize {
  cols: number;
  rows: number;
}

export interface TerminalSummary extends TerminalSize {
  id: string;
  name: string;
  commandLine: string;
  cwd: string;
  pid: number;
  exit?: TerminalExit;
}

export type TerminalMethods = {
  'terminals.list'(params: undefined): TerminalSummary[];
  /** Runs a line in the developer's shell, or the shell itself when the line is empty. Gives the terminal's id. */
  'terminals.start'(params: { line: string; cwd?: string }): string;
  /** Starts the output of one terminal, beginning with its history, or stops it. */
  'terminals.watch'(params: { id?: string }): void;
  'terminals.type'(params: { id: string; data: string }): void;
};

export type TerminalPushes = {
  terminals: TerminalSummary[];
  /** With `reset`, `data` replaces everything on a screen of that size. */
  'terminal.output': { id: string; data: string; reset?: TerminalSize };
};
