import { css, fillRound } from '../../paint/shapes.ts';
import type { Pen, View, Widget } from '../view.ts';

export const ACCENT = '#009688';

export const switchValue = (view: View): boolean => Boolean(view.state.on ?? view.props.on ?? view.props.value);

export const toggle: Widget = {
  className: 'android.widget.Switch',
  size: { width: 47, height: 27 },
  draw(pen, view) {
    const on = switchValue(view);
    fillRound(pen, css(view.props.trackTintColor, on ? '#80cbc4' : '#bbb'), { x: 6, y: 6.5, width: 35, height: 14 }, 7);
    fillRound(
      pen,
      css(view.props.thumbTintColor, on ? ACCENT : '#e4e4e4'),
      { x: on === view.isRtl ? 3 : 24, y: 3.5, width: 20, height: 20 },
      10,
    );
  },
  updated(view, before) {
    if (view.props.on !== before.props.on) view.state.on = undefined;
  },
  tapped(ui, view) {
    if (view.props.enabled === false) return;
    view.state.on = !switchValue(view);
    ui.send(view, 'topChange', { value: view.state.on });
  },
  commands: { setNativeValue: (_ui, view, value: boolean) => void (view.state.on = value) },
};

/** It stands still, so that two screenshots of a waiting app are the same. */
function drawSpinner(pen: Pen, x: number, y: number, radius: number, colour: unknown): void {
  pen.strokeStyle = css(colour, ACCENT);
  pen.lineWidth = radius / 4;
  pen.beginPath();
  pen.arc(x, y, radius, 0, Math.PI * 1.5);
  pen.stroke();
}

export const spinner: Widget = {
  className: 'android.widget.ProgressBar',
  size: { width: 36, height: 36 },
  draw(pen, { frame: { width, height }, props }) {
    if (props.animating !== false) drawSpinner(pen, width / 2, height / 2, Math.min(width, height) * 0.38, props.color);
  },
};

export const refreshLayout: Widget = {
  drawOver(pen, { frame, props }) {
    if (!props.refreshing) return;
    fillRound(
      pen,
      css(props.progressBackgroundColor, '#fff'),
      { x: frame.width / 2 - 20, y: 24, width: 40, height: 40 },
      20,
    );
    drawSpinner(pen, frame.width / 2, 44, 9, (props.colors as unknown[] | undefined)?.[0]);
  },
};
