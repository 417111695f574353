import path from 'node:path';
import { createCanvas, ImageData, type Canvas } from '@napi-rs/canvas';
import type { Rect } from '../../../../shared/geometry.ts';
import { findInstalled } from '../../linking/match.ts';
import { noop, type NativeModules } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import type { View, Widget } from '../../ui/view.ts';
import type { Library } from '../library.ts';
import { createSkiaApi, type Picture } from './api.ts';
import { requireInApp, startCanvasKit, type CanvasKit, type Deletable, type Require, type Surface } from './engine.ts';

/** What the app has told one canvas, which it names by its `nativeID`. */
interface Stage {
  view?: View;
  picture?: Picture & { isRecorded?: boolean };
  onSize?: { value: { width: number; height: number } };
  /** The picture as pixels, until either it or the view's size changes. */
  drawn?: Canvas;
}

/** With no GPU, a shader costs time for each pixel. A larger canvas is drawn coarser. */
const MAX_PIXELS = 600_000;

function createViews({ js, ui }: Run, require: Require, canvasKit: CanvasKit): { api: object; widget: Widget } {
  const stages = new Map<number, Stage>();
  const stageOf = (id: number | View): Stage => {
    const key = typeof id === 'number' ? id : Number(id.props.nativeID);
    return stages.get(key) ?? (stages.set(key, {}).get(key) as Stage);
  };
  const sizeOf = ({ view }: Stage) => ({ width: view?.frame.width ?? 0, height: view?.frame.height ?? 0 });

  function render<T>({ picture }: Stage, area: Rect, scale: number, read: (surface: Surface) => T): T | undefined {
    const surface = canvasKit.MakeSurface(Math.ceil(area.width * scale), Math.ceil(area.height * scale));
    if (!surface) return undefined;
    try {
      const canvas = surface.getCanvas();
      canvas.clear([0, 0, 0, 0]);
      canvas.scale(scale, scale);
      canvas.translate(-area.x, -area.y);
      if (picture?.ref) canvas.drawPicture(picture.ref);
      return read(surface);
    } finally {
      surface.dispose();
    }
  }

  function toPixels(stage: Stage): Canvas | undefined {
    const size = sizeOf(stage);
    const scale = Math.min(ui.handset.scale, Math.sqrt(MAX_PIXELS / (size.width * size.height)));
    const [width, height] = [Math.ceil(size.width * scale), Math.ceil(size.height * scale)];
    const { ColorType, AlphaType, ColorSpace } = canvasKit;
    const format = { colorType: ColorType.RGBA_8888, alphaType: AlphaType.Unpremul, colorSpace: ColorSpace.SRGB };
    const pixels = render(stage, { x: 0, y: 0, ...size }, scale, (surface) =>
      surface.getCanvas().readPixels(0, 0, { ...format, width, height }),
    );
    if (!pixels) return undefined;
    const canvas = createCanvas(width, height);
    canvas.getContext('2d').putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 0, 0);
    return canvas;
  }

  function reportSize(stage: Stage): void {
    const { onSize } = stage;
    const size = sizeOf(stage);
    if (stage.view && onSize && (onSize.value.width !== size.width || onSize.value.height !== size.height))
      onSize.value = js.copy(size);
  }

  function makeImageSnapshot(id: number, rect?: Rect): object | undefined {
    const { JsiSkImage } = require<{
      JsiSkImage: new (kit: CanvasKit, image: Deletable) => object;
    }>('skia/web/JsiSkImage');
    const area = rect ?? { x: 0, y: 0, ...sizeOf(stageOf(id)) };
    return render(
      stageOf(id),
      area,
      ui.handset.scale,
      (surface) => new JsiSkImage(canvasKit, surface.makeImageSnapshot()),
    );
  }

  const api = {
    REANIMATED_MAGIC_KEY: true,
    setJsiProperty(id: number, name: string, value: unknown) {
      const stage = stageOf(id);
      if (name === 'onSize') return reportSize(Object.assign(stage, { onSize: value }));
      // A picture that the app made is the app's to free.
      if (stage.picture?.isRecorded && stage.picture !== value) release(stage.picture);
      Object.assign(stage, { picture: value, drawn: undefined });
    },
    requestRedraw: noop,
    size: (id: number) => js.copy(sizeOf(stageOf(id))),
    makeImageSnapshot,
    makeImageSnapshotAsync: (id: number, rect?: Rect) => js.promise(() => makeImageSnapshot(id, rect)),
  };
  const widget: Widget = {
    laidOut(_ui, view) {
      const stage = stageOf(view);
      const { width, height } = sizeOf(stage);
      stage.view = view;
      if (width === view.frame.width && height === view.frame.height) return;
      stage.drawn = undefined;
      js.post(() => reportSize(stage));
    },
    unmounted(_ui, view) {
      const { picture } = stageOf(view);
      if (picture?.isRecorded) release(picture);
      stages.delete(Number(view.props.nativeID));
    },
    draw(pen, view) {
      const stage = stageOf(view);
      stage.drawn ??= toPixels(stage);
      if (stage.drawn) pen.drawImage(stage.drawn, 0, 0, view.frame.width, view.frame.height);
    },
  };
  return { api, widget };
}

function release(picture: Picture): void {
  picture.ref?.delete();
  picture.ref = undefined;
}

/** React Native Skia, on the CanvasKit that it depends on. The phone must see the app's node_modules for that. */
export const skia: Library = {
  package: '@shopify/react-native-skia',
  versions: '>=2.0.0-0',
  async modules(run, { folder }): Promise<NativeModules> {
    const { js } = run;
    const engine = folder && findInstalled('canvaskit-wasm', folder);
    if (!engine) return {};
    const canvasKit = await startCanvasKit(js, engine.folder);
    const require = requireInApp(js, path.join(folder, 'lib', 'commonjs'));
    const views = createViews(run, require, canvasKit);
    run.widgets.SkiaPictureView = views.widget;
    return {
      RNSkiaModule: {
        install() {
          Object.assign(js.global, { SkiaApi: createSkiaApi(run, require, canvasKit), SkiaViewApi: views.api });
          return true;
        },
      },
    };
  },
};
