import { intersect, type Rect } from '../../../shared/geometry.ts';
import { nameOf, TAG, type Fiber, type Props } from '../react/fiber.ts';

/** A native view as React sees it, measured. */
export interface HostNode {
  key: string;
  name: string;
  fiber: Fiber;
  props: Props;
  style: Props;
  frame: Rect;
  /** The part of the frame that its clipping ancestors and the screen leave. */
  visible?: Rect;
  parent?: HostNode;
  /** Bottom first. */
  children: HostNode[];
  /** Set inside React Native's LogBox. */
  inLogBox: boolean;
}

export interface HostTree {
  /** Each React root and each open modal, bottom first. */
  windows: { name: string; nodes: HostNode[] }[];
  /** Every node, in document order. */
  all: HostNode[];
  complete: boolean;
}

export interface HostPlatform {
  screen: Rect;
  keyOf(fiber: Fiber): string;
  measure(fiber: Fiber): Rect | undefined;
}

const MAX_FIBERS = 100_000;
const MODAL = /^(RCT)?ModalHostView$/;
const SCROLLER = /ScrollView$/;

export const isScroller = (name: string): boolean => SCROLLER.test(name);

function flatten(style: unknown, into: Props): Props {
  if (Array.isArray(style)) style.forEach((part) => flatten(part, into));
  else if (style) Object.assign(into, style);
  return into;
}

/** A native stack keeps every screen mounted, and shows the last one plus what lies under a transparent one. */
function isCoveredScreen(screen: Fiber, parent: HostNode | undefined, stackTops: Map<HostNode, Fiber[]>): boolean {
  if (screen.memoizedProps?.activityState === 0) return true;
  if (parent?.name !== 'RNSScreenStack') return false;
  if (!stackTops.has(parent)) {
    const screens = hostChildren(parent.fiber);
    let first = screens.length - 1;
    while (first > 0 && /transparent|sheet/i.test(String(screens[first]?.memoizedProps?.stackPresentation))) first--;
    stackTops.set(parent, screens.slice(first));
  }
  return !stackTops.get(parent)?.includes(screen);
}

function hostChildren(parent: Fiber, found: Fiber[] = []): Fiber[] {
  for (let child = parent.child; child; child = child.sibling) {
    if (child.tag === TAG.hostComponent) found.push(child);
    else hostChildren(child, found);
  }
  return found;
}

interface Place {
  fiber: Fiber;
  parent?: HostNode;
  siblings: HostNode[];
  clip?: Rect;
  inLogBox: boolean;
}

/** Walks the fibers that are shown. It borrows the app's thread, so it has a budget and admits running out. */
export function readHostTree(roots: Fiber[], platform: HostPlatform): HostTree {
  const tree: HostTree = { windows: [], all: [], complete: true };
  const stackTops = new Map<HostNode, Fiber[]>();
  let visited = 0;

  function enterHost(place: Place): Place | undefined {
    const { fiber, parent } = place;
    const name = fiber.type as string;
    const props = fiber.memoizedProps ?? {};
    const style = flatten(props.style, {});
    if (style.display === 'none' || (/^RNS(Modal)?Screen$/.test(name) && isCoveredScreen(fiber, parent, stackTops)))
      return undefined;
    if (MODAL.test(name)) {
      if (props.visible === false) return undefined;
      const nodes: HostNode[] = [];
      tree.windows.push({ name: 'a modal', nodes });
      return { ...place, parent: undefined, siblings: nodes, clip: platform.screen };
    }
    const frame = platform.measure(fiber) ?? { x: 0, y: 0, width: 0, height: 0 };
    const visible = place.clip && intersect(frame, place.clip);
    const node: HostNode = {
      key: platform.keyOf(fiber),
      name,
      fiber,
      props,
      style,
      frame,
      visible,
      parent,
      children: [],
      inLogBox: place.inLogBox,
    };
    const zIndex = Number(style.zIndex) || 0;
    let at = place.siblings.length;
    while (at > 0 && (Number(place.siblings[at - 1]?.style.zIndex) || 0) > zIndex) at--;
    place.siblings.splice(at, 0, node);
    tree.all.push(node);
    if (name === 'RCTText') return undefined;
    return {
      ...place,
      parent: node,
      siblings: node.children,
      clip: style.overflow === 'hidden' || isScroller(name) ? visible : place.clip,
    };
  }

  function enter(place: Place): Place | undefined {
    const { fiber } = place;
    if (fiber.tag === TAG.hostComponent) return enterHost(place);
    if (fiber.tag === TAG.offscreen && fiber.memoizedState !== null) return undefined;
    const opensLogBox =
      !place.inLogBox &&
      typeof fiber.type === 'function' &&
      /^_?LogBox(Notification|Inspector)Container$/.test(nameOf(fiber.type) ?? '');
    return opensLogBox ? { ...place, inLogBox: true } : place;
  }

  for (const root of roots) {
    const nodes: HostNode[] = [];
    tree.windows.push({ name: 'another screen', nodes });
    const pending: Place[] = [{ fiber: root, siblings: nodes, clip: platform.screen, inLogBox: false }];
    for (let place = pending.pop(); place; place = pending.pop()) {
      if (++visited > MAX_FIBERS) return { ...tree, complete: false };
      const { sibling, child } = place.fiber;
      if (sibling) pending.push({ ...place, fiber: sibling });
      const inside = enter(place);
      if (inside && child) pending.push({ ...inside, fiber: child });
    }
  }
  tree.windows = tree.windows.filter(({ nodes }) => nodes.length);
  return tree;
}
