/** A failure that the caller can act on: `message` names the cause and `hint` the next step. */
export class ToolError extends Error {
  readonly hint: string;

  constructor(
    readonly code: string,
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

export const describeError = (error: unknown): string =>
  error instanceof ToolError ? `${error.message}\nNext: ${error.hint}` : messageOf(error);
