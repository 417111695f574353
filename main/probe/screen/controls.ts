import { isControlKind } from '../../../shared/screen.ts';
import { nameOf, TAG, type Fiber } from '../react/fiber.ts';
import type { HostNode, HostTree } from './host-tree.ts';
import { kindOf } from './kinds.ts';

function outermostControls(node: HostNode, found: HostNode[]): HostNode[] {
  if (isControlKind(kindOf(node))) found.push(node);
  else node.children.forEach((child) => outermostControls(child, found));
  return found;
}

function isRenderedBy(host: Fiber, component: string): boolean {
  for (let owner = host.return; owner && owner.tag !== TAG.hostComponent; owner = owner.return)
    if (owner.tag !== TAG.contextProvider && nameOf(owner.type)?.toLowerCase() === component) return true;
  return false;
}

/** The controls that a component stands for: those inside it, or else the one around it, as for an icon. */
export function findControls(tree: HostTree, component: string, maxDepth: number): string[] {
  const keys = new Set<string>();
  const wanted = component.toLowerCase();
  for (const node of tree.all) {
    if (node.key !== component && !isRenderedBy(node.fiber, wanted)) continue;
    const found = outermostControls(node, []);
    for (let above = node.parent, depth = 0; above && !found.length && depth < maxDepth; above = above.parent, depth++)
      if (isControlKind(kindOf(above))) found.push(above);
    found.forEach(({ key }) => keys.add(key));
  }
  return Array.from(keys);
}

const FAINT_OPACITY = 0.05;
const FAR_POINTS = 200;

/** Whether a field's own style hides it: by opacity, by a size of a point or none, or by a place far off the screen. */
export function isConcealed({ style }: HostNode): boolean {
  const isAtMost = (value: unknown, limit: number) => typeof value === 'number' && value <= limit;
  const isFarOff = [style.left, style.top, style.right, style.bottom].some((offset) => isAtMost(offset, -FAR_POINTS));
  return isAtMost(style.opacity, FAINT_OPACITY) || isAtMost(style.width, 1) || isAtMost(style.height, 1) || isFarOff;
}
