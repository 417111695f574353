import type { Rect } from '../../../shared/geometry.ts';
import { indentOf, screenRect } from './geometry.ts';
import { runsOf } from './text.ts';
import { ancestry, type View } from './view.ts';

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

/**
 * The links of a text as React Native's ReactTextViewAccessibilityDelegate gives them: one for each string whose role
 * is link, unless it is the whole text. The frame is that of its first line, up to the text's edge if the link wraps.
 * One that runs from right to left comes out inverted, and Android drops it.
 */
export function linkFrames(view: View): { label: string; frame: Rect }[] {
  const { text, inset, frame } = view;
  const runs = text ? runsOf(view) : [];
  if (!text || runs.length < 2) return [];
  const origin = screenRect(view);
  const scale = origin.width / frame.width;
  const roleOf = (owner: View) =>
    ancestry(owner)
      .filter(({ name }) => name === 'RCTVirtualText')
      .map(({ props }) => props.role ?? props.accessibilityRole)
      .find(Boolean);
  const seen = new Map<View, number>();
  return runs.flatMap(({ text: label, view: owner }) => {
    const skipped = seen.get(owner) ?? 0;
    seen.set(owner, skipped + label.length);
    if (roleOf(owner) !== 'link' || RIGHT_TO_LEFT.test(label)) return [];
    let at = 0;
    const pieces = text.lines.flatMap((line) =>
      line.words.flatMap((word) => {
        if (word.view !== owner) return [];
        at += word.text.length;
        return at > skipped && at <= skipped + label.length ? { line, word } : [];
      }),
    );
    const [first, last] = [pieces[0], pieces.at(-1)];
    if (!first || !last) return [];
    const start = inset.left + indentOf(view, first.line.width) + first.word.x;
    const width =
      last.line === first.line ? last.word.x + last.word.width - first.word.x : frame.width - inset.right - start;
    const [x, y] = [origin.x + start * scale, origin.y + (inset.top + first.line.y) * scale];
    return { label, frame: { x, y, width: width * scale, height: first.line.height * scale } };
  });
}
