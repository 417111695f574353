import { createRequire } from 'node:module';
import { createCanvas, GlobalFonts } from '@napi-rs/canvas';
import type { TextStyle } from './text.ts';

const WEIGHTS = [400, 500, 700];
const ruler = createCanvas(1, 1).getContext('2d');

export function registerSystemFonts(): void {
  const { resolve } = createRequire(import.meta.url);
  for (const weight of WEIGHTS)
    GlobalFonts.registerFromPath(
      resolve(`@fontsource/roboto/files/roboto-latin-${weight}-normal.woff2`),
      `Roboto${weight}`,
    );
}

export function cssFont({ fontSize, fontWeight }: TextStyle): string {
  const wanted = fontWeight === 'bold' ? 700 : Number(fontWeight) || 400;
  const weight = wanted >= 600 ? 700 : wanted >= 500 ? 500 : 400;
  return `${fontSize}px Roboto${weight}, "Noto Color Emoji", "Apple Color Emoji", "Noto Sans CJK JP", sans-serif`;
}

export function widthOf(text: string, style: TextStyle): number {
  ruler.font = cssFont(style);
  return ruler.measureText(text).width;
}
