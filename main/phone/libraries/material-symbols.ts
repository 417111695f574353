import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { NativeModules } from '../modules/host.ts';
import { css } from '../paint/shapes.ts';
import type { Run } from '../run/run.ts';
import { renderGlyphs } from './fonts.ts';
import type { Library } from './library.ts';

const VARIANTS: Record<string, string> = { rounded: 'Rounded', sharp: 'Sharp' };

/** Finds a symbol's glyph and font among the package's own. */
function symbolsIn({ ui }: Run, folder: string) {
  let codePoints: Map<string, string> | undefined;
  const fileOf = (name: string) => path.join(folder, 'assets', 'fonts', `MaterialSymbols${name}`);
  return (name: string, variant = '', weight = 0) => {
    codePoints ??= new Map(
      readFileSync(fileOf('Outlined.codepoints'), 'utf8')
        .split('\n')
        .map((line) => line.split(' ') as [string, string]),
    );
    const face = `${VARIANTS[variant] ?? 'Outlined'}_${Number(weight) || 400}`;
    const fontFamily = `MaterialSymbols${face}`;
    if (!ui.fonts.has(fontFamily))
      ui.fonts.embed(fontFamily, { file: fileOf(`${face}.ttf`), weight: 400, isItalic: false });
    const code = codePoints.get(name);
    return { glyph: code ? String.fromCodePoint(parseInt(code, 16)) : name, fontFamily };
  };
}

/** React Navigation 8's icons. */
export const materialSymbols: Library = {
  package: '@react-navigation/native',
  versions: '>=8.0.0-0',
  modules(run, { folder }): NativeModules {
    if (!folder) return {};
    const symbol = symbolsIn(run, folder);
    run.widgets.ReactNavigationMaterialSymbolView = {
      draw(pen, { props, frame }, ui) {
        const { glyph, fontFamily } = symbol(String(props.name), props.variant as string, Number(props.weight));
        ui.fonts.apply(pen, { fontFamily, fontSize: Number(props.size) });
        pen.fillStyle = css(props.color);
        // A symbol fills its em, and stands on the baseline.
        pen.fillText(glyph, 0, frame.height);
      },
    };
    const getImageSource = (name: string, variant: string, weight: number, size: number, colour: { value: number }) => {
      const { glyph, fontFamily } = symbol(name, variant, weight);
      return renderGlyphs(run, glyph, { fontFamily, size, lineHeight: size, color: colour.value }).uri;
    };
    return { ReactNavigationMaterialSymbolModule: { getImageSource } };
  },
};
