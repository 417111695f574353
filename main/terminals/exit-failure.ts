/** Whether a program that `execFile` ran ended with a failure, as opposed to not starting. */
export const isExitFailure = (error: unknown): boolean =>
  error instanceof Error && 'code' in error && typeof error.code === 'number';
