import type { Sharp } from 'sharp';
import { intersect, type Rect } from '../../../../shared/geometry.ts';
import type { App } from '../../../apps/app.ts';
import type { Call } from '../../../base/call.ts';
import { openCapture, type SafeCapture } from '../../../imaging/picture.ts';

type Pixels = Required<SafeCapture>;

async function toPixels(image: Sharp, covers = 0): Promise<Pixels> {
  const { data, info } = await image.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data, raw: { width: info.width, height: info.height }, covers };
}

export const decode = async (png: Uint8Array): Promise<Pixels> => toPixels(await openCapture({ data: png }));

export const encode = async (pixels: Pixels): Promise<Buffer> => (await openCapture(pixels)).png().toBuffer();

/** The screen in the device's own pixels, as Maestro takes it, or the part of it in `frame`, which is in points. */
export async function grab(app: App, call: Call, frame?: Rect): Promise<Pixels> {
  const device = await app.needDevice(call);
  const capture = await app.pictures.take(call);
  const image = await openCapture(capture);
  const { sizePx, pixelsPerPoint } = await device.display(call);
  const scale = (points: number) => Math.round(points * pixelsPerPoint);
  const box =
    frame &&
    intersect(
      { x: scale(frame.x), y: scale(frame.y), width: scale(frame.width), height: scale(frame.height) },
      { x: 0, y: 0, ...sizePx },
    );
  return toPixels(
    box ? image.extract({ left: box.x, top: box.y, width: box.width, height: box.height }) : image,
    capture.covers,
  );
}
