import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { createCanvas } from '@napi-rs/canvas';
import { findInstalled } from '../linking/match.ts';
import { css } from '../paint/shapes.ts';
import type { Run } from '../run/run.ts';
import type { Fonts } from '../ui/fonts.ts';
import type { Library } from './library.ts';

/** An entry of expo-font's config plugin: a file or folder, or a family with a file for each weight. */
type PluginFont = string | { fontFamily: string; fontDefinitions: { path: string; weight: number; style?: string }[] };

interface GlyphOptions {
  fontFamily?: string;
  size?: number;
  lineHeight?: number;
  color?: number;
}

const ASSET_FONT = /^(?<family>.+?)(?<bold>_bold)?(?<italic>_italic)?\.[ot]tf$/i;

/** As for `assets/fonts` in an APK, a file's name is its family, and a suffix gives its style. */
function embedAssets(fonts: Fonts, fileOrFolder: string): void {
  const stats = statSync(fileOrFolder, { throwIfNoEntry: false });
  if (!stats) return;
  const files = stats.isDirectory()
    ? readdirSync(fileOrFolder).map((name) => path.join(fileOrFolder, name))
    : [fileOrFolder];
  for (const file of files) {
    const { family, bold, italic } = ASSET_FONT.exec(path.basename(file))?.groups ?? {};
    if (family) fonts.embed(family, { file, weight: bold ? 700 : 400, isItalic: Boolean(italic) });
  }
}

function pluginFonts({ plan }: Run): PluginFont[] {
  const { plugins = [] } = (plan.manifest?.extra.expoClient ?? {}) as { plugins?: unknown[] };
  const [, options] = (plugins.find((plugin) => Array.isArray(plugin) && plugin[0] === 'expo-font') ?? []) as [
    string?,
    { fonts?: PluginFont[]; android?: { fonts?: PluginFont[] } }?,
  ];
  return [...(options?.fonts ?? []), ...(options?.android?.fonts ?? [])];
}

/** Each `@react-native-vector-icons/NAME` package brings its fonts to the build. */
function iconFolders(project: string): string[] {
  const common = findInstalled('@react-native-vector-icons/common', project);
  const scopes = [path.join(project, 'node_modules', '@react-native-vector-icons'), path.dirname(common?.folder ?? '')];
  return scopes
    .filter((scope) => path.isAbsolute(scope) && existsSync(scope))
    .flatMap((scope) => readdirSync(scope).map((name) => path.join(scope, name, 'fonts')));
}

/** Glyphs as a PNG file, which is how an icon gets into a native tab bar or header. */
export function renderGlyphs(
  { ui, storage }: Run,
  glyphs: string,
  { fontFamily, size = 24, lineHeight, color }: GlyphOptions,
) {
  const { scale } = ui.handset;
  const style = { fontFamily, fontSize: size * scale };
  const ruler = createCanvas(1, 1).getContext('2d');
  ui.fonts.apply(ruler, style);
  const { width, fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = ruler.measureText(glyphs);
  const height = lineHeight ? lineHeight * scale : ascent + descent;
  const canvas = createCanvas(Math.ceil(width) || 1, Math.ceil(height) || 1);
  const pen = canvas.getContext('2d');
  ui.fonts.apply(pen, style);
  pen.fillStyle = css(color);
  pen.fillText(glyphs, 0, (height + ascent - descent) / 2);
  const uri = `file://${storage.appFolder}/cache/${randomUUID()}.png`;
  storage.write(uri, canvas.toBuffer('image/png'));
  return { uri, width: canvas.width / scale, height: canvas.height / scale, scale };
}

function iconModule(run: Run) {
  const getImageForFontSync = (fontFamily: string, glyph: string, size: number, color: number) =>
    renderGlyphs(run, glyph, { fontFamily, size, color }).uri;
  return {
    getImageForFontSync,
    getImageForFont: (...args: Parameters<typeof getImageForFontSync>) =>
      run.js.promise(() => getImageForFontSync(...args)),
  };
}

/** The fonts that a native build would embed. */
const embeddedFonts: Library = {
  package: 'react-native',
  versions: '*',
  modules(run) {
    const { project } = run.plan;
    const { fonts } = run.ui;
    if (!project) return {};
    for (const folder of [...iconFolders(project), path.join(project, 'android/app/src/main/assets/fonts')])
      embedAssets(fonts, folder);
    for (const font of pluginFonts(run))
      if (typeof font === 'string') embedAssets(fonts, path.resolve(project, font));
      else
        for (const { path: file, weight, style } of font.fontDefinitions)
          fonts.embed(font.fontFamily, { file: path.resolve(project, file), weight, isItalic: style === 'italic' });
    return {};
  },
};

const vectorIcons: Library = {
  package: 'react-native-vector-icons',
  versions: '*',
  modules(run, { folder }) {
    if (folder) embedAssets(run.ui.fonts, path.join(folder, 'Fonts'));
    return { RNVectorIcons: iconModule(run), RNVectorIconsModule: iconModule(run) };
  },
};

/** Version 13 answers with the file alone. */
const expoFontUtils = (versions: string, answer: (image: { uri: string }) => unknown): Library => ({
  package: 'expo-font',
  versions,
  expoModules: (run) => ({
    ExpoFontUtils: {
      renderToImageAsync: (glyphs: string, options: GlyphOptions) =>
        run.js.promise(() => run.js.copy(answer(renderGlyphs(run, glyphs, options)))),
    },
  }),
});

export const fontLibraries: Library[] = [
  embeddedFonts,
  vectorIcons,
  expoFontUtils('13', ({ uri }) => uri),
  expoFontUtils('>=14', (image) => image),
];
