import { ToolError } from '../../../base/errors.ts';
import { escapeForHermes } from '../js-thread.ts';

const FRAME_CODE_BYTES = 8192;

const spareBytes = (code: string) => FRAME_CODE_BYTES - Buffer.byteLength(escapeForHermes(code));

export const fitsFrame = (code: string): boolean => spareBytes(code) >= 0;

/**
 * Code for a condition or a paused frame, always of one length. Hermes V1 remembers the address of each such text after
 * it is freed, and aborts ("Unable to get source location") when a later one encloses it. An equal length never does.
 */
export function asFrameCode(code: string): string {
  if (fitsFrame(code)) return escapeForHermes(code) + ' '.repeat(spareBytes(code));
  throw new ToolError(
    'too_complex',
    `Code for a paused frame may compile to ${FRAME_CODE_BYTES} bytes. Nothing was run.`,
    {
      hint: 'Send it in smaller parts.',
    },
  );
}
