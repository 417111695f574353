// The package has its whole API on CanvasKit, for the web. This adds what its native build has besides.
import { readFileSync } from 'node:fs';
import { noop } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import { robotoFile, ROBOTO_WEIGHTS } from '../../ui/fonts.ts';
import type { CanvasKit, Deletable, Require, Wrapped } from './engine.ts';

export type Picture = Wrapped<Deletable | undefined>;
type Method = (...args: never[]) => unknown;

interface Font {
  getTextWidth(text: string): number;
  getGlyphIDs(text: string): number[];
  ref: { getGlyphBounds(ids: number[]): Float32Array };
}

interface FontProvider {
  registerFont(typeface: object, family: string): void;
  matchFamilyStyle(family: string, style?: { weight?: number }): object;
}

interface Skia {
  Data: { fromBytes(bytes: Uint8Array): object; fromURI(uri: string): Promise<object> };
  Typeface: { MakeFreeTypeFaceFromData(data: object): object };
  TypefaceFontProvider: { Make(): FontProvider };
  FontMgr: { System(): FontProvider };
  ParagraphBuilder: { Make(style?: object, fonts?: FontProvider): object };
  Picture: { MakePicture(bytes: Uint8Array | null): Picture | null };
  SVG: Record<string, Method>;
  Font(typeface?: object, size?: number): Font;
  XYWHRect(x: number, y: number, width: number, height: number): object;
  PictureRecorder(): Wrapped<Deletable> & { beginRecording(): object; finishRecordingAsPicture(): Picture };
  Recorder(): object;
}

interface Recorder {
  commands: object[];
  drawBox(box: object, shadows: object[]): void;
}

const NATIVE_OBJECT = { REANIMATED_MAGIC_KEY: true };

/** Worklets get an object itself, and not a copy, if it has the mark and its prototype has not. */
function markAsNative(bases: Record<string, new (...args: never[]) => object>): void {
  for (const name of ['Host', 'BaseHostObject', 'HostObject'])
    bases[name] = class extends bases[name]! {
      readonly REANIMATED_MAGIC_KEY = true;
    };
}

/** Roboto is the system's one font. */
function addFonts(skia: Skia, bytesInApp: (bytes: Uint8Array) => Uint8Array): void {
  const faces = new Map<number, object>();
  const roboto = (wanted = 400) => {
    const weight = ROBOTO_WEIGHTS.find((known) => known >= wanted) ?? 900;
    const data = () => skia.Data.fromBytes(bytesInApp(readFileSync(robotoFile('latin', weight))));
    const face = faces.get(weight) ?? skia.Typeface.MakeFreeTypeFaceFromData(data());
    faces.set(weight, face);
    return face;
  };
  let system: FontProvider | undefined;
  const systemFonts = () => {
    if (system) return system;
    system = skia.TypefaceFontProvider.Make();
    for (const weight of ROBOTO_WEIGHTS) system.registerFont(roboto(weight), 'Roboto');
    system.matchFamilyStyle = (_family, style) => roboto(style?.weight);
    return system;
  };
  const [makeFont, makeParagraph] = [skia.Font.bind(skia), skia.ParagraphBuilder.Make.bind(skia.ParagraphBuilder)];
  skia.FontMgr.System = systemFonts;
  skia.ParagraphBuilder.Make = (style, fonts = systemFonts()) => makeParagraph(style, fonts);
  skia.Font = (typeface, size) => makeFont(typeface ?? roboto(), size);
}

function addMeasuring(skia: Skia, fontPrototype: object): void {
  Object.assign(fontPrototype, {
    measureText(this: Font, text: string) {
      // Each glyph has a left, a top, a right and a bottom.
      const edges = Array.from(this.ref.getGlyphBounds(this.getGlyphIDs(text)));
      const top = Math.min(0, ...edges.filter((_, at) => at % 4 === 1));
      const bottom = Math.max(0, ...edges.filter((_, at) => at % 4 === 3));
      return skia.XYWHRect(0, top, this.getTextWidth(text), bottom - top);
    },
  });
}

/** The native recorder takes the same calls as the package's own, which reads shared values as it plays. */
function addRecorder(skia: Skia, require: Require): void {
  const { Recorder } = require<{ Recorder: new () => Recorder }>('sksg/Recorder/Recorder');
  const { replay } = require<{ replay(this: void, context: object, commands: object[]): void }>('sksg/Recorder/Player');
  const { createDrawingContext } = require<{
    createDrawingContext(this: void, skia: Skia, paints: Wrapped<Deletable>[], canvas: object): object;
  }>('sksg/Recorder/DrawingContext');

  skia.Recorder = () => {
    const recorder = new Recorder();
    const drawBox = recorder.drawBox.bind(recorder);
    return Object.assign(recorder, {
      ...NATIVE_OBJECT,
      applyUpdates: noop,
      reset: () => void recorder.commands.splice(0),
      drawBox: (box: object, shadows: object[]) =>
        drawBox(
          box,
          shadows.map((shadow) => ('props' in shadow ? shadow : { props: shadow })),
        ),
      /** Later versions give a picture to draw into. WebAssembly's memory is freed by hand. */
      play(target: Picture = { ...NATIVE_OBJECT, ref: undefined }) {
        const pictures = skia.PictureRecorder();
        const paints: Wrapped<Deletable>[] = [];
        replay(createDrawingContext(skia, paints, pictures.beginRecording()), recorder.commands);
        target.ref?.delete();
        target.ref = pictures.finishRecordingAsPicture().ref;
        for (const used of [pictures, ...paints]) used.ref.delete();
        return Object.assign(target, { isRecorded: true });
      },
    });
  };
  const makePicture = skia.Picture.MakePicture.bind(skia.Picture);
  skia.Picture.MakePicture = (bytes) => (bytes ? makePicture(bytes) : { ...NATIVE_OBJECT, ref: undefined });
}

/** The `SkiaApi` global. */
export function createSkiaApi({ js, network, missing }: Run, require: Require, canvasKit: CanvasKit): object {
  markAsNative(require('skia/web/Host'));
  const skia = require<{ JsiSkApi(canvasKit: CanvasKit): Skia }>('skia/web/index').JsiSkApi(canvasKit);
  const bytesInApp = (bytes: Uint8Array) => new js.global.Uint8Array(bytes);
  addFonts(skia, bytesInApp);
  addMeasuring(skia, require<{ JsiSkFont: { prototype: object } }>('skia/web/JsiSkFont').JsiSkFont.prototype);
  addRecorder(skia, require);
  skia.Data.fromURI = (uri) => js.promise(async () => skia.Data.fromBytes(bytesInApp(await network.read(uri))));
  // The web build has a browser draw these. Null is the answer for an SVG that cannot be read.
  for (const method of ['MakeFromData', 'MakeFromString'])
    skia.SVG[method] = () => {
      missing.note('Skia SVG');
      return null;
    };
  return Object.assign(skia, NATIVE_OBJECT);
}
