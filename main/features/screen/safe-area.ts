import type { Insets, Point, Rect } from '../../../shared/geometry.ts';
import type { Screen } from '../../apps/screen/screen.ts';

/** Wider than any system bar or gesture strip, so the device need not be asked. */
const PHONE_MARGINS: Insets = { top: 64, right: 44, bottom: 72, left: 44 };
const PAGE_MARGINS: Insets = { top: 8, right: 8, bottom: 8, left: 8 };
const CLEARANCE_POINTS = 8;

/** Where a finger can go down without the system or the keyboard taking it. */
export function safeArea({ app, space, keyboard, system }: Screen): Rect {
  const margins = app.device?.platform === 'web' ? PAGE_MARGINS : PHONE_MARGINS;
  const inset = (side: keyof Insets) => Math.max(margins[side], (system?.insets?.[side] ?? 0) + CLEARANCE_POINTS);
  const { width, height } = space.sizeInPoints;
  const bottom = Math.min(height - inset('bottom'), (keyboard?.y ?? height) - CLEARANCE_POINTS);
  return {
    x: inset('left'),
    y: inset('top'),
    width: width - inset('left') - inset('right'),
    height: Math.max(1, bottom - inset('top')),
  };
}

export const clampTo = (area: Rect, { x, y }: Point): Point => ({
  x: Math.max(area.x, Math.min(area.x + area.width, x)),
  y: Math.max(area.y, Math.min(area.y + area.height, y)),
});
