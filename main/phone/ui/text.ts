import type { Size } from '../../../shared/geometry.ts';
import { widthOf } from './fonts.ts';
import type { View } from './view.ts';

export interface TextStyle {
  fontSize: number;
  fontWeight?: string;
  color?: number;
  lineHeight?: number;
  textTransform?: string;
}

export interface TextRun {
  text: string;
  style: TextStyle;
  /** The (possibly nested) Text that owns the run, and so gets its touches. */
  view: View;
}

export interface TextLine extends Size {
  y: number;
  words: (TextRun & { x: number; width: number })[];
}

export interface TextBlock extends Size {
  lines: TextLine[];
}

/** Roboto with Android's default font padding. */
const LINE_HEIGHT = 1.33;
const WORD_OR_SPACE = /[^\S\u00a0]|[\S\u00a0]+/g;

/** Flattens a Text view into runs, each with its inherited style. */
export function runsOf(view: View, inherited: TextStyle = { fontSize: 14 }): TextRun[] {
  const {
    fontSize = inherited.fontSize,
    fontWeight = inherited.fontWeight,
    color = inherited.color,
    lineHeight = inherited.lineHeight,
    textTransform = inherited.textTransform,
  } = view.props;
  const style = { fontSize, fontWeight, color, lineHeight, textTransform };
  return view.children.flatMap((child) => {
    if (child.name !== 'RCTRawText') return runsOf(child, style);
    const text = child.props.text ?? '';
    return { text: textTransform === 'uppercase' ? text.toUpperCase() : text, style, view };
  });
}

export const textOf = (view: View): string =>
  runsOf(view)
    .map((run) => run.text)
    .join('');

export function breakLines(runs: TextRun[], maxWidth: number, maxLines?: number): TextBlock {
  let line: TextLine = { y: 0, width: 0, height: 0, words: [] };
  const lines = [line];
  for (const run of runs) {
    const height = run.style.lineHeight ?? run.style.fontSize * LINE_HEIGHT;
    line.height = Math.max(line.height, height);
    for (const text of run.text.match(WORD_OR_SPACE) ?? []) {
      const width = text === '\n' ? 0 : widthOf(text, run.style);
      const overflows = text.trim() !== '' && line.width > 0 && line.width + width > maxWidth + 0.5;
      if (text === '\n' || overflows) {
        line = { y: line.y + line.height, width: 0, height, words: [] };
        lines.push(line);
      }
      if (text !== '\n') line.words.push({ ...run, text, x: line.width, width });
      line.width += width;
    }
  }
  const shown = lines.slice(0, maxLines || undefined);
  const last = shown.at(-1) ?? line;
  return {
    lines: shown,
    width: Math.min(maxWidth, Math.max(...shown.map(({ width }) => width))),
    height: last.y + last.height,
  };
}
