// The views of a screen in the order in which they are drawn, with what each inherits. Sight and touch both read it.
import { keepsChildren, staysMounted, zIndexOf } from '../../../shared/flattening.ts';
import type { Insets, Point, Rect } from '../../../shared/geometry.ts';
import { alphaOf } from './colours.ts';
import { clipsChildren, type HostNode, type HostTree, type HostWindow } from './host-tree.ts';
import { isMirrored, shapeOf, slopOf, withTransform, type Matrix, type Shape } from './shapes.ts';

export interface Layer {
  node: HostNode;
  /** Its place among all the layers of the screen, bottom first. */
  order: number;
  /** Its own opacity and that of the views around it, together. */
  opacity: number;
  /** The most that `opacity` may be, while a native animation changes it. */
  peakOpacity: number;
  matrix?: Matrix;
  shape: Shape;
  slop?: Insets;
  /** The nearest layer that clips it. */
  clipper?: Layer;
  /** Whether it is mounted, and `pointerEvents` lets it take a touch. */
  takesTouches: boolean;
  /** Whether `pointerEvents` lets its children take one. */
  admitsTouches: boolean;
}

export interface Layers {
  /** Bottom first. */
  all: Layer[];
  byNode: Map<HostNode, Layer>;
}

/** UIKit gives no touch to a view that is fainter than this. */
const MIN_TOUCHABLE_OPACITY = 0.01;
const CELL_POINTS = 48;
const MAX_COLUMNS = 256;

const cellOf = (points: number) => Math.floor(points / CELL_POINTS);

/** Finds the layers at a point without looking at all of them. */
export class LayerGrid {
  private readonly cells: Layer[][] = [];

  add(layer: Layer, box: Rect): void {
    for (let row = cellOf(box.y); row <= cellOf(box.y + box.height); row++)
      for (let column = cellOf(box.x); column <= cellOf(box.x + box.width); column++)
        (this.cells[row * MAX_COLUMNS + column] ??= []).push(layer);
  }

  /** The layers that may be at `point`, in the order in which they were added. */
  near({ x, y }: Point): Layer[] {
    return this.cells[cellOf(y) * MAX_COLUMNS + cellOf(x)] ?? [];
  }
}

/** The top window, and those below it as long as touches pass through. */
export function openWindows({ windows }: HostTree): HostWindow[] {
  let first = windows.length - 1;
  while (first > 0 && windows[first]?.passesTouches) first--;
  return windows.slice(Math.max(0, first));
}

/** What Fabric leaves of a view: all of it, a view with no children, or nothing. */
function mountingOf({ name, props, style, parent }: HostNode): 'whole' | 'bare' | 'none' {
  if (name !== 'RCTView' || props.accessible || parent?.props.collapsableChildren === false) return 'whole';
  const both = { ...style, ...props, pointerEvents: props.pointerEvents ?? style.pointerEvents };
  if (keepsChildren(both)) return 'whole';
  return staysMounted(both, alphaOf(style.backgroundColor) > 0) ? 'bare' : 'none';
}

function pointerEventsOf({ name, props, style }: HostNode): unknown {
  // The header's config is `box-none` in React, but the native bar takes touches.
  if (name === 'RNSScreenStackHeaderConfig' && !props.hidden) return 'auto';
  // Android disables a read-only field, and gives no touch to a disabled view.
  if (name === 'AndroidTextInput' && props.editable === false) return 'none';
  return props.pointerEvents ?? style.pointerEvents;
}

function ownOpacity({ style }: HostNode): number {
  const showsBack = style.backfaceVisibility === 'hidden' && isMirrored(withTransform(undefined, style.transform));
  if (showsBack || style.display === 'none') return 0;
  return typeof style.opacity === 'number' ? Math.max(0, Math.min(1, style.opacity)) : 1;
}

function toLayer(tree: HostTree, node: HostNode, outer: Layer | undefined, isMounted: boolean): Layer {
  const opacity = ownOpacity(node);
  const peakOpacity = node.isFading ? 1 : opacity;
  const matrix = withTransform(outer?.matrix, node.style.transform);
  const mode =
    tree.system.iosMajor !== undefined && peakOpacity < MIN_TOUCHABLE_OPACITY ? 'none' : pointerEventsOf(node);
  const isOpen = mode !== 'none' && outer?.admitsTouches !== false;
  return {
    node,
    order: 0,
    opacity: opacity * (outer?.opacity ?? 1),
    peakOpacity: peakOpacity * (outer?.peakOpacity ?? 1),
    matrix,
    shape: shapeOf(node, matrix),
    slop: slopOf(node.props.hitSlop),
    clipper: outer && clipsChildren(outer.node) ? outer : outer?.clipper,
    takesTouches: isOpen && isMounted && mode !== 'box-none',
    admitsTouches: isOpen && mode !== 'box-only',
  };
}

function stack(tree: HostTree): Layers {
  const layers: Layers = { all: [], byNode: new Map() };
  type Entry = { layer: Layer; keepsChildren: boolean; zIndex: number };

  // How a view that is off screen is mounted matters only to the order of what it holds.
  const holdsZIndex = new Set<HostNode>();
  for (const { style, parent } of tree.all)
    for (let above = style.zIndex ? parent : undefined; above && !holdsZIndex.has(above); above = above.parent)
      holdsZIndex.add(above);

  function gather(nodes: HostNode[], outer: Layer | undefined, entries: Entry[]): Entry[] {
    for (const node of nodes) {
      const mounting =
        tree.system.flattensViews && (node.visible ?? holdsZIndex.has(node)) ? mountingOf(node) : 'whole';
      const layer = toLayer(tree, node, outer, mounting !== 'none');
      const entry = { layer, keepsChildren: mounting === 'whole', zIndex: zIndexOf(node.style) };
      let at = entries.length;
      while (at > 0 && (entries[at - 1]?.zIndex ?? 0) > entry.zIndex) at--;
      entries.splice(at, 0, entry);
      if (!entry.keepsChildren) gather(node.children, layer, entries);
    }
    return entries;
  }

  function add(nodes: HostNode[], outer?: Layer): void {
    for (const entry of gather(nodes, outer, [])) {
      const { layer } = entry;
      layer.order = layers.all.push(layer);
      layers.byNode.set(layer.node, layer);
      if (entry.keepsChildren && layer.node.children.length) add(layer.node.children, layer);
    }
  }

  for (const { nodes } of tree.windows) add(nodes);
  return layers;
}

export const layersOf = (tree: HostTree): Layers => (tree.layers ??= stack(tree));
