// The failures that talking to a device is expected to have, as tests for `ignoring`.
import { hasCode, messageOf, ToolError } from '../base/errors.ts';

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

/** The device or its helper program said no, went away or was too slow, and the driver has put that into words. */
export const isRefused = (error: unknown): boolean => error instanceof ToolError;

/** The work was called off, as when the engine stops. */
export const isAborted = (error: unknown): boolean => error instanceof Error && error.name === 'AbortError';

/** The other end of a socket has gone. The adb library says so with a message and no code. */
export const isConnectionLost = (error: unknown): boolean =>
  SOCKET_CODES.some((code) => hasCode(error, code)) || /^Socket closed|ExactReadable ended/.test(messageOf(error));
