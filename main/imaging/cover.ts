import { intersect, type Rect, type Size } from '../../shared/geometry.ts';
import { badImage, openCapture, type Capture, type SafeCapture } from './picture.ts';

/** Opaque and even, so that nothing can be recovered, OCR reads nothing into it, and baselines stay alike. */
export const COVER_RGBA = [71, 85, 105, 255];
/** Glyphs reach a little beyond their frames. */
const MARGIN_POINTS = 2;
const ASPECT_TOLERANCE = 0.15;

/** Paints over `boxes`, which are in the points of a screen of this `size`. */
export async function cover(capture: Capture, boxes: Rect[], size: Size): Promise<SafeCapture> {
  const { data, info } = await (
    await openCapture(capture)
  )
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true })
    .catch((cause: unknown) => Promise.reject(badImage(cause)));
  const { width, height } = info;
  const whole = { x: 0, y: 0, width, height };
  const scale = width / size.width;
  // The screen has turned since it was measured, so the boxes could be anywhere.
  const isTurned = Math.abs((size.height * scale) / height - 1) > ASPECT_TOLERANCE;
  const colour = Buffer.from(COVER_RGBA);
  for (const box of boxes) {
    const inPixels = {
      x: Math.floor((box.x - MARGIN_POINTS) * scale),
      y: Math.floor((box.y - MARGIN_POINTS) * scale),
      width: Math.ceil((box.width + 2 * MARGIN_POINTS) * scale),
      height: Math.ceil((box.height + 2 * MARGIN_POINTS) * scale),
    };
    const area = isTurned ? whole : intersect(inPixels, whole);
    if (!area) continue;
    for (let y = area.y; y < area.y + area.height; y++)
      data.fill(colour, (y * width + area.x) * 4, (y * width + area.x + area.width) * 4);
  }
  return { data, raw: { width, height }, covers: boxes.length };
}
