import { z } from 'zod';
import { cut } from '../../base/text.ts';
import type { ToolContext } from './services.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import { waitForPattern, waitForQuiet, type Wait } from '../../terminals/wait.ts';
import { milliseconds } from '../../calls/common-arguments.ts';
import { screenOf, stateOf } from './result.ts';

const DEFAULT_WAIT_MS = 30_000;
const MAX_PATTERN_CHARS = 1000;
const MAX_MATCH_CHARS = 150;

export const pattern = z.string().min(1).max(MAX_PATTERN_CHARS);
export const timeout_ms = milliseconds.default(DEFAULT_WAIT_MS);
export const afterWaiting = (input: { timeout_ms: number }): number => input.timeout_ms + 30_000;

export const waitArguments = {
  wait_for: pattern.optional().describe('Text or /regex/'),
  quiet_ms: milliseconds.optional(),
  timeout_ms,
};

function explainMiss(terminal: Terminal, { pattern: wanted, timeoutMs }: Wait, hadInput: boolean): string {
  const cause = terminal.exit ? 'The program ended without a match.' : `No match in ${timeoutMs} ms.`;
  return hadInput && wanted.test(terminal.screen.searchable())
    ? `${cause} The pattern is on the screen only from before your last input, or as its echo.`
    : cause;
}

/** Waits for a pattern, then for quiet, and gives the outcome with the screen. */
export async function waitAndShow(
  terminal: Terminal,
  { pattern: wanted, source = 'screen', quietMs, timeoutMs }: Partial<Wait> & { quietMs?: number; timeoutMs: number },
  { vault, call }: ToolContext,
) {
  const began = performance.now();
  const elapsedMs = () => Math.round(performance.now() - began);
  const wait = wanted && { pattern: wanted, source, timeoutMs };
  const match = wait && (await waitForPattern(terminal, wait, vault, call));
  const missed = wait && match === undefined;
  const quiet =
    quietMs === undefined || missed ? undefined : await waitForQuiet(terminal, quietMs, timeoutMs - elapsedMs(), call);
  return {
    matched: wait && !missed,
    match: match && cut(match, MAX_MATCH_CHARS),
    quiet,
    note: missed ? explainMiss(terminal, wait, terminal.bytesWritten > 0) : undefined,
    ...stateOf(terminal),
    elapsed_ms: elapsedMs(),
    ...screenOf(terminal),
  };
}
