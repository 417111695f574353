import type { Sharp as Pipeline } from 'sharp';
import type { Size } from '../../shared/geometry.ts';
import { messageOf, ToolError } from '../base/errors.ts';
import { loadSharp } from './sharp.ts';

/** A screen as a device captured it: an encoded image, or bare RGBA rows when `raw` gives their size. */
export interface Capture {
  data: Uint8Array;
  raw?: Size;
}

/** A capture whose secrets are painted over. `App.pictures` makes them, and only they can become pictures. */
export interface SafeCapture extends Capture {
  /** How many areas are painted over. */
  covers: number;
}

export interface Picture extends Size {
  jpeg: Buffer;
}

export const MAX_SIDE_PX = 2000;
/** Under 1 MB once it is base64. */
const MAX_JPEG_BYTES = 720_000;
const JPEG_QUALITIES = [80, 55, 30, 10];

/** The factor from device pixels to the pixels of a delivered screenshot. */
export const downscaleOf = ({ width, height }: Size): number => Math.min(1, MAX_SIDE_PX / Math.max(width, height));

export const badImage = (cause: unknown): ToolError =>
  new ToolError('bad_image', `The device sent a screenshot that cannot be used: ${messageOf(cause)}`, {
    hint: 'Take it again; if that fails too, reconnect the device.',
    cause,
  });

export async function openCapture({ data, raw }: Capture): Promise<Pipeline> {
  const sharp = await loadSharp();
  return sharp(data, raw && { raw: { ...raw, channels: 4 } });
}

export async function toPicture(capture: SafeCapture, maxSidePx = MAX_SIDE_PX): Promise<Picture> {
  try {
    for (const quality of JPEG_QUALITIES) {
      // Opened anew each time, as `clone` would copy every pixel. Flattening first makes the resize a third quicker.
      const { data, info } = await (
        await openCapture(capture)
      )
        .flatten()
        .resize(maxSidePx, maxSidePx, { fit: 'inside', withoutEnlargement: true, kernel: 'linear' })
        .jpeg({ quality, optimiseCoding: false })
        .toBuffer({ resolveWithObject: true });
      if (data.length <= MAX_JPEG_BYTES) return { jpeg: data, width: info.width, height: info.height };
    }
    throw new Error('it does not fit in 1 MB');
  } catch (cause) {
    throw badImage(cause);
  }
}
