import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { createCanvas, GlobalFonts, type SKRSContext2D } from '@napi-rs/canvas';
import type { TextStyle } from './text.ts';

const WEIGHTS = [300, 400, 500, 700, 900];
/** Roboto comes as one file for each group of scripts. Other scripts and emoji are drawn with the host's fonts. */
const SUBSETS = ['latin', 'latin-ext', 'cyrillic', 'greek', 'vietnamese'];
const FALLBACKS = [
  ...SUBSETS.map((subset) => `"Roboto ${subset}"`),
  '"Noto Color Emoji"',
  '"Apple Color Emoji"',
  '"Segoe UI Emoji"',
  'sans-serif',
].join(', ');
const WEIGHT_NAMES: Record<string, number> = {
  bold: 700,
  'sans-serif-medium': 500,
  'sans-serif-light': 300,
  'sans-serif-black': 900,
};
const GENERIC_FAMILIES: Record<string, string> = {
  monospace: '"DejaVu Sans Mono", Menlo, Consolas, monospace',
  serif: 'serif',
};
const KEPT_WIDTHS = 20_000;

/** Fonts belong to the process, so this is done once for every thread. */
export function registerSystemFonts(): void {
  const { resolve } = createRequire(import.meta.url);
  for (const subset of SUBSETS)
    for (const weight of subset === 'latin' ? WEIGHTS : [400, 700])
      GlobalFonts.registerFromPath(
        resolve(`@fontsource/roboto/files/roboto-${subset}-${weight}-normal.woff2`),
        `Roboto ${subset}`,
        { weight: String(weight) },
      );
}

/** The fonts of one run, and the measuring of text in them. */
export class Fonts {
  /** The app's families, each with the name that the process knows it by. */
  readonly families = new Map<string, string>();
  readonly #ruler = createCanvas(1, 1).getContext('2d');
  readonly #widths = new Map<string, number>();

  /** Named by content, a font is registered once however often the app reloads. */
  add(family: string, bytes: Buffer): void {
    const name = `app-${createHash('sha1').update(bytes).digest('hex')}`;
    if (!GlobalFonts.has(name) && !GlobalFonts.register(bytes, name))
      throw new Error(`The file for "${family}" is not a font.`);
    this.families.set(family, name);
  }

  apply(pen: SKRSContext2D, style: TextStyle): void {
    pen.font = this.#css(style);
    pen.letterSpacing = `${style.letterSpacing ?? 0}px`;
  }

  widthOf(text: string, style: TextStyle): number {
    const key = `${this.#css(style)}|${style.letterSpacing}|${text}`;
    let width = this.#widths.get(key);
    if (width === undefined) {
      if (this.#widths.size > KEPT_WIDTHS) this.#widths.clear();
      this.apply(this.#ruler, style);
      this.#widths.set(key, (width = this.#ruler.measureText(text).width));
    }
    return width;
  }

  #css({ fontSize, fontWeight = '', fontStyle, fontFamily = '' }: TextStyle): string {
    const weight = WEIGHT_NAMES[fontFamily] ?? WEIGHT_NAMES[fontWeight] ?? (Number(fontWeight) || 400);
    const own = this.families.has(fontFamily) ? `"${this.families.get(fontFamily)}"` : GENERIC_FAMILIES[fontFamily];
    return `${fontStyle === 'italic' ? 'italic ' : ''}${weight} ${fontSize}px ${own ? `${own}, ` : ''}${FALLBACKS}`;
  }
}
