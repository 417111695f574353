import { outline } from '../../paint/box.ts';
import type { Widget } from '../../ui/view.ts';
import type { Library } from '../library.ts';

/** Each tint's grey, and its opacity at full intensity. */
const TINTS: [names: RegExp, grey: number, opacity: number][] = [
  [/^(dark|systemMaterialDark)$/, 25, 0.69],
  [/^(light|extraLight|system(UltraThin|Thick)?MaterialLight)$/, 249, 0.78],
  [/^regular$/, 179, 0.82],
  [/^systemThinMaterialLight$/, 199, 0.78],
  [/^systemThinMaterial$/, 199, 0.97],
  [/^systemChromeMaterial$/, 255, 0.75],
  [/^systemChromeMaterialLight$/, 255, 0.97],
  [/^systemChromeMaterialDark$/, 0, 0.75],
  [/^systemUltraThinMaterial$/, 191, 0.44],
  [/^systemThickMaterial$/, 153, 0.97],
  [/^systemThickMaterialDark$/, 37, 0.9],
  [/^systemThinMaterialDark$/, 37, 0.7],
  [/^systemUltraThinMaterialDark$/, 37, 0.55],
];

/** On Android it is only a tint, unless the app chooses a method of blurring and, from SDK 55, what to blur. */
const blurView: Widget = {
  draw(pen, view) {
    const {
      tint,
      intensity = 50,
      blurReductionFactor = 4,
      blurMethod,
      blurTargetId,
      experimentalBlurMethod,
    } = view.props;
    const method = experimentalBlurMethod ?? (blurTargetId === undefined ? 'none' : blurMethod);
    if (method !== 'none') {
      pen.save();
      pen.clip(outline(view));
      const { a, b } = pen.getTransform();
      pen.resetTransform();
      pen.filter = `blur(${(Number(intensity) / Number(blurReductionFactor)) * Math.hypot(a, b)}px)`;
      pen.drawImage(pen.canvas, 0, 0);
      pen.restore();
    }
    const [, grey = 255, opacity = 0.44] = TINTS.find(([names]) => names.test(String(tint))) ?? [];
    pen.fillStyle = `rgba(${grey},${grey},${grey},${(opacity * Number(intensity)) / 100})`;
    pen.fill(outline(view));
  },
};

export const blur: Library = {
  package: 'expo-blur',
  versions: '*',
  widgets: {
    ViewManagerAdapter_ExpoBlurView: blurView,
    ViewManagerAdapter_ExpoBlur_ExpoBlurView: blurView,
    ViewManagerAdapter_ExpoBlur_ExpoBlurTargetView: {},
  },
};
