import { contains, type Point } from '../../../shared/geometry.ts';
import type { HostNode, HostTree } from './host-tree.ts';

const pointerEventsOf = ({ props, style }: HostNode) => props.pointerEvents ?? style.pointerEvents;

/** The topmost of `nodes`, or of their descendants, that would get a touch at `point`, by React Native's rules. */
function hitAmong(nodes: HostNode[], point: Point): HostNode | undefined {
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index] as HostNode;
    const mode = pointerEventsOf(node);
    if (mode === 'none') continue;
    const child = mode === 'box-only' ? undefined : hitAmong(node.children, point);
    if (child) return child;
    if (mode !== 'box-none' && node.visible && contains(node.visible, point)) return node;
  }
  return undefined;
}

/** Only the top window takes touches. */
export const hitTest = (tree: HostTree, point: Point): HostNode | undefined =>
  hitAmong(tree.windows[tree.windows.length - 1]?.nodes ?? [], point);

export function isWithin(node: HostNode | undefined, ancestor: HostNode): boolean {
  for (let level = node; level; level = level.parent) if (level === ancestor) return true;
  return false;
}
