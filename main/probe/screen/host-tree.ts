import { intersect, type Rect, type Size } from '../../../shared/geometry.ts';
import type { Frames } from '../../../shared/screen.ts';
import { nameOf, TAG, type Fiber, type Props } from '../react/fiber.ts';
import { flatStyle } from '../react/style.ts';
import type { LayerGrid, Layers } from './layers.ts';
import { isHiddenScreen, isPresented, TAB_HOST } from './navigators.ts';
import { scrollInsetsOf, type ScrollInsets } from './scroll-insets.ts';
import { tabBarNodes } from './tab-bar.ts';
import { KEYBOARD_BAR, MODAL } from './windows.ts';

/** A native view as React sees it, measured. */
export interface HostNode {
  key: string;
  name: string;
  fiber: Fiber;
  props: Props;
  style: Props;
  frame: Rect;
  /** What its clipping ancestors and the screen leave to it. */
  clip?: Rect;
  /** The part of the frame within `clip`. */
  visible?: Rect;
  /** Set for a scroll view on iOS. */
  insets?: ScrollInsets;
  parent?: HostNode;
  /** In document order. */
  children: HostNode[];
  /** Set inside React Native's LogBox. */
  inLogBox: boolean;
  window: HostWindow;
  /** Its opacity is changing natively, so it may be in sight whatever its style says. */
  isFading?: boolean;
}

/** A React root, or something presented over one. */
export interface HostWindow {
  name: string;
  nodes: HostNode[];
  /** Touches that miss its views go on to the window below. */
  passesTouches?: boolean;
}

export interface HostTree {
  /** Bottom first. */
  windows: HostWindow[];
  /** Every node, in document order. */
  all: HostNode[];
  screen: Rect;
  system: HostSystem;
  complete: boolean;
  /** Screens of navigators that are mounted but not shown. */
  hiddenScreens: number;
  /** The app is laid out from right to left. */
  isRtl?: boolean;
  layers?: Layers;
  touchMap?: LayerGrid;
}

/** What the system that draws the views does its own way. */
export interface HostSystem {
  /** Absent on any other system. */
  iosMajor?: number;
  /** Views that only lay out get no native view. */
  flattensViews?: boolean;
}

export interface HostPlatform {
  screen: Rect;
  /** The app's share of the screen. */
  windowSize?: Size;
  system?: HostSystem;
  keyOf(fiber: Fiber): string;
  measure(fiber: Fiber): Rect | undefined;
  /** Whether the view may really be somewhere else. */
  isUncertain?(fiber: Fiber): boolean;
  /** Whether native code keeps a view out of sight, as a pager does its other pages. */
  hides?(fiber: Fiber, parent?: Fiber): boolean;
  /** What the frames of the view's window rest on. */
  framesOf?(fiber: Fiber): Frames;
  /** The corrections made so far, in words. */
  notes?: string[];
}

export const ROOT_WINDOW = 'another screen';
export const KEYBOARD_BAR_WINDOW = 'a keyboard bar';
const MAX_FIBERS = 100_000;
const LOG_BOX = /^_?LogBox(Notification|Inspector)Container$/;
export const UNMEASURED: Rect = { x: 0, y: 0, width: 0, height: 0 };

export const isScroller = (name: string): boolean => name.endsWith('ScrollView');
export const isText = (name: unknown): boolean => name === 'RCTText' || name === 'RCTSelectableText';
/** A part of a text, which has a tag but no frame. */
export const isRun = (name: unknown): boolean => name === 'RCTVirtualText';
export const clipsChildren = ({ name, style }: HostNode): boolean =>
  style.overflow === 'hidden' || style.overflow === 'scroll' || isScroller(name);

/** Where the children of a fiber go. */
interface Place {
  window: HostWindow;
  parent?: HostNode;
  clip?: Rect;
  inLogBox: boolean;
}

/** Walks the fibers that are shown. It borrows the app's thread, so it has a budget and admits running out. */
export function readHostTree(roots: Fiber[], platform: HostPlatform): HostTree {
  const { screen, system = {} } = platform;
  const tree: HostTree = { windows: [], all: [], screen, system, complete: true, hiddenScreens: 0 };
  const tabHosts: HostNode[] = [];

  function openWindow(name: string, inLogBox: boolean, passesTouches?: boolean): Place {
    const window = { name, nodes: [], passesTouches };
    tree.windows.push(window);
    return { window, clip: screen, inLogBox };
  }

  function enterHost(fiber: Fiber, outer: Place): Place | undefined {
    const name = fiber.type as string;
    if (isRun(name)) return outer;
    const props = fiber.memoizedProps ?? {};
    const style = flatStyle(props.style);
    let place = outer;
    if (name.startsWith('RNS')) {
      if (isHiddenScreen(fiber, place.parent?.fiber)) return void tree.hiddenScreens++;
      if (isPresented(fiber)) place = openWindow('a modal screen', place.inLogBox);
      if (name === 'RNSFullWindowOverlay') return openWindow('an overlay', place.inLogBox, true);
    }
    if (style.display === 'none' || platform.hides?.(fiber, place.parent?.fiber)) return undefined;
    if (name === KEYBOARD_BAR) return openWindow(KEYBOARD_BAR_WINDOW, place.inLogBox, true);
    if (MODAL.test(name)) return props.visible === false ? undefined : openWindow('a modal', place.inLogBox);
    const { parent, clip, window, inLogBox } = place;
    const frame = platform.measure(fiber) ?? UNMEASURED;
    const visible = clip && intersect(frame, clip);
    const key = platform.keyOf(fiber);
    const node: HostNode = {
      key,
      name,
      fiber,
      props,
      style,
      frame,
      clip,
      visible,
      parent,
      children: [],
      inLogBox,
      window,
    };
    (parent?.children ?? window.nodes).push(node);
    tree.all.push(node);
    if (name.startsWith('RNS') && TAB_HOST.test(name)) tabHosts.push(node);
    return { window, inLogBox, parent: node, clip: clipsChildren(node) ? visible : clip };
  }

  function enter(fiber: Fiber, place: Place): Place | undefined {
    if (fiber.tag === TAG.hostComponent) return enterHost(fiber, place);
    if (fiber.tag === TAG.offscreen && fiber.memoizedState !== null) return undefined;
    const opensLogBox = !place.inLogBox && typeof fiber.type === 'function' && LOG_BOX.test(nameOf(fiber.type) ?? '');
    return opensLogBox ? { ...place, inLogBox: true } : place;
  }

  let visited = 0;
  for (const root of roots) {
    const fibers = [root];
    const places = [openWindow(ROOT_WINDOW, false)];
    for (let fiber = fibers.pop(); fiber && tree.complete; fiber = fibers.pop()) {
      const place = places.pop() as Place;
      tree.complete = ++visited <= MAX_FIBERS;
      if (fiber.sibling) {
        fibers.push(fiber.sibling);
        places.push(place);
      }
      const inside = enter(fiber, place);
      if (inside && fiber.child) {
        fibers.push(fiber.child);
        places.push(inside);
      }
    }
  }
  for (const host of tabHosts) host.children.push(...tabBarNodes(host, tree));
  if (system.iosMajor !== undefined)
    for (const node of tree.all) if (isScroller(node.name)) node.insets = scrollInsetsOf(node);
  // A root that renders nothing, as a closed LogBox does, still has React Native's own two wrappers.
  const isEmpty = (nodes: HostNode[]): boolean =>
    nodes.every((node) => node.props.pointerEvents === 'box-none' && isEmpty(node.children));
  tree.windows = tree.windows.filter(({ nodes }) => !isEmpty(nodes));
  return tree;
}
