import { createCanvas, ImageData } from '@napi-rs/canvas';
import { centreOf, intersect } from '../../../shared/geometry.ts';
import { clips, mountedChildren, placement, screenRect, type Mounted } from '../ui/geometry.ts';
import { CHARACTER_KEYS } from '../ui/key-codes.ts';
import { keyboardKeys } from '../ui/keyboard.ts';
import type { Ui } from '../ui/ui.ts';
import type { Pen, View } from '../ui/view.ts';
import { drawBackground, drawBorder, outline } from './box.ts';
import { inLayer } from './layer.ts';
import { fillRound } from './shapes.ts';
import { drawLabel, drawText } from './text.ts';

const KEY_LABELS: Record<string, string> = { ...CHARACTER_KEYS, DEL: 'Del', ENTER: 'Enter' };
/** A shadow can reach this far beyond its view. */
const OVERDRAW = 48;

function draw(pen: Pen, { view, matrix, isBare }: Mounted, ui: Ui): void {
  const { props, widget } = view;
  const { width, height } = ui.handset.screen;
  const isOnScreen = intersect(screenRect(view), {
    x: -OVERDRAW,
    y: -OVERDRAW,
    width: width + 2 * OVERDRAW,
    height: height + 2 * OVERDRAW,
  });
  if (props.opacity === 0 || (!isOnScreen && (clips(view) || !view.children.length))) return;
  pen.save();
  pen.transform(...matrix);
  pen.globalAlpha *= Math.min(1, Math.max(0, props.opacity ?? 1));
  if (isOnScreen) drawBackground(pen, view);
  pen.save();
  if (clips(view)) pen.clip(outline(view));
  if (isOnScreen && view.text) drawText(pen, view, ui);
  if (isOnScreen) widget.draw?.(pen, view, ui);
  if (isOnScreen) drawBorder(pen, view);
  if (clips(view)) pen.clip(outline(view, view.border));
  if (!isBare) drawChildren(pen, view, ui);
  widget.drawOver?.(pen, view, ui);
  pen.restore();
  pen.restore();
}

function drawChildren(pen: Pen, view: View, ui: Ui): void {
  const drawAll = (on: Pen) => mountedChildren(view).forEach((child) => draw(on, child, ui));
  const mask = view.widget.mask?.(view);
  if (!mask) return drawAll(pen);
  const box = { ...view.frame, x: 0, y: 0 };
  inLayer(pen, box, (layer) => {
    drawAll(layer);
    layer.globalCompositeOperation = 'destination-in';
    inLayer(layer, box, (stencil) => draw(stencil, { view: mask, matrix: placement(mask), isBare: false }, ui));
  });
}

function drawKeyboard(pen: Pen, ui: Ui): void {
  const {
    keyboard,
    config: { night },
  } = ui.handset;
  fillRound(pen, night ? '#1f2023' : '#e8eaed', keyboard);
  for (const key of keyboardKeys(ui)) {
    fillRound(
      pen,
      night ? '#3c4043' : '#fff',
      { x: key.x + 2.5, y: key.y + 5, width: key.width - 5, height: key.height - 10 },
      6,
    );
    drawLabel(pen, ui, KEY_LABELS[key.name] ?? key.name, centreOf(key), {
      fontSize: 18,
      color: night ? 0xffe8eaed : 0xff202124,
    });
  }
}

function drawToast(pen: Pen, ui: Ui, text: string): void {
  const { screen } = ui.handset;
  const style = { fontSize: 14, color: 0xffffffff };
  const width = Math.min(screen.width - 48, ui.fonts.widthOf(text, style) + 40);
  const box = { x: (screen.width - width) / 2, y: screen.height - 120, width, height: 44 };
  fillRound(pen, '#333e', box, 22);
  drawLabel(pen, ui, text, centreOf(box), style, width - 24);
}

/** The screen as RGBA pixels: the windows of `ui`, over `backdrop` if there is one. */
export function paint(ui: Ui, backdrop?: ArrayBuffer): ArrayBuffer {
  const {
    screenPx: { width, height },
    scale,
    config,
  } = ui.handset;
  const canvas =
    ui.canvas?.width === width && ui.canvas.height === height ? ui.canvas : (ui.canvas = createCanvas(width, height));
  const pen = canvas.getContext('2d');
  pen.reset();
  if (backdrop) pen.putImageData(new ImageData(new Uint8ClampedArray(backdrop), width, height), 0, 0);
  else fillRound(pen, config.night ? '#303030' : '#fafafa', { x: 0, y: 0, width, height });
  pen.scale(scale, scale);
  pen.imageSmoothingQuality = 'medium';
  for (const window of ui.windows()) draw(pen, { view: window, matrix: placement(window), isBare: false }, ui);
  if (ui.focus.keyboardShown) drawKeyboard(pen, ui);
  if (ui.toast) drawToast(pen, ui, ui.toast);
  // The canvas's own memory cannot move to another thread.
  return new Uint8Array(canvas.data()).buffer;
}
