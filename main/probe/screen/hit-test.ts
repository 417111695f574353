import { contains, intersect, type Insets, type Point, type Rect } from '../../../shared/geometry.ts';
import { nativePointerEvents } from './flattening.ts';
import type { HostNode, HostTree, HostWindow } from './host-tree.ts';

/** For each square of the screen, the views that take touches in it, bottom first. */
export type TouchMap = { node: HostNode; box: Rect }[][];

const CELL_POINTS = 48;
const MAX_COLUMNS = 256;

const cellOf = (points: number) => Math.floor(points / CELL_POINTS);

function touchBox({ props: { hitSlop }, frame, visible, clip }: HostNode): Rect | undefined {
  if (!hitSlop || !clip) return visible;
  const all = typeof hitSlop === 'number' ? hitSlop : 0;
  const { top = all, right = all, bottom = all, left = all } = hitSlop as Partial<Insets>;
  return intersect(
    { x: frame.x - left, y: frame.y - top, width: frame.width + left + right, height: frame.height + top + bottom },
    clip,
  );
}

/** The top window, and those below it as long as touches pass through. */
export function touchableWindows({ windows }: HostTree): HostWindow[] {
  let first = windows.length - 1;
  while (first > 0 && windows[first]?.passesTouches) first--;
  return windows.slice(Math.max(0, first));
}

function mapTouches(tree: HostTree): TouchMap {
  const map: TouchMap = [];
  function add(node: HostNode): void {
    // The header's config is `box-none` in React, but the native bar takes touches.
    const mode =
      node.name === 'RNSScreenStackHeaderConfig' && !node.props.hidden
        ? 'auto'
        : ((node.visible && nativePointerEvents(node, tree)) ?? node.props.pointerEvents ?? node.style.pointerEvents);
    if (mode === 'none') return;
    const box = mode === 'box-none' ? undefined : touchBox(node);
    if (box) {
      const entry = { node, box };
      for (let row = cellOf(box.y); row <= cellOf(box.y + box.height); row++)
        for (let column = cellOf(box.x); column <= cellOf(box.x + box.width); column++)
          (map[row * MAX_COLUMNS + column] ??= []).push(entry);
    }
    if (mode !== 'box-only') node.children.forEach(add);
  }
  for (const { nodes } of touchableWindows(tree)) nodes.forEach(add);
  return map;
}

/** The topmost view that would get a touch at `point`, by React Native's rules, among those that pass `test`. */
export function hitTest(tree: HostTree, point: Point, test?: (node: HostNode) => boolean): HostNode | undefined {
  const cell = (tree.touchMap ??= mapTouches(tree))[cellOf(point.y) * MAX_COLUMNS + cellOf(point.x)] ?? [];
  for (let index = cell.length - 1; index >= 0; index--) {
    const entry = cell[index];
    if (entry && contains(entry.box, point) && (!test || test(entry.node))) return entry.node;
  }
  return undefined;
}

export function isWithin(node: HostNode | undefined, ancestor: HostNode): boolean {
  for (let level = node; level; level = level.parent) if (level === ancestor) return true;
  return false;
}
