import { Path2D } from '@napi-rs/canvas';
import type { Size } from '../../../shared/geometry.ts';
import { css } from '../paint/shapes.ts';
import { lengthOf, type Matrix } from '../ui/matrix.ts';
import type { Ui } from '../ui/ui.ts';
import { descendants, type Pen, type Props, type View, type Widget } from '../ui/view.ts';
import { plainViews } from '../ui/widgets/index.ts';
import type { Library } from './library.ts';

interface Brush {
  type: number;
  payload?: number;
  brushRef?: string;
}

/** What holds for the whole of one drawing. */
interface Scene {
  pen: Pen;
  ui: Ui;
  /** What percentages are of. */
  size: Size;
  named: Map<unknown, View>;
}

const BRUSH = { colour: 0, reference: 1 };
const USER_SPACE = 1;
const ALIGNMENT: Record<string, number> = { Min: 0, Mid: 0.5, Max: 1 };
const ANCHORS: Record<string, 'center' | 'right'> = { middle: 'center', end: 'right' };
const DRAWN = ['Group', 'Path', 'Rect', 'Circle', 'Ellipse', 'Line', 'Text', 'TSpan', 'Use'].map(
  (name) => `RNSVG${name}`,
);
const DEFINITIONS = ['Defs', 'ClipPath', 'LinearGradient', 'RadialGradient', 'Symbol'].map((name) => `RNSVG${name}`);
/** `Use` can refer to itself. */
const MAX_DEPTH = 64;

function pathOf({ name, props }: View, { width, height }: Size): Path2D {
  const [across, down] = [width, height].map((whole) => (key: string) => lengthOf(props[key], whole)) as [
    (key: string) => number,
    (key: string) => number,
  ];
  const path = new Path2D(typeof props.d === 'string' ? props.d : undefined);
  if (name === 'RNSVGRect')
    path.roundRect(across('x'), down('y'), across('width'), down('height'), across('rx') || down('ry'));
  if (name === 'RNSVGCircle')
    path.arc(across('cx'), down('cy'), lengthOf(props.r, Math.hypot(width, height) / Math.SQRT2), 0, 2 * Math.PI);
  if (name === 'RNSVGEllipse') path.ellipse(across('cx'), down('cy'), across('rx'), down('ry'), 0, 0, 2 * Math.PI);
  if (name === 'RNSVGLine') path.addPath(new Path2D(`M${across('x1')} ${down('y1')}L${across('x2')} ${down('y2')}`));
  return path;
}

function inkOf({ pen, named, size }: Scene, brush: Brush, paint: Props, path: Path2D) {
  if (brush.type !== BRUSH.reference) return css(brush.type === BRUSH.colour ? brush.payload : paint.color);
  const gradient = named.get(brush.brushRef);
  if (!gradient) return 'transparent';
  const { props } = gradient;
  const inUserSpace = props.gradientUnits === USER_SPACE;
  const [left, top, right, bottom] = inUserSpace ? [0, 0, size.width, size.height] : path.computeTightBounds();
  const scaled = (key: string, whole: number) =>
    inUserSpace ? lengthOf(props[key], whole) : lengthOf(props[key], 1) * whole;
  const [x, y] = [(key: string) => left + scaled(key, right - left), (key: string) => top + scaled(key, bottom - top)];
  const ink =
    gradient.name === 'RNSVGLinearGradient'
      ? pen.createLinearGradient(x('x1'), y('y1'), x('x2'), y('y2'))
      : pen.createRadialGradient(x('fx'), y('fy'), 0, x('cx'), y('cy'), scaled('rx', right - left));
  // Offsets and colours alternate.
  const stops = (props.gradient ?? []) as number[];
  for (let at = 0; at < stops.length; at += 2)
    ink.addColorStop(Math.min(1, Math.max(0, stops[at] ?? 0)), css(stops[at + 1]));
  return ink;
}

function drawShape(scene: Scene, view: View, paint: Props): void {
  const { pen, ui, size } = scene;
  const path = pathOf(view, size);
  const { content } = view.props;
  const alpha = pen.globalAlpha;
  if (paint.fill) {
    pen.globalAlpha = alpha * Number(paint.fillOpacity ?? 1);
    pen.fillStyle = inkOf(scene, paint.fill as Brush, paint, path);
    pen.fill(path, paint.fillRule === 0 ? 'evenodd' : 'nonzero');
  }
  if (paint.fill && typeof content === 'string') {
    const font = paint.font as Props;
    ui.fonts.apply(pen, { ...font, fontSize: Number(font.fontSize) || 12 });
    pen.textAlign = ANCHORS[String(font.textAnchor)] ?? 'left';
    pen.fillText(content, Number(paint.penX ?? 0), Number(paint.penY ?? 0));
  }
  pen.lineWidth = Number(paint.strokeWidth ?? 1);
  if (paint.stroke && Number(paint.strokeWidth ?? 1) > 0) {
    pen.globalAlpha = alpha * Number(paint.strokeOpacity ?? 1);
    pen.strokeStyle = inkOf(scene, paint.stroke as Brush, paint, path);
    pen.lineCap = (['butt', 'round', 'square'] as const)[Number(paint.strokeLinecap)] ?? 'butt';
    pen.lineJoin = (['miter', 'round', 'bevel'] as const)[Number(paint.strokeLinejoin)] ?? 'miter';
    pen.setLineDash(Array.isArray(paint.strokeDasharray) ? Array.from(paint.strokeDasharray, Number) : []);
    pen.lineDashOffset = Number(paint.strokeDashoffset ?? 0);
    pen.stroke(path);
  }
  pen.globalAlpha = alpha;
}

/** `propList` names the paint props that were set on this element; the rest are defaults, and must be inherited. */
function paintOf({ props, state }: View, inherited: Props, { width, height }: Size): Props {
  const own = [...((props.propList ?? []) as string[]), ...Object.keys(state.animatedProps ?? {})].map(
    (key): [string, unknown] => [key, props[key]],
  );
  const first = (key: string, whole: number) =>
    Array.isArray(props[key]) && props[key].length ? lengthOf(props[key][0], whole) : undefined;
  return {
    ...inherited,
    ...Object.fromEntries(own),
    color: props.color ?? inherited.color,
    font: { ...(inherited.font as object), ...(props.font as object) },
    penX: (first('x', width) ?? Number(inherited.penX ?? 0)) + (first('dx', width) ?? 0),
    penY: (first('y', height) ?? Number(inherited.penY ?? 0)) + (first('dy', height) ?? 0),
  };
}

function drawElement(scene: Scene, view: View, inherited: Props, depth = 0): void {
  const { pen, named, size } = scene;
  const { props, name } = view;
  if (!DRAWN.includes(name) || props.display === 'none' || depth > MAX_DEPTH) return;
  const paint = paintOf(view, inherited, size);
  pen.save();
  if (Array.isArray(props.matrix)) pen.transform(...(props.matrix as Matrix));
  pen.globalAlpha *= props.opacity ?? 1;
  const clip = props.clipPath ? named.get(props.clipPath) : undefined;
  if (clip) {
    const area = new Path2D();
    for (const part of descendants(clip)) area.addPath(pathOf(part, size));
    pen.clip(area);
  }
  const used = name === 'RNSVGUse' ? named.get(props.href) : undefined;
  if (used) pen.translate(lengthOf(props.x, size.width), lengthOf(props.y, size.height));
  drawShape(scene, view, paint);
  for (const child of used ? (used.name === 'RNSVGSymbol' ? used.children : [used]) : view.children)
    drawElement(scene, child, paint, depth + 1);
  pen.restore();
}

const svgView: Widget = {
  className: 'com.horcrux.svg.SvgView',
  isLeaf: true,
  draw(pen, view, ui) {
    const { props, frame } = view;
    const size = { width: Number(props.vbWidth) || frame.width, height: Number(props.vbHeight) || frame.height };
    const ratios = [frame.width / size.width, frame.height / size.height];
    const uniform = props.meetOrSlice === 1 ? Math.max(...ratios) : Math.min(...ratios);
    const [scaleX = 1, scaleY = 1] = props.align === 'none' ? ratios : [uniform, uniform];
    const [, across = 'Mid', down = 'Mid'] = /^x(\w{3})Y(\w{3})$/.exec(String(props.align)) ?? [];
    pen.save();
    pen.beginPath();
    pen.rect(0, 0, frame.width, frame.height);
    pen.clip();
    pen.transform(
      scaleX,
      0,
      0,
      scaleY,
      (frame.width - size.width * scaleX) * (ALIGNMENT[across] ?? 0),
      (frame.height - size.height * scaleY) * (ALIGNMENT[down] ?? 0),
    );
    pen.translate(-Number(props.minX ?? 0), -Number(props.minY ?? 0));
    const scene = { pen, ui, size, named: new Map(descendants(view).map((part) => [part.props.name, part])) };
    for (const child of view.children)
      drawElement(scene, child, { fill: { type: BRUSH.colour, payload: 0xff000000 }, color: props.color });
    pen.restore();
  },
};

/** react-native-svg: shapes, text, gradients, clips and `Use`. Its other elements are named as missing, and not drawn. */
export const svg: Library = {
  package: 'react-native-svg',
  versions: '>=13',
  widgets: { ...plainViews(...DRAWN, ...DEFINITIONS), RNSVGSvgViewAndroid: svgView, RNSVGSvgView: svgView },
};
