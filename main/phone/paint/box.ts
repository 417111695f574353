import { Path2D } from '@napi-rs/canvas';
import type { Insets, Size } from '../../../shared/geometry.ts';
import { lengthOf } from '../ui/matrix.ts';
import type { Pen, View } from '../ui/view.ts';
import { css } from './shapes.ts';

interface BoxShadow {
  offsetX: number;
  offsetY: number;
  blurRadius?: number;
  spreadDistance?: number;
  color?: number;
  inset?: boolean;
}

interface Gradient {
  type: string;
  direction?: { type: string; value: number | string };
  colorStops: { color: number | null; position?: number | string | null }[];
}

/** Clockwise from the top left, each with the names that can set it in a view that runs from left to right. */
const CORNERS = [
  ['TopLeft', 'TopStart', 'StartStart'],
  ['TopRight', 'TopEnd', 'StartEnd'],
  ['BottomRight', 'BottomEnd', 'EndEnd'],
  ['BottomLeft', 'BottomStart', 'EndStart'],
];
const RTL_CORNERS = [
  ['TopLeft', 'TopEnd', 'StartEnd'],
  ['TopRight', 'TopStart', 'StartStart'],
  ['BottomRight', 'BottomStart', 'EndStart'],
  ['BottomLeft', 'BottomEnd', 'EndEnd'],
];
const CORNER_ANGLES: Record<string, number> = {
  'to top right': 45,
  'to bottom right': 135,
  'to bottom left': 225,
  'to top left': 315,
};
const ELEVATION_COLOUR = 0x47000000;

const all = (length: number): Insets => ({ top: length, right: length, bottom: length, left: length });

/** The view's rounded edge, moved inwards by `by`. */
export function outline({ style, isRtl, frame: { width, height } }: View, by = all(0)): Path2D {
  const radii = (isRtl ? RTL_CORNERS : CORNERS).map((names) => {
    const radius =
      names.map((name) => style[`border${name}Radius`]).find((value) => value !== undefined) ?? style.borderRadius;
    const length = lengthOf(radius, Math.min(width, height));
    return length > 0 ? Math.max(0, length - Math.max(by.top, by.left)) : 0;
  });
  const path = new Path2D();
  path.roundRect(
    by.left,
    by.top,
    Math.max(0, width - by.left - by.right),
    Math.max(0, height - by.top - by.bottom),
    radii,
  );
  return path;
}

/** Android draws `boxShadow` and `elevation`, and ignores iOS's `shadow*` props. */
function shadowsOf({ props }: View): BoxShadow[] {
  const elevation = Number(props.elevation) || 0;
  const raised =
    elevation > 0 && props.backgroundColor
      ? [{ offsetX: 0, offsetY: elevation / 2, blurRadius: elevation * 1.5, color: ELEVATION_COLOUR }]
      : [];
  return [...raised, ...(Array.isArray(props.boxShadow) ? (props.boxShadow as BoxShadow[]) : [])];
}

function drawShadow(
  pen: Pen,
  view: View,
  { offsetX, offsetY, blurRadius = 0, spreadDistance = 0, color, inset }: BoxShadow,
): void {
  const reach = 2 * blurRadius + Math.abs(spreadDistance) + Math.abs(offsetX) + Math.abs(offsetY) + 1;
  const outside = (hole: Path2D) => {
    hole.rect(-reach, -reach, view.frame.width + 2 * reach, view.frame.height + 2 * reach);
    return hole;
  };
  const { a, b } = pen.getTransform();
  pen.save();
  pen.clip(inset ? outline(view) : outside(outline(view)), 'evenodd');
  pen.translate(offsetX, offsetY);
  if (blurRadius) pen.filter = `blur(${(blurRadius / 2) * Math.hypot(a, b)}px)`;
  pen.fillStyle = css(color);
  pen.fill(inset ? outside(outline(view, all(spreadDistance))) : outline(view, all(-spreadDistance)), 'evenodd');
  pen.restore();
}

function gradientFill(pen: Pen, { type, direction, colorStops }: Gradient, { width, height }: Size) {
  const degrees =
    typeof direction?.value === 'number' ? direction.value : (CORNER_ANGLES[direction?.value ?? ''] ?? 180);
  const [dx, dy] = [Math.sin((degrees * Math.PI) / 180), -Math.cos((degrees * Math.PI) / 180)];
  const [x, y] = [width / 2, height / 2];
  const isRadial = type === 'radial-gradient';
  const half = isRadial ? Math.hypot(x, y) : Math.abs(x * dx) + Math.abs(y * dy);
  const fill = isRadial
    ? pen.createRadialGradient(x, y, 0, x, y, half)
    : pen.createLinearGradient(x - dx * half, y - dy * half, x + dx * half, y + dy * half);
  const length = isRadial ? half : 2 * half;
  const stops = colorStops.filter(({ color }) => color !== null);
  stops.forEach(({ color, position }, index) => {
    const offset =
      position === null || position === undefined ? index / (stops.length - 1) : lengthOf(position, length) / length;
    fill.addColorStop(Math.min(1, Math.max(0, offset || 0)), css(color));
  });
  return fill;
}

export function drawBackground(pen: Pen, view: View): void {
  const { backgroundColor, experimental_backgroundImage, backgroundImage = experimental_backgroundImage } = view.props;
  const shadows = shadowsOf(view);
  for (const shadow of shadows) if (!shadow.inset) drawShadow(pen, view, shadow);
  const gradients = Array.isArray(backgroundImage) ? (backgroundImage as Gradient[]).toReversed() : [];
  for (const fill of [
    ...(backgroundColor ? [css(backgroundColor, 'transparent')] : []),
    ...gradients.map((gradient) => gradientFill(pen, gradient, view.frame)),
  ]) {
    pen.fillStyle = fill;
    pen.fill(outline(view));
  }
  for (const shadow of shadows) if (shadow.inset) drawShadow(pen, view, shadow);
}

export function drawBorder(pen: Pen, view: View): void {
  const {
    style: props,
    isRtl,
    border,
    frame: { width, height },
  } = view;
  const { top, right, bottom, left } = border;
  if (!(top || right || bottom || left)) return;
  const colourOf = (...sides: string[]) =>
    css(sides.map((side) => props[`border${side}Color`]).find((colour) => colour !== undefined) ?? props.borderColor);
  pen.save();
  if (props.borderStyle === 'dashed' || props.borderStyle === 'dotted') {
    pen.lineWidth = Math.max(top, right, bottom, left);
    pen.strokeStyle = colourOf();
    pen.setLineDash([pen.lineWidth * (props.borderStyle === 'dashed' ? 3 : 1)]);
    pen.clip(ring(view), 'evenodd');
    pen.stroke(outline(view, all(pen.lineWidth / 2)));
    return pen.restore();
  }
  const colours = [
    colourOf('Top', 'Block'),
    colourOf('Right', isRtl ? 'Start' : 'End'),
    colourOf('Bottom', 'Block'),
    colourOf('Left', isRtl ? 'End' : 'Start'),
  ];
  // Each side is the wedge between two corners' mitres, which reach far enough in to cover a rounded corner.
  const reach = Math.min(width / (left + right || 1), height / (top + bottom || 1));
  const outer = [
    [0, 0],
    [width, 0],
    [width, height],
    [0, height],
  ];
  const inner = [
    [left * reach, top * reach],
    [width - right * reach, top * reach],
    [width - right * reach, height - bottom * reach],
    [left * reach, height - bottom * reach],
  ];
  const wedge = (side: number) =>
    new Path2D(`M${[outer[side], outer[(side + 1) % 4], inner[(side + 1) % 4], inner[side]].join('L')}Z`);
  const isUniform = new Set(colours).size === 1;
  if (!isUniform) pen.clip(ring(view), 'evenodd');
  for (const [side, colour] of colours.slice(0, isUniform ? 1 : 4).entries()) {
    pen.fillStyle = colour;
    pen.fill(isUniform ? ring(view) : wedge(side), 'evenodd');
  }
  pen.restore();
}

function ring(view: View): Path2D {
  const path = outline(view);
  path.addPath(outline(view, view.border));
  return path;
}
