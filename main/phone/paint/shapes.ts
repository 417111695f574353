import type { Rect } from '../../../shared/geometry.ts';
import { isPlatformColour, resolveColour } from '../ui/colours.ts';
import type { Pen } from '../ui/view.ts';

/** Colours arrive as ARGB integers. One that lies deep in a prop can still be a `PlatformColor`, and gets its light value. */
export function css(colour: unknown, fallback = '#000'): string {
  const argb = isPlatformColour(colour) ? resolveColour(colour, false) : colour;
  return typeof argb === 'number'
    ? `rgba(${(argb >> 16) & 255},${(argb >> 8) & 255},${argb & 255},${(argb >>> 24) / 255})`
    : fallback;
}

export function fillRound(pen: Pen, colour: string, { x, y, width, height }: Rect, radius = 0): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}
