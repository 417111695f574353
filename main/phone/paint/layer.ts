import { createCanvas } from '@napi-rs/canvas';
import type { Rect } from '../../../shared/geometry.ts';
import type { Pen } from '../ui/view.ts';

/** Draws `box` on a canvas of its own, where compositing meets nothing else, and then lays that on the picture. */
export function inLayer(pen: Pen, box: Rect, draw: (layer: Pen) => void): void {
  const { a, b } = pen.getTransform();
  const scale = Math.min(Math.hypot(a, b), pen.canvas.width / box.width, pen.canvas.height / box.height);
  if (!(scale * box.width >= 1 && scale * box.height >= 1)) return;
  const canvas = createCanvas(Math.ceil(box.width * scale), Math.ceil(box.height * scale));
  const layer = canvas.getContext('2d');
  layer.scale(scale, scale);
  layer.translate(-box.x, -box.y);
  draw(layer);
  pen.drawImage(canvas, box.x, box.y, canvas.width / scale, canvas.height / scale);
}
