import { createCanvas, type Canvas, type SKRSContext2D as Pen } from '@napi-rs/canvas';
import { intersect, type Point } from '../../../shared/geometry.ts';
import { hasBackButton, TOOLBAR_HEIGHT } from '../libraries/screens.ts';
import { cssFont } from '../ui/fonts.ts';
import { clips, placement, screenRect, shownChildren } from '../ui/geometry.ts';
import { breakLines, type TextBlock } from '../ui/text.ts';
import type { Ui } from '../ui/ui.ts';
import type { View } from '../ui/view.ts';
import { switchValue } from '../ui/widgets.ts';

const ALIGNMENT: Record<string, number> = { center: 0.5, right: 1 };
/** How far below the middle of a line Roboto's baseline lies, in ems. */
const BASELINE_DROP = 0.36;

const css = (argb: number | undefined, fallback = '#000') =>
  argb === undefined
    ? fallback
    : `rgba(${(argb >> 16) & 255},${(argb >> 8) & 255},${argb & 255},${(argb >>> 24) / 255})`;

function fillRound(
  pen: Pen,
  colour: string,
  ...box: [x: number, y: number, width: number, height: number, radius: number]
): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(...box);
  pen.fill();
}

function drawText(pen: Pen, { lines }: TextBlock, at: Point, width = 0, align = 'left'): void {
  for (const line of lines) {
    const indent = (width - line.width) * (ALIGNMENT[align] ?? 0);
    for (const { text, style, x } of line.words) {
      pen.font = cssFont(style);
      pen.fillStyle = css(style.color, '#222');
      pen.fillText(text, at.x + indent + x, at.y + line.y + line.height / 2 + style.fontSize * BASELINE_DROP);
    }
  }
}

function drawBorder(
  pen: Pen,
  { props, border: { top, right, bottom, left }, frame: { width, height } }: View,
  radius: number,
): void {
  if (top && [right, bottom, left].every((side) => side === top)) {
    pen.strokeStyle = css(props.borderColor);
    pen.lineWidth = top;
    pen.beginPath();
    pen.roundRect(top / 2, top / 2, width - top, height - top, radius);
    pen.stroke();
    return;
  }
  const sides = {
    Top: [0, 0, width, top],
    Right: [width - right, 0, right, height],
    Bottom: [0, height - bottom, width, bottom],
    Left: [0, 0, left, height],
  } as const;
  for (const [side, [x, y, w, h]] of Object.entries(sides)) {
    if (w && h)
      fillRound(pen, css((props[`border${side}Color`] as number | undefined) ?? props.borderColor), x, y, w, h, 0);
  }
}

const CONTENT: Record<string, (pen: Pen, view: View) => void> = {
  RCTImageView: (pen, { frame }) => fillRound(pen, '#d5d8dd', 0, 0, frame.width, frame.height, 0),
  AndroidSwitch(pen, view) {
    const on = switchValue(view);
    fillRound(pen, on ? '#80cbc4' : '#bbb', 6, 6.5, 35, 14, 7);
    fillRound(pen, on ? '#009688' : '#e4e4e4', on ? 24 : 3, 3.5, 20, 20, 10);
  },
  RNSScreenStackHeaderConfig(pen, view) {
    const middle = view.inset.top + TOOLBAR_HEIGHT / 2;
    const title = breakLines(
      [
        {
          text: view.props.title ?? '',
          style: { fontSize: 20, fontWeight: '500', color: view.props.titleColor },
          view,
        },
      ],
      Infinity,
      1,
    );
    drawText(pen, title, { x: hasBackButton(view) ? 72 : 16, y: middle - title.height / 2 });
    if (!hasBackButton(view)) return;
    pen.strokeStyle = '#222';
    pen.lineWidth = 2;
    pen.beginPath();
    for (const [x, y] of [
      [36, 0],
      [27, -7],
      [27, 7],
    ] as const) {
      pen.moveTo(20, middle);
      pen.lineTo(x, middle + y);
    }
    pen.stroke();
  },
};

function draw(pen: Pen, view: View, ui: Ui): void {
  const {
    props,
    inset,
    text,
    frame: { width, height },
  } = view;
  if (clips(view) && !intersect(screenRect(view), ui.handset.screen)) return;
  const { x, y, sx, sy } = placement(view);
  const radius = Math.min(Number(props.borderRadius) || 0, width / 2, height / 2);
  pen.save();
  pen.transform(sx, 0, 0, sy, x, y);
  pen.globalAlpha *= props.opacity ?? 1;
  if (clips(view)) {
    pen.beginPath();
    pen.roundRect(0, 0, width, height, radius);
    pen.clip();
  }
  if (props.backgroundColor) fillRound(pen, css(props.backgroundColor), 0, 0, width, height, radius);
  drawBorder(pen, view, radius);
  CONTENT[view.name]?.(pen, view);
  if (text) {
    const top = view.name === 'AndroidTextInput' ? (height - text.height) / 2 : inset.top;
    drawText(pen, text, { x: inset.left, y: top }, width - inset.left - inset.right, props.textAlign);
  }
  for (const child of shownChildren(view)) draw(pen, child, ui);
  pen.restore();
}

export function paint(ui: Ui): Canvas {
  const { screenPx, scale } = ui.handset;
  const canvas = createCanvas(screenPx.width, screenPx.height);
  const pen = canvas.getContext('2d');
  fillRound(pen, '#fafafa', 0, 0, screenPx.width, screenPx.height, 0);
  pen.scale(scale, scale);
  for (const window of ui.windows()) draw(pen, window, ui);
  return canvas;
}
