import { contains, enclose, type Rect, type Size } from '../../shared/geometry.ts';
import { badImage, downscaleOf, openCapture, type Capture, type SafeCapture } from './picture.ts';
import { loadSharp } from './sharp.ts';

export interface Difference {
  /** The share of the picture that changed, from 0 to 1. */
  share: number;
  /** Boxes around the changes, largest first, in pixels of a delivered screenshot. */
  regions: Rect[];
  diffPng(): Promise<Buffer>;
}

/** A capture that is small enough to compare in a few milliseconds. sharp shrinks it off the main thread. */
export interface Thumbnail extends Size {
  rgba: Buffer;
  /** Pixels of a delivered screenshot for each of its own. */
  scale: number;
}

const THUMBNAIL_SIDE_PX = 640;
const CELL_PX = 8;
const MIN_CHANGED_PX = 2;

export async function toThumbnail(capture: Capture): Promise<Thumbnail> {
  try {
    const image = await openCapture(capture);
    const size = await image.metadata();
    const { data, info } = await image
      .resize(THUMBNAIL_SIDE_PX, THUMBNAIL_SIDE_PX, { fit: 'inside', withoutEnlargement: true, kernel: 'linear' })
      .toColourspace('srgb')
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    return { rgba: data, width: info.width, height: info.height, scale: (size.width * downscaleOf(size)) / info.width };
  } catch (cause) {
    throw badImage(cause);
  }
}

const grow = ({ x, y, width, height }: Rect, by: number): Rect => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

/** Joins changed cells that touch into boxes. */
function boxesOf(cells: Set<number>, columns: number): Rect[] {
  const boxes: Rect[] = [];
  const rectOf = (cell: number) => ({ x: cell % columns, y: Math.floor(cell / columns), width: 1, height: 1 });
  for (const first of cells) {
    let box = rectOf(first);
    const pending = [first];
    for (let cell = pending.pop(); cell !== undefined; cell = pending.pop()) {
      box = enclose(box, rectOf(cell));
      for (const row of [-columns, 0, columns])
        for (const step of [-1, 0, 1]) if (cells.delete(cell + row + step)) pending.push(cell + row + step);
    }
    boxes.push(box);
  }
  return boxes;
}

/** Changes in or just around the `ignored` boxes do not count. */
export async function diffThumbnails(before: Thumbnail, after: Thumbnail, ignored: Rect[] = []): Promise<Difference> {
  const { width, height, scale } = after;
  const mask = Buffer.alloc(width * height * 4);
  const diffPng = async () =>
    (await loadSharp())(after.rgba, { raw: { width, height, channels: 4 } })
      .composite([{ input: mask, raw: { width, height, channels: 4 } }])
      .png()
      .toBuffer();
  const toDelivered = (box: Rect, unit: number): Rect => ({
    x: Math.round(box.x * unit),
    y: Math.round(box.y * unit),
    width: Math.round(Math.min(box.width * unit, width * scale - box.x * unit)),
    height: Math.round(Math.min(box.height * unit, height * scale - box.y * unit)),
  });
  if (before.width !== width || before.height !== height)
    return { share: 1, regions: [toDelivered({ x: 0, y: 0, width, height }, scale)], diffPng };
  const { default: pixelmatch } = await import('pixelmatch');
  pixelmatch(before.rgba, after.rgba, mask, width, height, { threshold: 0.05, includeAA: true, diffMask: true });
  // A spare column keeps the end of one row from touching the start of the next.
  const columns = Math.ceil(width / CELL_PX) + 1;
  const counts = new Map<number, number>();
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (!mask[pixel * 4 + 3]) continue;
    const cell = Math.floor(pixel / width / CELL_PX) * columns + Math.floor((pixel % width) / CELL_PX);
    counts.set(cell, (counts.get(cell) ?? 0) + 1);
  }
  const unit = CELL_PX * scale;
  const blind = ignored.map((box) => grow(box, 2 * unit));
  const kept = [...counts].filter(([cell, count]) => {
    const centre = { x: ((cell % columns) + 0.5) * unit, y: (Math.floor(cell / columns) + 0.5) * unit };
    return count >= MIN_CHANGED_PX && !blind.some((box) => contains(box, centre));
  });
  return {
    share: kept.reduce((sum, [, count]) => sum + count, 0) / (width * height),
    regions: boxesOf(new Set(kept.map(([cell]) => cell)), columns)
      .map((box) => toDelivered(box, unit))
      .sort((a, b) => b.width * b.height - a.width * a.height),
    diffPng,
  };
}

export async function diffImages(before: Capture, after: SafeCapture): Promise<Difference> {
  return diffThumbnails(...(await Promise.all([toThumbnail(before), toThumbnail(after)])));
}
