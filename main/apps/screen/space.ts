import type { Point, Rect, Size } from '../../../shared/geometry.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { downscaleOf } from '../../imaging/picture.ts';
import type { App } from '../app.ts';

/** The one coordinate space of all tools: pixels of the delivered screenshot. */
export class Space {
  readonly size: Size;
  readonly #pixelsPerPoint: number;

  constructor(sizePx: Size, pixelsPerPoint: number) {
    const downscale = downscaleOf(sizePx);
    this.#pixelsPerPoint = pixelsPerPoint * downscale;
    this.size = { width: Math.round(sizePx.width * downscale), height: Math.round(sizePx.height * downscale) };
  }

  /** Without a device there is no screenshot, and a point counts as a pixel. */
  static async of(app: App, call: Call, sizeInPoints?: Size): Promise<Space> {
    if (app.pairing) await call.race(app.pairing);
    if (!app.device && sizeInPoints) return new Space(sizeInPoints, 1);
    const { sizePx, pixelsPerPoint } = await (await app.needDevice(call)).display(call);
    return new Space(sizePx, pixelsPerPoint);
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
