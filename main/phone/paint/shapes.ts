import type { Rect } from '../../../shared/geometry.ts';
import type { Pen } from '../ui/view.ts';

/** Colours arrive as ARGB integers. Anything else, such as a PlatformColor, takes the fallback. */
export const css = (argb: unknown, fallback = '#000'): string =>
  typeof argb === 'number'
    ? `rgba(${(argb >> 16) & 255},${(argb >> 8) & 255},${argb & 255},${(argb >>> 24) / 255})`
    : fallback;

export function fillRound(pen: Pen, colour: string, { x, y, width, height }: Rect, radius = 0): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}
