import { z } from 'zod';
import { MAX_RESULT_CHARS } from '../../calls/outcome.ts';
import type { ToolResult } from '../../calls/tool.ts';
import type { Terminal } from '../../terminals/terminal.ts';

/** Leaves room for the fields around the text. */
export const MAX_TEXT_CHARS = MAX_RESULT_CHARS - 1500;

export const session_id = z.string().trim();

export const stateOf = ({ exit }: Terminal) =>
  exit ? { state: 'exited', exit_code: exit.code, signal: exit.signal } : { state: 'running' };

/** Terminal tools answer in JSON. It is generic so that a tool which presents with it keeps the type of its data. */
export const asJson = <Data extends object>(data: Data): string => JSON.stringify(data);

/** For a tool that has sized its data as the caller asked. It leaves room for masks that are longer than their secrets. */
export function asUncutJson<Data extends object>(data: Data): ToolResult {
  const text = JSON.stringify(data);
  return { text, maxChars: text.length + MAX_TEXT_CHARS };
}

/** The end of `text` that fits in `maxChars` as JSON, so that a cut result is still JSON. */
export function lastPart(
  text: string,
  howToGetTheRest: string,
  maxChars = MAX_TEXT_CHARS,
): { text: string; truncated?: string } {
  let kept = text;
  for (let size; (size = JSON.stringify(kept).length) > maxChars;)
    kept = kept.slice(Math.ceil(kept.length * (1 - maxChars / size)));
  if (kept === text) return { text };
  const lineEnd = kept.indexOf('\n');
  kept = lineEnd < 0 || lineEnd > kept.length / 2 ? kept.replace(/^[\udc00-\udfff]/, '') : kept.slice(lineEnd + 1);
  return {
    text: kept,
    truncated: `The first ${text.length - kept.length} characters are left out; ${howToGetTheRest}.`,
  };
}

export const screenOf = (terminal: Terminal) =>
  lastPart(terminal.conceal(terminal.screen.visible()), 'rc_read_screen with max_chars has them');
