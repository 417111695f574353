import { Path2D } from '@napi-rs/canvas';
import { css } from '../../paint/shapes.ts';
import type { View, Widget } from '../../ui/view.ts';
import type { Library } from '../library.ts';

type Numbers = Partial<Record<string, number[]>>;

/** Where the gradient starts and ends, in the view's own coordinates. */
function lineOf({ props, frame: { width, height } }: View): [number, number, number, number] {
  const {
    startPoint: [x0 = 0.5, y0 = 0] = [],
    endPoint: [x1 = 0.5, y1 = 1] = [],
    angleCenter: [x = 0.5, y = 0.5] = [],
  } = props as Numbers;
  if (!props.useAngle) return [x0 * width, y0 * height, x1 * width, y1 * height];
  // As in CSS, the angle turns clockwise from the top, and the line is long enough to reach the corners.
  const angle = (Number(props.angle ?? 45) * Math.PI) / 180;
  const half = (Math.abs(width * Math.sin(angle)) + Math.abs(height * Math.cos(angle))) / 2;
  const [dx, dy] = [half * Math.sin(angle), -half * Math.cos(angle)];
  return [x * width - dx, y * height - dy, x * width + dx, y * height + dy];
}

const gradient: Widget = {
  draw(pen, view) {
    const { colors = [], locations, borderRadii = [] } = view.props as Numbers;
    const fill = pen.createLinearGradient(...lineOf(view));
    colors.forEach((colour, index) => {
      const offset = locations?.[index] ?? (index / (colors.length - 1) || 0);
      fill.addColorStop(Math.min(1, Math.max(0, offset)), css(colour));
    });
    const shape = new Path2D();
    // Each corner has two radii, which are the same.
    const radii = [0, 2, 4, 6].map((at) => Math.max(0, Number(borderRadii[at]) || 0));
    shape.roundRect(0, 0, view.frame.width, view.frame.height, radii);
    pen.fillStyle = fill;
    pen.fill(shape);
  },
};

export const gradientLibraries: Library[] = [
  { package: 'expo-linear-gradient', versions: '*', widgets: { ViewManagerAdapter_ExpoLinearGradient: gradient } },
  { package: 'react-native-linear-gradient', versions: '2', widgets: { BVLinearGradient: gradient } },
];
