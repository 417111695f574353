import type { Size } from '../../../../shared/geometry.ts';
import { outline } from '../../paint/box.ts';
import { inLayer } from '../../paint/layer.ts';
import { css, fillRound } from '../../paint/shapes.ts';
import type { Ui } from '../ui.ts';
import type { View, Widget } from '../view.ts';

/** How one library's image view names its props and events. */
interface ImageKind {
  fit(view: View): unknown;
  loaded(ui: Ui, view: View, uri: string, size: Size): void;
  failed(ui: Ui, view: View, error: string): void;
}

function uriOf({ props }: View): string | undefined {
  const [source] = [props.source ?? props.src].flat() as ({ uri?: string } | undefined)[];
  return source?.uri;
}

function fitted(fit: unknown, image: Size, box: Size): Size {
  if (fit === 'stretch' || fit === 'fill') return box;
  const ratios = [box.width / image.width, box.height / image.height];
  const contained = Math.min(...ratios);
  const scale =
    fit === 'contain'
      ? contained
      : fit === 'center' || fit === 'scale-down'
        ? Math.min(1, contained)
        : fit === 'none'
          ? 1
          : Math.max(...ratios);
  return { width: image.width * scale, height: image.height * scale };
}

export const imageWidget = (kind: ImageKind): Widget => ({
  className: 'android.widget.ImageView',
  laidOut(ui, view) {
    const uri = uriOf(view);
    if (uri === view.state.imageUri) return;
    view.state.imageUri = uri;
    if (!uri) return;
    const isWanted = () => view.state.imageUri === uri;
    ui.send(view, 'topLoadStart');
    ui.images.size(uri).then(
      (size) => isWanted() && kind.loaded(ui, view, uri, size),
      (error: Error) => isWanted() && kind.failed(ui, view, error.message),
    );
  },
  draw(pen, view, ui) {
    const image = ui.images.get(uriOf(view) ?? '');
    if (!image) return;
    const { frame, props } = view;
    const { width, height } = fitted(kind.fit(view), image, frame);
    const box = { x: (frame.width - width) / 2, y: (frame.height - height) / 2, width, height };
    pen.save();
    pen.clip(outline(view));
    if (props.blurRadius) pen.filter = `blur(${Number(props.blurRadius)}px)`;
    if (props.tintColor === undefined) pen.drawImage(image, box.x, box.y, width, height);
    else
      inLayer(pen, box, (layer) => {
        layer.drawImage(image, box.x, box.y, width, height);
        layer.globalCompositeOperation = 'source-in';
        fillRound(layer, css(props.tintColor), box);
      });
    pen.restore();
  },
});

export const image = imageWidget({
  fit: (view) => view.props.resizeMode,
  loaded(ui, view, uri, size) {
    ui.send(view, 'topLoad', { source: { uri, ...size } });
    ui.send(view, 'topLoadEnd');
  },
  failed(ui, view, error) {
    ui.send(view, 'topError', { error });
    ui.send(view, 'topLoadEnd');
  },
});
