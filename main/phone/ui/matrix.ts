import type { Point, Size } from '../../../shared/geometry.ts';
import type { Props } from './view.ts';

/** An affine transform, in a canvas's order. */
export type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number];

export const translation = (x: number, y: number): Matrix => [1, 0, 0, 1, x, y];
const scaling = (x: number, y: number): Matrix => [x, 0, 0, y, 0, 0];

export const multiply = ([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix => [
  a * g + c * h,
  b * g + d * h,
  a * i + c * j,
  b * i + d * j,
  a * k + c * l + e,
  b * k + d * l + f,
];
export const apply = ([a, b, c, d, e, f]: Matrix, { x, y }: Point): Point => ({
  x: a * x + c * y + e,
  y: b * x + d * y + f,
});

/** The point that the matrix takes to the given one. It is not finite for a view that is scaled to nothing. */
export function unapply([a, b, c, d, e, f]: Matrix, { x, y }: Point): Point {
  const determinant = a * d - b * c;
  return { x: (d * (x - e) - c * (y - f)) / determinant, y: (a * (y - f) - b * (x - e)) / determinant };
}

/** A number, or a percentage of `whole`. */
export const lengthOf = (value: unknown, whole: number): number =>
  typeof value === 'string' && value.endsWith('%') ? (parseFloat(value) / 100) * whole : Number(value) || 0;

const radiansOf = (value: unknown): number =>
  typeof value === 'string' && value.endsWith('deg')
    ? (parseFloat(value) * Math.PI) / 180
    : parseFloat(String(value)) || 0;

/** Turns about the x and y axes are flattened, with no perspective. */
function stepOf(name: string, value: unknown, { width, height }: Size): Matrix {
  const [amount, angle] = [Number(value), radiansOf(value)];
  const list = Array.isArray(value) ? (value as number[]) : [];
  switch (name) {
    case 'translateX':
      return translation(lengthOf(value, width), 0);
    case 'translateY':
      return translation(0, lengthOf(value, height));
    case 'translate':
      return translation(lengthOf(list[0], width), lengthOf(list[1], height));
    case 'scale':
      return scaling(amount, amount);
    case 'scaleX':
      return scaling(amount, 1);
    case 'scaleY':
      return scaling(1, amount);
    case 'rotate':
    case 'rotateZ':
      return [Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), 0, 0];
    case 'rotateX':
      return scaling(1, Math.cos(angle));
    case 'rotateY':
      return scaling(Math.cos(angle), 1);
    case 'skewX':
      return [1, 0, Math.tan(angle), 1, 0, 0];
    case 'skewY':
      return [1, Math.tan(angle), 0, 1, 0, 0];
    case 'matrix':
      return (list.length === 9 ? [0, 1, 3, 4, 6, 7] : [0, 1, 4, 5, 12, 13]).map((at) => list[at] ?? 0) as Matrix;
    default:
      return translation(0, 0);
  }
}

/** `placed`, followed by a view's `transform` about its origin. */
export function withTransform(placed: Matrix, { transform, transformOrigin }: Props, size: Size): Matrix {
  if (!Array.isArray(transform) || !transform.length) return placed;
  const [across = '50%', down = '50%'] = Array.isArray(transformOrigin) ? transformOrigin : [];
  const [x, y] = [lengthOf(across, size.width), lengthOf(down, size.height)];
  let matrix = multiply(placed, translation(x, y));
  for (const step of transform)
    for (const [name, value] of Object.entries(step)) matrix = multiply(matrix, stepOf(name, value, size));
  return multiply(matrix, translation(-x, -y));
}
