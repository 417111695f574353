import type { Point } from '../../../shared/geometry.ts';
import { indentOf } from '../ui/geometry.ts';
import type { TextStyle, Word } from '../ui/text.ts';
import type { Ui } from '../ui/ui.ts';
import type { Pen, View } from '../ui/view.ts';
import { css } from './shapes.ts';

/** How far below the middle of a line Roboto's baseline lies, in ems. */
const BASELINE_DROP = 0.35;
const RIGHT_TO_LEFT = /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}]/u;

/** Where a view's first line begins. */
export function textOrigin({ name, style, frame, inset, text }: View): Point {
  const spare = frame.height - inset.top - inset.bottom - (text?.height ?? 0);
  const align = style.textAlignVertical ?? (name === 'AndroidTextInput' ? 'center' : 'top');
  return { x: inset.left, y: inset.top + (align === 'center' ? spare / 2 : align === 'bottom' ? spare : 0) };
}

/** Neighbours of one style are drawn as one piece, so that the shaper can order and join them. */
function pieces(words: Word[]): Word[] {
  const joined: Word[] = [];
  for (const word of words) {
    const last = joined.at(-1);
    if (last?.style === word.style && !last.box && !word.box)
      Object.assign(last, { text: last.text + word.text, width: last.width + word.width });
    else joined.push({ ...word });
  }
  return joined;
}

/** An icon font's glyph fills its em, which a font of letters does not. */
function baselineDrop(pen: Pen, ui: Ui, { text, style }: Word): number {
  if (!ui.fonts.has(style.fontFamily ?? '')) return style.fontSize * BASELINE_DROP;
  const { fontBoundingBoxAscent, fontBoundingBoxDescent } = pen.measureText(text);
  return (fontBoundingBoxAscent - fontBoundingBoxDescent) / 2;
}

export function drawText(pen: Pen, view: View, ui: Ui): void {
  const origin = textOrigin(view);
  const { textShadowColor, textShadowRadius, textShadowOffset } = view.props;
  pen.save();
  if (textShadowColor !== undefined) {
    const { width = 0, height = 0 } = (textShadowOffset ?? {}) as { width?: number; height?: number };
    const { scale } = ui.handset;
    Object.assign(pen, {
      shadowColor: css(textShadowColor),
      shadowBlur: Number(textShadowRadius ?? 0) * scale,
      shadowOffsetX: width * scale,
      shadowOffsetY: height * scale,
    });
  }
  for (const line of view.text?.lines ?? []) {
    for (const piece of pieces(line.words)) {
      const { text, style, width } = piece;
      ui.fonts.apply(pen, style);
      const x = origin.x + indentOf(view, line.width) + piece.x;
      const baseline = origin.y + line.y + line.height / 2 + baselineDrop(pen, ui, piece);
      pen.fillStyle = css(style.color, '#222');
      pen.direction = RIGHT_TO_LEFT.test(text) ? 'rtl' : 'ltr';
      pen.textAlign = 'left';
      // LogBox's code frames hold zero-width characters that some fonts draw as boxes.
      pen.fillText(text.replaceAll(/[\u200b\ufeff\0]/g, ''), x, baseline);
      if (style.textDecorationLine?.includes('underline'))
        pen.fillRect(x, baseline + style.fontSize / 9, width, style.fontSize / 16);
      if (style.textDecorationLine?.includes('line-through'))
        pen.fillRect(x, baseline - style.fontSize / 3.5, width, style.fontSize / 16);
    }
  }
  pen.restore();
}

/** One line of text that is no view's, centred on a point. */
export function drawLabel(pen: Pen, ui: Ui, text: string, { x, y }: Point, style: TextStyle, maxWidth?: number): void {
  pen.save();
  ui.fonts.apply(pen, style);
  pen.fillStyle = css(style.color);
  pen.textAlign = 'center';
  pen.fillText(text, x, y + style.fontSize * BASELINE_DROP, maxWidth);
  pen.restore();
}
