import type { Size } from '../../shared/geometry.ts';
import { ToolError } from '../base/errors.ts';

export const PNG_SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const HEADER_BYTES = 24;
const TRAILER_SEARCH_BYTES = 256;

/** The size in a PNG's header, without decoding it. One that is cut short is refused. */
export function pngSize(png: Buffer): Size {
  if (png.length < HEADER_BYTES || !png.subarray(-TRAILER_SEARCH_BYTES).includes('IEND'))
    throw new ToolError('bad_image', `The device's screenshot is truncated after ${png.length} bytes.`, {
      hint: 'Take it again; if that fails too, reconnect the device.',
    });
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}
