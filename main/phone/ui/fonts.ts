import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createCanvas, GlobalFonts, type SKRSContext2D } from '@napi-rs/canvas';
import type { TextStyle } from './text.ts';

export const ROBOTO_WEIGHTS = [300, 400, 500, 700, 900];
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

/** One file of a family that a native build embeds. */
interface Face {
  file: string;
  weight: number;
  isItalic: boolean;
  /** What the process knows it by, once it has been used. */
  name?: string;
}

export const robotoFile = (subset: string, weight: number): string =>
  createRequire(import.meta.url).resolve(`@fontsource/roboto/files/roboto-${subset}-${weight}-normal.woff2`);

/** Named by content, a font is registered once however often the app reloads. Undefined if it is not a font. */
function register(bytes: Buffer): string | undefined {
  const name = `app-${createHash('sha1').update(bytes).digest('hex')}`;
  return GlobalFonts.has(name) || GlobalFonts.register(bytes, name) ? name : undefined;
}

/** Fonts belong to the process, so this is done once for every thread. */
export function registerSystemFonts(): void {
  for (const subset of SUBSETS)
    for (const weight of subset === 'latin' ? ROBOTO_WEIGHTS : [400, 700])
      GlobalFonts.registerFromPath(robotoFile(subset, weight), `Roboto ${subset}`, { weight: String(weight) });
}

/** The fonts of one run, and the measuring of text in them. */
export class Fonts {
  /** The app's families, each with the name that the process knows it by. */
  readonly families = new Map<string, string>();
  readonly #embedded = new Map<string, Face[]>();
  readonly #ruler = createCanvas(1, 1).getContext('2d');
  readonly #widths = new Map<string, number>();

  add(family: string, bytes: Buffer): void {
    const name = register(bytes);
    if (!name) throw new Error(`The file for "${family}" is not a font.`);
    this.families.set(family, name);
  }

  /** The file is read when some text first needs it. */
  embed(family: string, face: Face): void {
    if (existsSync(face.file)) this.#embedded.set(family, [face, ...(this.#embedded.get(family) ?? [])]);
  }

  has(family: string): boolean {
    return this.families.has(family) || this.#embedded.has(family);
  }

  /** The families that the app has loaded or embedded. */
  names(): string[] {
    return [...new Set([...this.families.keys(), ...this.#embedded.keys()])];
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
    const name = this.families.get(fontFamily) ?? this.#nearestFace(fontFamily, weight, fontStyle === 'italic');
    const own = name ? `"${name}"` : GENERIC_FAMILIES[fontFamily];
    return `${fontStyle === 'italic' ? 'italic ' : ''}${weight} ${fontSize}px ${own ? `${own}, ` : ''}${FALLBACKS}`;
  }

  #nearestFace(family: string, weight: number, isItalic: boolean): string | undefined {
    const distance = (face: Face) => Math.abs(face.weight - weight) + (face.isItalic === isItalic ? 0 : 1000);
    const [face] = this.#embedded.get(family)?.toSorted((a, b) => distance(a) - distance(b)) ?? [];
    return face && (face.name ??= register(readFileSync(face.file)) ?? '');
  }
}
