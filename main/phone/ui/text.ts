import { LineBreaker } from 'linebreak';
import type { Size } from '../../../shared/geometry.ts';
import type { Fonts } from './fonts.ts';
import type { Props, View } from './view.ts';

export interface TextStyle {
  fontSize: number;
  fontWeight?: string;
  fontStyle?: string;
  fontFamily?: string;
  color?: number;
  lineHeight?: number;
  letterSpacing?: number;
  textTransform?: string;
  textDecorationLine?: string;
  allowFontScaling?: boolean;
  maxFontSizeMultiplier?: number;
}

export interface TextRun {
  text: string;
  style: TextStyle;
  /** The (possibly nested) Text that owns the run, and so gets its touches. */
  view: View;
  /** Set when the run is a view inside the text. */
  box?: Size;
}

export type Word = TextRun & { x: number; width: number };

export interface TextLine extends Size {
  y: number;
  words: Word[];
}

export interface TextBlock extends Size {
  lines: TextLine[];
}

const INHERITED = [
  'fontSize',
  'fontWeight',
  'fontStyle',
  'fontFamily',
  'color',
  'lineHeight',
  'letterSpacing',
  'textTransform',
  'textDecorationLine',
  'allowFontScaling',
  'maxFontSizeMultiplier',
] as const;
/** Roboto with Android's default font padding. */
const LINE_HEIGHT = 1.33;
/** White space, but for the no-break space. */
const SPACE = /[^\S\u00a0]/;
const TRANSFORMS: Record<string, (text: string) => string> = {
  uppercase: (text) => text.toUpperCase(),
  lowercase: (text) => text.toLowerCase(),
  capitalize: (text) => text.replace(/(?<!\S)\S/gu, (letter) => letter.toUpperCase()),
};

export function textStyleOf(props: Props, inherited: TextStyle = { fontSize: 14 }): TextStyle {
  const style: Partial<Record<keyof TextStyle, unknown>> = { ...inherited };
  for (const key of INHERITED) if (props[key] !== undefined) style[key] = props[key];
  return style as TextStyle;
}

/** Flattens a Text view into runs, each with its inherited style. */
export function runsOf(view: View, inherited?: TextStyle): TextRun[] {
  const style = textStyleOf(view.props, inherited);
  return view.children.flatMap((child) => {
    if (child.name === 'RCTVirtualText' || child.name === 'RCTText') return runsOf(child, style);
    if (child.name !== 'RCTRawText') return { text: '', style, view: child, box: child.frame };
    const text = child.props.text ?? '';
    return { text: TRANSFORMS[style.textTransform ?? '']?.(text) ?? text, style, view };
  });
}

export const textOf = (view: View): string =>
  runsOf(view)
    .map((run) => run.text)
    .join('');

/** Applies the user's font size setting, as far as the text allows it. */
export function scaled(run: TextRun, fontScale: number): TextRun {
  const { allowFontScaling = true, maxFontSizeMultiplier, fontSize, lineHeight } = run.style;
  const factor = allowFontScaling ? Math.min(fontScale, maxFontSizeMultiplier || Infinity) : 1;
  return factor === 1
    ? run
    : { ...run, style: { ...run.style, fontSize: fontSize * factor, lineHeight: lineHeight && lineHeight * factor } };
}

const graphemes = (text: string) => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);

/** A text cut where Unicode lets a line break. Each space at such a place is a piece of its own, which may hang over the edge. */
function* piecesOf(text: string): Generator<string> {
  const breaker = new LineBreaker(text);
  for (let start = 0, next = breaker.nextBreak(); next; start = next.position, next = breaker.nextBreak()) {
    let end = next.position;
    while (end > start && SPACE.test(text.charAt(end - 1))) end--;
    if (end > start) yield text.slice(start, end);
    yield* text.slice(end, next.position);
  }
}

/** Makes room for an ellipsis at the end of a line, after filling the line from the text that follows it. */
function ellipsize(line: TextLine, next: TextLine, maxWidth: number, fonts: Fonts): void {
  const [following] = next.words;
  if (following) line.words.push({ ...following, x: line.width });
  for (let word = line.words.pop(); word; word = line.words.pop()) {
    for (const letters = graphemes(word.text); letters.length; letters.pop()) {
      const text = `${letters.join('')}…`;
      const width = fonts.widthOf(text, word.style);
      if (word.x + width > maxWidth) continue;
      line.words.push({ ...word, text, width });
      line.width = word.x + width;
      return;
    }
  }
}

export function breakLines(runs: TextRun[], maxWidth: number, fonts: Fonts, maxLines = 0): TextBlock {
  let line: TextLine = { y: 0, width: 0, height: 0, words: [] };
  const lines = [line];
  for (const run of runs) {
    const height = Math.max(run.box?.height ?? 0, run.style.lineHeight ?? run.style.fontSize * LINE_HEIGHT);
    const place = (text: string) => {
      const width = run.box?.width ?? (text === '\n' ? 0 : fonts.widthOf(text, run.style));
      const letters = width > maxWidth + 0.5 && text.length > 1 ? graphemes(text) : [];
      if (letters.length > 1) return letters.forEach(place);
      if (text === '\n' || (text !== ' ' && line.width > 0 && line.width + width > maxWidth + 0.5)) {
        line = { y: line.y + line.height, width: 0, height, words: [] };
        lines.push(line);
      }
      if (text !== '\n') line.words.push({ ...run, text, x: line.width, width });
      line.width += width;
      line.height = Math.max(line.height, height);
    };
    line.height ||= height;
    for (const text of run.box ? [''] : piecesOf(run.text)) if (!maxLines || lines.length <= maxLines) place(text);
  }
  const shown = lines.slice(0, maxLines || undefined);
  const [last = line, hidden] = lines.slice(shown.length - 1);
  if (hidden) ellipsize(last, hidden, maxWidth, fonts);
  const widest = shown.reduce((most, { width }) => Math.max(most, width), 0);
  return {
    lines: shown,
    width: hidden ? Math.min(maxWidth, Math.ceil(widest + 1)) : Math.min(maxWidth, widest),
    height: last.y + last.height,
  };
}
