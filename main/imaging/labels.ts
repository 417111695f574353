import { createRequire } from 'node:module';
import type { Rect } from '../../shared/geometry.ts';
import { toPicture, type Picture } from './picture.ts';

const FONT = 'Appglass Labels';
const COLOUR = '#d6006f';

/** Outlines each frame and writes its label in the corner. The font is bundled, since a server may have none. */
export async function drawLabels(picture: Picture, labels: { text: string; frame: Rect }[]): Promise<Picture> {
  const { createCanvas, GlobalFonts, loadImage } = await import('@napi-rs/canvas');
  if (!GlobalFonts.has(FONT))
    GlobalFonts.registerFromPath(
      createRequire(import.meta.url).resolve('@fontsource/roboto/files/roboto-latin-700-normal.woff2'),
      FONT,
    );
  const { width, height } = picture;
  const pen = createCanvas(width, height).getContext('2d');
  const size = Math.max(12, Math.round(Math.max(width, height) / 80));
  pen.drawImage(await loadImage(picture.jpeg), 0, 0);
  Object.assign(pen, { font: `${size}px "${FONT}"`, textBaseline: 'top', strokeStyle: COLOUR, lineWidth: size / 10 });
  for (const { frame } of labels) pen.strokeRect(frame.x, frame.y, frame.width, frame.height);
  for (const { text, frame } of labels) {
    const tagWidth = pen.measureText(text).width + size / 2;
    const x = Math.max(0, Math.min(width, frame.x + frame.width) - tagWidth);
    const y = Math.max(0, frame.y);
    pen.fillStyle = COLOUR;
    pen.fillRect(x, y, tagWidth, size * 1.15);
    pen.fillStyle = '#fff';
    pen.fillText(text, x + size / 4, y + size / 8);
  }
  return toPicture({ data: pen.canvas.data(), raw: { width, height }, covers: 0 });
}
