import { TRANSIENT_CODES, type ErrorCode } from '../../shared/error-codes.ts';

/** A failure that the caller can act on: `message` names the cause and `hint` the next step. */
export class ToolError extends Error {
  readonly hint: string;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options: { hint: string; cause?: unknown },
  ) {
    super(message, options);
    this.hint = options.hint;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, code: string): boolean =>
  (error as { code?: unknown } | undefined)?.code === code;

/** Whether the app or device was away or too slow, or the work was called off. The same work may succeed later. */
export const isTransient = (error: unknown): error is ToolError =>
  error instanceof ToolError && TRANSIENT_CODES.includes(error.code);

export const describeError = (error: unknown): string =>
  error instanceof ToolError ? `${error.message}\nNext: ${error.hint}` : messageOf(error);
