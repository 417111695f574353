// The true outline of a view. Its measured frame is only the upright box around it.
import { centreOf, contains, type Insets, type Point, type Rect, type Size } from '../../../shared/geometry.ts';
import { appGlobal } from '../context.ts';
import type { HostNode } from './host-tree.ts';

/** How a view is scaled, turned and skewed, in a canvas's order. Its frame already says where it is. */
export type Matrix = [a: number, b: number, c: number, d: number];

export interface Shape {
  frame: Rect;
  /** Set when the view or one around it is transformed, with the view's size before that. */
  matrix?: Matrix;
  size: Size;
}

interface Measurer {
  getBoundingClientRect?(node: unknown, transformed: boolean): number[] | undefined;
}

const UNCHANGED: Matrix = [1, 0, 0, 1];
const NEGLIGIBLE = 1e-4;

const multiply = ([a, b, c, d]: Matrix, [e, f, g, h]: Matrix): Matrix => [
  a * e + c * f,
  b * e + d * f,
  a * g + c * h,
  b * g + d * h,
];

/** Turns about the x and y axes are taken without perspective. */
function stepOf(name: string, value: unknown): Matrix | undefined {
  if (name === 'matrix' && Array.isArray(value))
    return (value.length === 9 ? [0, 1, 3, 4] : [0, 1, 4, 5]).map((at) => Number(value[at])) as Matrix;
  const amount = parseFloat(String(value));
  if (isNaN(amount)) return undefined;
  const angle = String(value).includes('deg') ? (amount * Math.PI) / 180 : amount;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  if (name.startsWith('scale')) return [name === 'scaleY' ? 1 : amount, 0, 0, name === 'scaleX' ? 1 : amount];
  if (name === 'rotate' || name === 'rotateZ') return [cos, sin, -sin, cos];
  if (name.startsWith('rotate')) return name === 'rotateX' ? [1, 0, 0, cos] : [cos, 0, 0, 1];
  if (name.startsWith('skew')) return name === 'skewX' ? [1, 0, Math.tan(angle), 1] : [1, Math.tan(angle), 0, 1];
  return undefined;
}

/** `outer`, followed by a `transform` style, which is a list of steps or a CSS string. */
export function withTransform(outer: Matrix | undefined, transform: unknown): Matrix | undefined {
  let matrix = outer;
  const add = (name: string, value: unknown) => {
    const step = stepOf(name, value);
    if (step) matrix = multiply(matrix ?? UNCHANGED, step);
  };
  if (typeof transform === 'string')
    for (const step of transform.split(')')) add(step.split('(')[0]?.trim() ?? '', step.split('(')[1]);
  else if (Array.isArray(transform))
    for (const step of transform as (Record<string, unknown> | null)[])
      if (step) Object.keys(step).forEach((name) => add(name, step[name]));
  return matrix;
}

export const isMirrored = ([a, b, c, d]: Matrix = UNCHANGED): boolean => a * d - b * c < 0;

/** Only Fabric tells the size of a turned view. Elsewhere its frame has to do. */
export function shapeOf({ frame, fiber }: HostNode, matrix?: Matrix): Shape {
  if (!matrix) return { frame, size: frame };
  const [a, b, c, d] = matrix.map(Math.abs) as Matrix;
  if (b + c < NEGLIGIBLE) return { frame, matrix, size: { width: frame.width / a, height: frame.height / d } };
  const { node } = fiber.stateNode as { node?: unknown };
  const measured = node && (appGlobal.nativeFabricUIManager as Measurer).getBoundingClientRect?.(node, false);
  const [, , width, height] = (measured || []) as number[];
  return width && height ? { frame, matrix, size: { width, height } } : { frame, size: frame };
}

/** A point of the screen in the view's own coordinates. */
function localPoint({ frame, matrix, size }: Shape, point: Point): Point {
  if (!matrix) return { x: point.x - frame.x, y: point.y - frame.y };
  const [a, b, c, d] = matrix;
  const centre = centreOf(frame);
  const [x, y, determinant] = [point.x - centre.x, point.y - centre.y, a * d - b * c];
  return { x: (d * x - c * y) / determinant + size.width / 2, y: (a * y - b * x) / determinant + size.height / 2 };
}

export function slopOf(hitSlop: unknown): Insets | undefined {
  if (!hitSlop) return undefined;
  const all = typeof hitSlop === 'number' ? hitSlop : 0;
  const { top = all, right = all, bottom = all, left = all } = hitSlop as Partial<Insets>;
  return { top, right, bottom, left };
}

/** The upright box around all that a shape and its slop can reach. */
export function boxWithSlop({ frame, matrix = UNCHANGED }: Shape, { top, right, bottom, left }: Insets): Rect {
  const by = Math.max(top, right, bottom, left, 0) * matrix.reduce((sum, part) => sum + Math.abs(part), 0);
  return { x: frame.x - by, y: frame.y - by, width: frame.width + 2 * by, height: frame.height + 2 * by };
}

/** Whether a touch at `point` is on the shape. Round corners take touches like square ones. */
export function holdsTouch(shape: Shape, point: Point, slop?: Insets): boolean {
  const { top = 0, right = 0, bottom = 0, left = 0 } = slop ?? {};
  const { width, height } = shape.size;
  const box = { x: -left, y: -top, width: width + left + right, height: height + top + bottom };
  return contains(box, localPoint(shape, point));
}

/** Whether the shape is drawn at `point`. */
export function holdsPaint(shape: Shape, point: Point, borderRadius: unknown): boolean {
  const { width, height } = shape.size;
  const { x, y } = localPoint(shape, point);
  if (!(x >= 0 && y >= 0 && x < width && y < height)) return false;
  const side = Math.min(width, height);
  const given = typeof borderRadius === 'string' ? (parseFloat(borderRadius) * side) / 100 : Number(borderRadius);
  const radius = Math.min(given || 0, side / 2);
  const [across, down] = [radius - Math.min(x, width - x), radius - Math.min(y, height - y)];
  return across <= 0 || down <= 0 || Math.hypot(across, down) <= radius;
}
