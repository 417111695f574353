import { fillRound } from '../../paint/shapes.ts';
import { drawLabel } from '../../paint/text.ts';
import type { View, Widget } from '../view.ts';

export const placeholderName = (view: View): string => view.name.replace(/^ViewManagerAdapter_/, '');

/** Stands for a native component that the phone lacks: a labelled box, with React's children over it. */
export const placeholder: Widget = {
  className: 'android.view.View',
  isPlaceholder: true,
  mounted: (ui, view) => void ui.emit('placeholder', placeholderName(view)),
  draw(pen, view, ui) {
    const { width, height } = view.frame;
    if (!view.children.length) fillRound(pen, '#8882', { x: 0, y: 0, width, height });
    pen.save();
    pen.strokeStyle = '#c2185b';
    pen.setLineDash([5, 4]);
    pen.strokeRect(0.5, 0.5, width - 1, height - 1);
    pen.restore();
    const y = view.children.length ? 8 : height / 2;
    drawLabel(
      pen,
      ui,
      `${placeholderName(view)} (placeholder)`,
      { x: width / 2, y },
      { fontSize: 11, color: 0xffc2185b },
      width,
    );
  },
};
