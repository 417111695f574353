import { keepsChildren, staysMounted, zIndexOf } from '../../../shared/flattening.ts';
import { contains, type Point, type Rect } from '../../../shared/geometry.ts';
import { apply, multiply, translation, unapply, withTransform, type Matrix } from './matrix.ts';
import type { View } from './view.ts';

export const scrollOf = (view: View): Point => ({
  x: 0,
  y: 0,
  ...(view.widget.scrollAxis && { [view.widget.scrollAxis]: view.state.offset ?? 0 }),
});
export const clips = ({ style, widget }: View): boolean =>
  style.overflow === 'hidden' || style.overflow === 'scroll' || Boolean(widget.scrollAxis);

/** The children that are drawn in this view's window. */
export const shownChildren = (view: View): View[] =>
  (view.widget.shown?.(view) ?? view.children).filter(
    (child) => child.laidOut && child.style.display !== 'none' && !child.widget.isWindow,
  );

/** A native view, in the native view that holds it. */
export interface Mounted {
  view: View;
  /** Maps its coordinates to its holder's. */
  matrix: Matrix;
  /** Its children have gone to its holder. */
  isBare: boolean;
}

/** The native views that Fabric mounts in this one, bottom first. */
export function mountedChildren(holder: View): Mounted[] {
  const gather = (parent: View, outer: Matrix): Mounted[] =>
    shownChildren(parent).flatMap((view) => {
      const { name, style, family } = view;
      const matrix = multiply(outer, placement(view));
      const mayFlatten = name === 'RCTView' && family.handle && parent.props.collapsableChildren !== false;
      if (!mayFlatten || keepsChildren(style)) return { view, matrix, isBare: false };
      const isMounted = staysMounted(style, (style.backgroundColor ?? 0) >>> 24 > 0);
      return [...(isMounted ? [{ view, matrix, isBare: true }] : []), ...gather(view, matrix)];
    });
  return gather(holder, translation(0, 0)).sort((a, b) => zIndexOf(a.view.style) - zIndexOf(b.view.style));
}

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

/** Android gives no touch to a disabled view, though its children still get theirs. */
function pointerEventsOf({ props, style }: View): unknown {
  const mode = props.pointerEvents === 'none' ? 'none' : style.pointerEvents;
  if (mode === 'none' || !(props.editable === false || props.accessibilityState?.disabled)) return mode;
  return mode === 'box-only' ? 'none' : 'box-none';
}

function hitWithin(view: View, point: Point, isBare = false): View | undefined {
  const pointerEvents = pointerEventsOf(view);
  if (pointerEvents === 'none') return undefined;
  const isInside = contains(withSlop(view), point);
  if (!isBare && pointerEvents !== 'box-only' && (isInside || !clips(view))) {
    for (const child of mountedChildren(view).reverse()) {
      const hit = hitWithin(child.view, unapply(child.matrix, point), child.isBare);
      if (hit) return hit;
    }
  }
  if (pointerEvents === 'box-none' || !isInside) return undefined;
  const line = view.text?.lines.find(({ y, height }) => point.y - view.inset.top < y + height);
  const x = point.x - view.inset.left - (line ? indentOf(view, line.width) : 0);
  return line?.words.find((word) => x >= 0 && x < word.x + word.width)?.view ?? view;
}

const ALIGNMENT: Record<string, number> = { center: 0.5, right: 1 };

/** How far `textAlign` moves a line of this width. `left` and `right` are a text's start and end, but an input's sides. */
export function indentOf({ name, frame, inset, props: { textAlign = '' }, isRtl }: View, lineWidth: number): number {
  const share = ALIGNMENT[textAlign] ?? 0;
  const isMirrored = isRtl && !(name === 'AndroidTextInput' && /^(left|right)$/.test(textAlign));
  return (frame.width - inset.left - inset.right - lineWidth) * (isMirrored ? 1 - share : share);
}
