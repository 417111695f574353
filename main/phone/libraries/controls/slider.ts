import type { Point } from '../../../../shared/geometry.ts';
import { css, fillRound } from '../../paint/shapes.ts';
import { localPoint } from '../../ui/geometry.ts';
import type { Ui } from '../../ui/ui.ts';
import type { Touch, View, Widget } from '../../ui/view.ts';
import { ACCENT } from '../../ui/widgets/controls.ts';
import type { Library } from '../library.ts';

/** Android's SeekBar keeps this much clear at each end of its track. */
const MARGIN = 16;
const THUMB = 12;
/** With no `step`, the native side still counts in this many. */
const DEFAULT_STEPS = 128;

const clamp = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value));
const rangeOf = ({ props }: View) => ({ min: Number(props.minimumValue ?? 0), max: Number(props.maximumValue ?? 1) });
const valueOf = (view: View) => view.state.value ?? Number(view.props.value ?? 0);
const runsLeftwards = ({ props, isRtl }: View) => Boolean(props.inverted) !== isRtl;
const trackLength = ({ frame }: View) => Math.max(1, frame.width - 2 * MARGIN);

function valueAt(view: View, point: Point): number {
  const { min, max } = rangeOf(view);
  const { step, lowerLimit = min, upperLimit = max } = view.props;
  const fromLeft = clamp((localPoint(view, point).x - MARGIN) / trackLength(view), 0, 1);
  const size = Number(step) || (max - min) / DEFAULT_STEPS || 1;
  const value = min + Math.round(((runsLeftwards(view) ? 1 - fromLeft : fromLeft) * (max - min)) / size) * size;
  return clamp(value, Math.max(min, Number(lowerLimit)), Math.min(max, Number(upperLimit)));
}

function followDrag(ui: Ui, view: View, { phase, at }: Touch): void {
  if (view.props.disabled || ui.touches.isScrolling) return;
  if (phase === 'down') ui.send(view, 'topRNCSliderSlidingStart', { value: valueOf(view) });
  const value = valueAt(view, at);
  if (phase !== 'cancel' && value !== valueOf(view)) {
    view.state.value = value;
    ui.send(view, 'topChange', { value, fromUser: true });
  }
  if (phase === 'up' || phase === 'cancel') ui.send(view, 'topRNCSliderSlidingComplete', { value: valueOf(view) });
}

const seekBar: Widget = {
  className: 'android.widget.SeekBar',
  size: { width: 2 * MARGIN, height: 18 },
  touched: followDrag,
  updated(view, before) {
    if (view.props.value !== before.props.value) view.state.value = undefined;
  },
  draw(pen, view) {
    const { props, frame } = view;
    const { min, max } = rangeOf(view);
    const filled = clamp((valueOf(view) - min) / (max - min) || 0, 0, 1) * trackLength(view);
    const thumbAt = MARGIN + (runsLeftwards(view) ? trackLength(view) - filled : filled);
    const accent = props.disabled ? '#9e9e9e' : ACCENT;
    const track = { x: MARGIN, y: frame.height / 2 - 1, width: trackLength(view), height: 2 };
    fillRound(pen, css(props.maximumTrackTintColor, '#8886'), track);
    fillRound(pen, css(props.minimumTrackTintColor, accent), {
      ...track,
      x: runsLeftwards(view) ? thumbAt : MARGIN,
      width: filled,
    });
    const size = Number(props.thumbSize) || THUMB;
    const thumb = { x: thumbAt - size / 2, y: (frame.height - size) / 2, width: size, height: size };
    fillRound(pen, css(props.thumbTintColor, accent), thumb, size / 2);
  },
};

export const slider: Library = {
  package: '@react-native-community/slider',
  versions: '>=4.5',
  widgets: { RNCSlider: seekBar },
};
