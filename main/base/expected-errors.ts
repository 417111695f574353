// Tests for `ignoring`: the failures that are part of working with apps, devices and dev servers.
import { hasCode, messageOf, ToolError } from './errors.ts';

const SOCKET_CODES = [
  'ECONNREFUSED',
  'ECONNRESET',
  'ECONNABORTED',
  'EPIPE',
  'ERR_INVALID_STATE',
  'ERR_STREAM_DESTROYED',
  'ERR_STREAM_PREMATURE_CLOSE',
  'ERR_STREAM_WRITE_AFTER_END',
];

/** An app, a device or a helper program said no, went away or was too slow, and that has been put into words. */
export const isToolError = (error: unknown): boolean => error instanceof ToolError;

/** The work was called off, as when the engine stops. */
export const isAborted = (error: unknown): boolean => error instanceof Error && error.name === 'AbortError';

/** The other end of a socket has gone. The adb library says so with a message and no code. */
export const isConnectionLost = (error: unknown): boolean =>
  SOCKET_CODES.some((code) => hasCode(error, code)) || /^Socket closed|ExactReadable ended/.test(messageOf(error));

/** A local server is down, hung up or does not speak HTTP, or the request to it was called off. */
export function isRequestFailure(error: unknown): boolean {
  const { code = '', syscall } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall !== undefined || /^(ECONNRESET|ABORT_ERR|HPE_\w+)$/.test(code);
}

/** Playwright has no error class or code for a page, dialog or request that has gone, only these words. */
export const isPageGone = (error: unknown): boolean =>
  error instanceof Error && /closed|crashed|detached|Protocol error|already handled/i.test(error.message);
