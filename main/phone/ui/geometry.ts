import { contains, type Point, type Rect } from '../../../shared/geometry.ts';
import { ancestry, type View } from './view.ts';

export const scrollOf = (view: View): Point => ({
  x: 0,
  y: 0,
  ...(view.widget.scrollAxis && { [view.widget.scrollAxis]: view.state.offset ?? 0 }),
});
export const clips = (view: View): boolean => view.props.overflow === 'hidden' || Boolean(view.widget.scrollAxis);

/** The children that are drawn in this view's window, bottom first. */
export const shownChildren = (view: View): View[] =>
  (view.widget.shown?.(view) ?? view.children)
    .filter((child) => child.laidOut && child.style.display !== 'none' && !child.widget.isWindow)
    .sort((a, b) => (a.props.zIndex ?? 0) - (b.props.zIndex ?? 0));

/** Maps the view's own coordinates to its parent's: parent = (x, y) + own * (sx, sy). */
export function placement(view: View, transformed = true): Point & { sx: number; sy: number } {
  if (!view.parent || view.widget.isWindow) return { x: 0, y: 0, sx: 1, sy: 1 };
  const { frame, props } = view;
  const scroll = scrollOf(view.parent);
  const at = { x: frame.x - scroll.x, y: frame.y - scroll.y, sx: 1, sy: 1 };
  for (const step of transformed && Array.isArray(props.transform) ? props.transform : []) {
    at.x += at.sx * (Number(step.translateX) || 0);
    at.y += at.sy * (Number(step.translateY) || 0);
    at.sx *= Number(step.scaleX ?? step.scale ?? 1);
    at.sy *= Number(step.scaleY ?? step.scale ?? 1);
  }
  return { ...at, x: at.x + (frame.width * (1 - at.sx)) / 2, y: at.y + (frame.height * (1 - at.sy)) / 2 };
}

export function screenRect(view: View, transformed = true): Rect {
  let box = { ...view.frame, x: 0, y: 0 };
  for (const level of ancestry(view)) {
    const { x, y, sx, sy } = placement(level, transformed);
    box = { x: x + box.x * sx, y: y + box.y * sy, width: box.width * sx, height: box.height * sy };
    if (level.widget.isWindow) break;
  }
  return {
    x: Math.min(box.x, box.x + box.width),
    y: Math.min(box.y, box.y + box.height),
    width: Math.abs(box.width),
    height: Math.abs(box.height),
  };
}

function withSlop(box: Rect, { props: { hitSlop = 0 } }: View): Rect {
  const {
    top = 0,
    right = 0,
    bottom = 0,
    left = 0,
  } = typeof hitSlop === 'number' ? { top: hitSlop, right: hitSlop, bottom: hitSlop, left: hitSlop } : hitSlop;
  return { x: box.x - left, y: box.y - top, width: box.width + left + right, height: box.height + top + bottom };
}

export function hitTest(view: View, point: Point): View | undefined {
  const { pointerEvents } = view.style;
  if (pointerEvents === 'none') return undefined;
  const box = screenRect(view);
  if (pointerEvents !== 'box-only' && (contains(box, point) || !clips(view))) {
    for (const child of shownChildren(view).reverse()) {
      const hit = hitTest(child, point);
      if (hit) return hit;
    }
  }
  if (pointerEvents === 'box-none' || !contains(withSlop(box, view), point)) return undefined;
  const x = point.x - box.x - view.inset.left;
  const y = point.y - box.y - view.inset.top;
  return (
    view.text?.lines.find((line) => y < line.y + line.height)?.words.find((word) => x < word.x + word.width)?.view ??
    view
  );
}
