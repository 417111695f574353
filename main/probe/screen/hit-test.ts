// Which view takes a touch.
import { intersect, type Point, type Rect } from '../../../shared/geometry.ts';
import type { HostNode, HostTree } from './host-tree.ts';
import { LayerGrid, layersOf, openWindows, type Layer } from './layers.ts';
import { boxWithSlop, holdsTouch } from './shapes.ts';

/** A clipping view lets touches in its slop through to the children that it hides there. */
function touchBox({ node, shape, slop, clipper }: Layer, screen: Rect): Rect | undefined {
  let { clip } = node;
  for (let outer = clipper; outer; outer = outer.clipper) if (outer.slop) clip = screen;
  return clip && intersect(slop ? boxWithSlop(shape, slop) : node.frame, clip);
}

function mapTouches(tree: HostTree): LayerGrid {
  const grid = new LayerGrid();
  const open = openWindows(tree);
  for (const layer of layersOf(tree).all) {
    const box = layer.takesTouches && open.includes(layer.node.window) && touchBox(layer, tree.screen);
    if (box) grid.add(layer, box);
  }
  return grid;
}

function isTouchedAt(layer: Layer, point: Point): boolean {
  for (let level: Layer | undefined = layer; level; level = level.clipper)
    if (!holdsTouch(level.shape, point, level.slop)) return false;
  return true;
}

/** The topmost view that would get a touch at `point`, by React Native's rules. */
export function hitTest(tree: HostTree, point: Point): HostNode | undefined {
  const layers = (tree.touchMap ??= mapTouches(tree)).near(point);
  for (let index = layers.length - 1; index >= 0; index--) {
    const layer = layers[index] as Layer;
    if (isTouchedAt(layer, point)) return layer.node;
  }
  return undefined;
}

export function isWithin(node: HostNode | undefined, ancestor: HostNode): boolean {
  for (let level = node; level; level = level.parent) if (level === ancestor) return true;
  return false;
}
