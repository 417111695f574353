// The edge at which a tool's data, or its failure, becomes the text that a caller reads.
import { escapeControls } from '../../shared/controls.ts';
import type { CallFacts } from '../../shared/timeline/call.ts';
import type { Failure, ResultImage } from '../../shared/tools.ts';
import { hasCode, messageOf, ToolError } from '../base/errors.ts';
import { recordFault } from '../base/faults.ts';
import { cut, offMargin, oneLine } from '../base/text.ts';
import type { Vault } from '../vault/vault.ts';
import { unmark } from './notes.ts';
import type { Outcome, ToolResult } from './tool.ts';

export const MAX_RESULT_CHARS = 20_000;

/** A call that has ended, before it is redacted and cut. */
export interface Finished {
  text: string;
  images?: ResultImage[];
  error?: Failure;
  data?: unknown;
  facts?: CallFacts;
  maxChars?: number;
}

export function fromResult(result: string | ToolResult, data: unknown): Finished {
  if (typeof result === 'string') return { text: result, data };
  const { text, errorCode: code, hint, ...rest } = result;
  return { ...rest, data, text: hint ? `${text}\nNext: ${hint}` : text, error: code && { code, message: text, hint } };
}

function asToolError(thrown: unknown): ToolError {
  if (thrown instanceof ToolError) return thrown;
  // Code is loaded on first use, and an upgrade removes the files that a running engine would load.
  if (hasCode(thrown, 'ERR_MODULE_NOT_FOUND'))
    return new ToolError(
      'engine_outdated',
      `Appglass was upgraded or removed while this engine ran. ${messageOf(thrown)}`,
      {
        hint: 'Run `appglass stop`, then call again. If that does not help, install Appglass again.',
      },
    );
  recordFault(thrown);
  return new ToolError('internal', messageOf(thrown), { hint: 'Try again; if it repeats, it is a fault in Appglass.' });
}

export function fromError(thrown: unknown, vault: Vault): Finished {
  const error = asToolError(thrown);
  // Any message may quote an app, whose lines must not pass for ours. A secret is masked before its lines are moved.
  const { code } = error;
  const [message, hint] = [offMargin(vault.redact(error.message)), oneLine(vault.redact(error.hint))];
  return { text: `${code}: ${message}\nNext: ${hint}`, error: { code, message, hint } };
}

export function toOutcome({ text, images = [], error, data, maxChars = 0 }: Finished, vault: Vault): Outcome {
  const shown = (whole: string) =>
    cut(
      escapeControls(unmark(vault.redact(whole))),
      Math.max(maxChars, MAX_RESULT_CHARS),
      "narrow the request, or raise the tool's size argument",
    );
  return {
    text: shown(text),
    images,
    error: error && { code: error.code, message: shown(error.message), hint: error.hint && shown(error.hint) },
    data,
  };
}
