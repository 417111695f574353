import type { Library } from '../libraries/library.ts';
import { outline } from '../paint/box.ts';
import { css } from '../paint/shapes.ts';
import type { Widget } from '../ui/view.ts';
import { imageWidget } from '../ui/widgets/image.ts';

const image = imageWidget({
  fit: (view) => view.props.contentFit,
  loaded(ui, view, url, size) {
    ui.send(view, 'topLoad', { cacheType: 'none', source: { url, ...size, mediaType: null, isAnimated: false } });
    ui.send(view, 'topDisplay');
  },
  failed: (ui, view, error) => ui.send(view, 'topError', { error }),
});

const linearGradient: Widget = {
  draw(pen, view) {
    const { width, height } = view.frame;
    const {
      colors = [],
      locations,
      startPoint: [x0 = 0.5, y0 = 0] = [],
      endPoint: [x1 = 0.5, y1 = 1] = [],
    } = view.props as Partial<Record<string, number[]>>;
    const fill = pen.createLinearGradient(x0 * width, y0 * height, x1 * width, y1 * height);
    colors.forEach((colour, index) =>
      fill.addColorStop(locations?.[index] ?? (index / (colors.length - 1) || 0), css(colour)),
    );
    pen.fillStyle = fill;
    pen.fill(outline(view));
  },
};

export const expoImage: Library = {
  package: 'expo-image',
  versions: '*',
  widgets: { ViewManagerAdapter_ExpoImage: image },
};

export const expoLinearGradient: Library = {
  package: 'expo-linear-gradient',
  versions: '*',
  widgets: { ViewManagerAdapter_ExpoLinearGradient: linearGradient },
};
