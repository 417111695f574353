import type { Size } from '../../../../shared/geometry.ts';
import { outline } from '../../paint/box.ts';
import { inLayer } from '../../paint/layer.ts';
import { css, fillRound } from '../../paint/shapes.ts';
import { lengthOf } from '../matrix.ts';
import type { Ui } from '../ui.ts';
import type { Props, View, Widget } from '../view.ts';

/** How one library's image view names its props and events. */
interface ImageKind {
  fit(view: View): unknown;
  started(ui: Ui, view: View): void;
  loaded(ui: Ui, view: View, uri: string, size: Size): void;
  failed(ui: Ui, view: View, error: string): void;
}

function uriOf({ props }: View, { images }: Ui): string | undefined {
  const [source] = [props.source ?? props.src].flat() as ({ uri?: string } | number | undefined)[];
  return typeof source === 'number' ? images.shared.get(source) : source?.uri;
}

/** Where an image lies along one axis of its view. expo-image's `contentPosition` gives a length or a share from a side. */
function offsetOf({ props }: View, spare: number, near: string, far: string): number {
  const position = (props.contentPosition ?? {}) as Props;
  if (position[near] !== undefined) return lengthOf(position[near], spare);
  return position[far] === undefined ? spare / 2 : spare - lengthOf(position[far], spare);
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
    const uri = uriOf(view, ui);
    if (uri === view.state.imageUri) return;
    view.state.imageUri = uri;
    if (!uri) return;
    const isWanted = () => view.state.imageUri === uri;
    kind.started(ui, view);
    ui.images.size(uri).then(
      (size) => isWanted() && kind.loaded(ui, view, uri, size),
      (error: Error) => isWanted() && kind.failed(ui, view, error.message),
    );
  },
  draw(pen, view, ui) {
    const image = ui.images.get(uriOf(view, ui) ?? '');
    if (!image) return;
    const { frame, props } = view;
    const { width, height } = fitted(kind.fit(view), image, frame);
    const box = {
      x: offsetOf(view, frame.width - width, 'left', 'right'),
      y: offsetOf(view, frame.height - height, 'top', 'bottom'),
      width,
      height,
    };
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
  started: (ui, view) => ui.send(view, 'topLoadStart'),
  loaded(ui, view, uri, size) {
    ui.send(view, 'topLoad', { source: { uri, ...size } });
    ui.send(view, 'topLoadEnd');
  },
  failed(ui, view, error) {
    ui.send(view, 'topError', { error });
    ui.send(view, 'topLoadEnd');
  },
});
