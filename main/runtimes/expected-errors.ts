// Tests for `ignoring`: the failures that are part of working with apps, devices and dev servers.
import { ToolError } from '../base/errors.ts';

/** The app, its VM or its device gave a reason of its own. Anything else is a mistake in the engine. */
export const isToolError = (error: unknown): boolean => error instanceof ToolError;

/** A local server is down, hung up or does not speak HTTP, or the request to it was called off. */
export function isRequestFailure(error: unknown): boolean {
  const { code = '', syscall } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall !== undefined || /^(ECONNRESET|ABORT_ERR|HPE_\w+)$/.test(code);
}

/** Playwright has no error class or code for a page, dialog or request that has gone, only these words. */
export const isPageGone = (error: unknown): boolean =>
  error instanceof Error && /closed|crashed|detached|Protocol error|already handled/i.test(error.message);
