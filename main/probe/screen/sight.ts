// What is drawn at a point, and what is drawn over it. `pointerEvents` plays no part in this.
import { intersect, type Point, type Rect } from '../../../shared/geometry.ts';
import { alphaOf } from './colours.ts';
import { isWithin } from './hit-test.ts';
import { isText, type HostNode, type HostTree } from './host-tree.ts';
import { runsUnder, showsNativeContent, textUnder } from './kinds.ts';
import { LayerGrid, layersOf, openWindows, type Layer } from './layers.ts';
import { MIN_SEEN_OPACITY, type Shade } from './judge.ts';
import { holdsPaint } from './shapes.ts';

/** A letter is about half as wide as its font is high, and one of the East Asian scripts is square. */
const LETTER_EMS = 0.5;
const WIDE_LETTERS = /[\u2e80-\uffff]/g;
const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;
const DEFAULT_FONT_SIZE = 14;

/** How much a view's own paint hides, before its opacity. */
function paintOf(node: HostNode): number {
  const { name, props, style } = node;
  if (name === 'RNSScreen' || name.includes('Blur') || showsNativeContent(node)) return 1;
  // An image that is fitted or tinted is a figure on a clear ground.
  const isFigure = /contain|center/.test(String(props.resizeMode ?? props.contentFit)) || Boolean(props.tintColor);
  if (name.includes('Image') && !isFigure) return 1;
  const gradient =
    name.includes('Gradient') && Array.isArray(props.colors) ? Math.min(...props.colors.map(alphaOf)) : 0;
  return Math.max(gradient, alphaOf(style.backgroundColor));
}

export function isDrawnAt(layer: Layer, point: Point): boolean {
  for (let level: Layer | undefined = layer; level; level = level.clipper)
    if (!holdsPaint(level.shape, point, level.node.style.borderRadius)) return false;
  return true;
}

export function isTransparent({ node, peakOpacity }: Layer): boolean {
  if (peakOpacity < MIN_SEEN_OPACITY) return true;
  const { color } = node.style;
  return isText(node.name) && typeof color === 'string' && alphaOf(color) === 0 && !runsUnder(node.fiber).length;
}

export function runsRightToLeft(tree: HostTree, node: HostNode): boolean {
  if (RIGHT_TO_LEFT.test(textUnder(node.fiber))) return true;
  for (let level: HostNode | undefined = node; level; level = level.parent)
    if (level.style.direction === 'rtl' || level.style.direction === 'ltr') return level.style.direction === 'rtl';
  return tree.isRtl === true;
}

/** About where the words of a text are. Its frame is as wide as its parent, however short they are. */
export function inkOf(tree: HostTree, { node, matrix }: Layer): Rect {
  const { name, style, frame, fiber } = node;
  if (!isText(name) || matrix || alphaOf(style.backgroundColor) > 0) return frame;
  const words = textUnder(fiber);
  const { textAlign = 'auto', fontSize = DEFAULT_FONT_SIZE, letterSpacing } = style;
  if (textAlign !== 'center' && runsRightToLeft(tree, node)) return frame;
  const letters = words.length + (words.match(WIDE_LETTERS)?.length ?? 0);
  const width = letters * (Number(fontSize) * LETTER_EMS + (Number(letterSpacing) || 0));
  const padding = (side: string, logical: string) =>
    Number(style[`padding${logical}`] ?? style[`padding${side}`] ?? style.paddingHorizontal ?? style.padding) || 0;
  const [left, right] = [padding('Left', 'Start'), padding('Right', 'End')];
  const spare = frame.width - left - right - width;
  const x = frame.x + left + spare * (textAlign === 'center' ? 0.5 : textAlign === 'right' ? 1 : 0);
  return (spare > 0 && intersect({ ...frame, x, width }, frame)) || frame;
}

/** Returns the function that says what is painted over a layer at a point. What the layer holds is part of it. */
export function createShading(tree: HostTree): (layer: Layer, point: Point) => Shade<HostNode> {
  const grid = new LayerGrid();
  const alphas = new Map<Layer, number>();
  const open = openWindows(tree);
  for (const layer of layersOf(tree).all) {
    const { visible, window } = layer.node;
    const alpha = visible && open.includes(window) ? layer.opacity * paintOf(layer.node) : 0;
    if (!visible || !alpha) continue;
    alphas.set(layer, alpha);
    grid.add(layer, visible);
  }
  return (layer, point) => {
    const shade: Shade<HostNode> = { light: 1 };
    for (const other of grid.near(point)) {
      if (other.order <= layer.order || isWithin(other.node, layer.node) || !isDrawnAt(other, point)) continue;
      shade.light *= 1 - (alphas.get(other) ?? 0);
      shade.cover ??= other.node;
    }
    return shade;
  };
}
