import { contains, type Point, type Rect } from '../../../shared/geometry.ts';
import { isFlattened } from './flattening.ts';
import { apply, multiply, translation, unapply, withTransform, type Matrix } from './matrix.ts';
import type { View } from './view.ts';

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

/** Maps the view's own coordinates to its parent's, or a window's to the screen's. */
export function placement(view: View, transformed = true): Matrix {
  if (!view.parent || view.widget.isWindow) return translation(view.origin?.x ?? 0, view.origin?.y ?? 0);
  const scroll = scrollOf(view.parent);
  const placed = translation(view.frame.x - scroll.x, view.frame.y - scroll.y);
  return transformed ? withTransform(placed, view.props, view.frame) : placed;
}

const toScreen = (view: View, transformed = true): Matrix =>
  view.parent && !view.widget.isWindow
    ? multiply(toScreen(view.parent, transformed), placement(view, transformed))
    : placement(view);

/** A point of the screen in the view's own coordinates. */
export const localPoint = (view: View, point: Point): Point => unapply(toScreen(view), point);

/** The upright box around the view. */
export function screenRect(view: View, transformed = true): Rect {
  const matrix = toScreen(view, transformed);
  const [a, b, c, d] = matrix;
  const { width, height } = view.frame;
  const origin = apply(matrix, { x: 0, y: 0 });
  return {
    x: origin.x + Math.min(0, a * width) + Math.min(0, c * height),
    y: origin.y + Math.min(0, b * width) + Math.min(0, d * height),
    width: Math.abs(a * width) + Math.abs(c * height),
    height: Math.abs(b * width) + Math.abs(d * height),
  };
}

function withSlop({ frame, props: { hitSlop = 0 } }: View): Rect {
  const {
    top = 0,
    right = 0,
    bottom = 0,
    left = 0,
  } = typeof hitSlop === 'number' ? { top: hitSlop, right: hitSlop, bottom: hitSlop, left: hitSlop } : hitSlop;
  return { x: -left, y: -top, width: frame.width + left + right, height: frame.height + top + bottom };
}

/** The view that a touch at a point of the screen goes to. */
export const hitTest = (view: View, point: Point): View | undefined => hitWithin(view, localPoint(view, point));

function hitWithin(view: View, point: Point): View | undefined {
  const pointerEvents = view.props.pointerEvents === 'none' ? 'none' : view.style.pointerEvents;
  if (pointerEvents === 'none') return undefined;
  if (pointerEvents !== 'box-only' && (!clips(view) || contains({ ...view.frame, x: 0, y: 0 }, point))) {
    for (const child of shownChildren(view).reverse()) {
      const hit = hitWithin(child, unapply(placement(child), point));
      if (hit) return hit;
    }
  }
  if (pointerEvents === 'box-none' || !contains(withSlop(view), point) || isFlattened(view)) return undefined;
  const line = view.text?.lines.find(({ y, height }) => point.y - view.inset.top < y + height);
  const x = point.x - view.inset.left - (line ? indentOf(view, line.width) : 0);
  return line?.words.find((word) => x < word.x + word.width)?.view ?? view;
}

const ALIGNMENT: Record<string, number> = { center: 0.5, right: 1 };

/** How far `textAlign` moves a line of this width. */
export const indentOf = ({ frame, inset, props }: View, lineWidth: number): number =>
  (frame.width - inset.left - inset.right - lineWidth) * (ALIGNMENT[props.textAlign ?? ''] ?? 0);
