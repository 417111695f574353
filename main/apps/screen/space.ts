import type { Point, Rect, Size } from '../../../shared/geometry.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import type { Display } from '../../devices/device.ts';
import { downscaleOf } from '../../imaging/picture.ts';
import type { App } from '../app.ts';

/** System bars account for a small difference; a rotation or a fold for a large one. */
const SIZE_TOLERANCE = 0.15;

const fits = ({ sizePx, pixelsPerPoint }: Display, size: Size) =>
  (['width', 'height'] as const).every(
    (side) => Math.abs((size[side] * pixelsPerPoint) / sizePx[side] - 1) < SIZE_TOLERANCE,
  );

/** The one coordinate space of all tools: pixels of the delivered screenshot. */
export class Space {
  readonly size: Size;
  readonly #pixelsPerPoint: number;
  #isTurned = false;

  constructor(sizePx: Size, pixelsPerPoint: number) {
    const downscale = downscaleOf(sizePx);
    this.#pixelsPerPoint = pixelsPerPoint * downscale;
    this.size = { width: Math.round(sizePx.width * downscale), height: Math.round(sizePx.height * downscale) };
  }

  /** Without a device there is no screenshot, and a point counts as a pixel. */
  static async of(app: App, call: Call, sizeInPoints?: Size): Promise<Space> {
    if (app.pairing) await call.race(app.pairing);
    if (!app.device && sizeInPoints) return new Space(sizeInPoints, 1);
    const device = await app.needDevice(call);
    let display = await device.display(call);
    if (sizeInPoints && !fits(display, sizeInPoints)) display = await device.display(call, true);
    const space = new Space(display.sizePx, display.pixelsPerPoint);
    space.#isTurned = Boolean(
      sizeInPoints &&
      !fits(display, sizeInPoints) &&
      fits(display, { width: sizeInPoints.height, height: sizeInPoints.width }),
    );
    return space;
  }

  /** Refuses to act while the app and its device disagree on which way is up. */
  needUpright(): void {
    if (this.#isTurned)
      throw new ToolError(
        'unknown_orientation',
        'The app and its device report different orientations. No touch was sent.',
        {
          hint: 'Wait for the rotation to end, or rotate the device to match the app.',
        },
      );
  }

  get sizeInPoints(): Size {
    return { width: this.size.width / this.#pixelsPerPoint, height: this.size.height / this.#pixelsPerPoint };
  }

  lengthToPoints(pixels: number): number {
    return pixels / this.#pixelsPerPoint;
  }

  rectToPoints({ x, y, width, height }: Rect): Rect {
    const scale = this.#pixelsPerPoint;
    return { x: x / scale, y: y / scale, width: width / scale, height: height / scale };
  }

  toPixels({ x, y }: Point): Point {
    return { x: Math.round(x * this.#pixelsPerPoint), y: Math.round(y * this.#pixelsPerPoint) };
  }

  rectToPixels(rect: Rect): Rect {
    const { x: width, y: height } = this.toPixels({ x: rect.width, y: rect.height });
    return { ...this.toPixels(rect), width, height };
  }

  /** Refuses a point that is off the screen. */
  toPoints({ x, y }: Point): Point {
    const { width, height } = this.size;
    if (x < 0 || y < 0 || x >= width || y >= height)
      throw new ToolError('off_screen', `(${x},${y}) is outside the ${width}x${height} screen.`, {
        hint: 'Use coordinates from get_screen_state or a screenshot.',
      });
    return { x: x / this.#pixelsPerPoint, y: y / this.#pixelsPerPoint };
  }
}
