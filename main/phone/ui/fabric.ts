import type { NativeModule } from '../modules/host.ts';
import { hitTest, screenRect, scrollOf } from './geometry.ts';
import { handleOf, nodeOf, type NodeHandle } from './node-handle.ts';
import { textOf } from './text.ts';
import { PRIORITY, type EventHandler, type Ui } from './ui.ts';
import { ancestry, descendants, type Props, type View } from './view.ts';
import { measuringOrigin, pageOrigin } from './windows.ts';

/** A node, or the root tag of a surface. */
type Reference = NodeHandle | number;
type Measured = (...values: number[]) => void;

const POSITION = { disconnected: 1, preceding: 2, following: 4, contains: 8, containedBy: 16 };
const TAG_NAMES: Record<string, string> = { RCTText: 'Paragraph', RCTVirtualText: 'Text', RCTImageView: 'Image' };

/** React sends prop changes as a diff in which null removes a prop. */
const patch = (props: Props, diff?: Props): Props =>
  Object.fromEntries(
    Object.entries({ ...props, ...diff }).filter(([, value]) => value !== null && value !== undefined),
  );

function clone(handle: NodeHandle, keepsChildren: boolean, diff?: Props): NodeHandle {
  const { family, props, children } = nodeOf(handle);
  for (const key of Object.keys(diff ?? {})) delete family.state.nativeProps?.[key];
  return handleOf({ family, props: diff ? patch(props, diff) : props, children: keepsChildren ? [...children] : [] });
}

export function dispatchCommand(ui: Ui, node: NodeHandle, name: string, args: never[]): void {
  const { view } = nodeOf(node).family;
  view?.widget.commands?.[name]?.(ui, view, ...args);
}

/** The two interfaces that React renders and measures through: `nativeFabricUIManager` and the NativeDOMCxx module. */
export function createFabric(ui: Ui): { uiManager: NativeModule; dom: NativeModule } {
  const viewOf = (reference?: Reference) =>
    (typeof reference === 'number' ? ui.surfaces.get(reference) : reference && nodeOf(reference))?.family.view;
  const laidOut = (reference: Reference) => {
    const view = viewOf(reference);
    return view?.laidOut && ancestry(view).every((level) => level.props.display !== 'none') ? view : undefined;
  };
  const query =
    <T>(fallback: T, read: (view: View, flag: boolean) => T) =>
    (reference: Reference, flag = true) => {
      const view = laidOut(reference);
      return view ? read(view, flag) : fallback;
    };
  const windowRect = query([0, 0, 0, 0], (view, transformed) => {
    const { x, y, width, height } = screenRect(view, transformed);
    const origin = measuringOrigin(view, ui);
    return [x - origin.x, y - origin.y, width, height];
  });
  const pageRect = query([0, 0, 0, 0, 0, 0], (view) => {
    const { x, y, width, height } = screenRect(view);
    const origin = pageOrigin(view);
    return [view.frame.x, view.frame.y, width, height, x - origin.x, y - origin.y];
  });

  const shared = {
    getBoundingClientRect: windowRect,
    measure: (reference: Reference, callback: Measured) => callback(...pageRect(reference)),
    measureInWindow: (reference: Reference, callback: Measured) => callback(...windowRect(reference)),
    measureLayout(reference: Reference, relativeTo: Reference, onFail: () => void, onSuccess: Measured) {
      const path = ancestry(laidOut(reference));
      const depth = path.findIndex((view) => view === laidOut(relativeTo));
      if (!path[0] || depth < 0) return onFail();
      const sum = (axis: 'x' | 'y') => path.slice(0, depth).reduce((total, view) => total + view.frame[axis], 0);
      onSuccess(sum('x'), sum('y'), path[0].frame.width, path[0].frame.height);
    },
    compareDocumentPosition(first: Reference, second: Reference) {
      const [a, b] = [viewOf(first), viewOf(second)];
      if (!a || !b || a.family.rootTag !== b.family.rootTag) return POSITION.disconnected;
      if (a === b) return 0;
      if (ancestry(b).includes(a)) return POSITION.containedBy | POSITION.following;
      if (ancestry(a).includes(b)) return POSITION.contains | POSITION.preceding;
      const order = descendants(ancestry(a).at(-1) ?? a);
      return order.indexOf(a) < order.indexOf(b) ? POSITION.following : POSITION.preceding;
    },
    setNativeProps: (node: NodeHandle, props: Props) => ui.setNativeProps(nodeOf(node).family, props),
  };

  const uiManager = {
    ...shared,
    createNode: (tag: number, name: string, rootTag: number, props: Props, handle: object) =>
      handleOf({
        family: { tag, name, rootTag, handle, state: {} },
        props: patch(ui.resolveColours(props)),
        children: [],
      }),
    cloneNode: (node: NodeHandle) => clone(node, true),
    cloneNodeWithNewProps: (node: NodeHandle, diff: Props) => clone(node, true, ui.resolveColours(diff)),
    cloneNodeWithNewChildren: (node: NodeHandle) => clone(node, false),
    cloneNodeWithNewChildrenAndProps: (node: NodeHandle, diff: Props) => clone(node, false, ui.resolveColours(diff)),
    createChildSet: () => [],
    appendChild: (parent: NodeHandle, child: NodeHandle) => void nodeOf(parent).children.push(nodeOf(child)),
    appendChildToSet: (set: NodeHandle[], child: NodeHandle) => void set.push(child),
    completeRoot: (rootTag: number, set: NodeHandle[]) => ui.commit(rootTag, Array.from(set, nodeOf)),
    registerEventHandler: (handler: EventHandler) => void (ui.handler = handler),
    dispatchCommand: (node: NodeHandle, name: string, args: never[]) =>
      ui.js.post(() => dispatchCommand(ui, node, name, args)),
    findNodeAtPoint(node: NodeHandle, x: number, y: number, callback: (handle: object | null) => void) {
      const view = laidOut(node);
      const origin = view && screenRect(view);
      callback((origin && hitTest(view, { x: origin.x + x, y: origin.y + y })?.family.handle) ?? null);
    },
    findShadowNodeByTag_DEPRECATED(tag: number) {
      const view = ui.viewWithTag(tag);
      return view ? handleOf({ family: view.family, props: view.props, children: [] }) : null;
    },
    setIsJSResponder: (_node: NodeHandle, isResponder: boolean, blockNative: boolean) =>
      void (ui.touches.nativeGesturesBlocked = isResponder && blockNative),
    configureNextLayoutAnimation: (_config: unknown, done: () => void) => ui.js.post(done),
    sendAccessibilityEvent() {},
    unstable_DefaultEventPriority: PRIORITY.default,
    unstable_DiscreteEventPriority: PRIORITY.discrete,
    unstable_ContinuousEventPriority: PRIORITY.continuous,
    unstable_IdleEventPriority: PRIORITY.idle,
    unstable_getCurrentEventPriority: () => ui.priority,
  };

  const subtree = (reference: Reference) => [viewOf(reference)].flatMap((view) => (view ? descendants(view) : []));
  const dom = {
    ...shared,
    linkRootNode(rootTag: number, handle: object) {
      ui.surface(rootTag).family.handle = handle;
      return handleOf(ui.surface(rootTag));
    },
    isConnected: (reference: Reference) => Boolean(viewOf(reference)),
    getParentNode: (reference: Reference) =>
      typeof reference !== 'number' && nodeOf(reference).family.name === 'RootView'
        ? nodeOf(reference).family.rootTag
        : viewOf(reference)?.parent?.family.handle,
    getChildNodes: (reference: Reference) =>
      viewOf(reference)?.children.flatMap((child) => child.family.handle ?? []) ?? [],
    getElementById: (rootTag: number, id: string) =>
      subtree(rootTag).find((view) => view.props.nativeID === id)?.family.handle,
    getTagName(node: NodeHandle) {
      const { name } = nodeOf(node).family;
      return `RN:${TAG_NAMES[name] ?? name.replace(/^RCT/, '')}`;
    },
    getTextContent(reference: Reference) {
      const view = viewOf(reference);
      return view ? (view.props.text ?? textOf(view)) : '';
    },
    getBorderWidth: query([0, 0, 0, 0], ({ border }) => [border.top, border.right, border.bottom, border.left]),
    getInnerSize: query([0, 0], ({ frame, border }) => [
      frame.width - border.left - border.right,
      frame.height - border.top - border.bottom,
    ]),
    getScrollPosition: query([0, 0], (view) => [scrollOf(view).x, scrollOf(view).y]),
    getScrollSize: query([0, 0], ({ frame, children: [content] }) => [
      Math.max(frame.width, content?.frame.width ?? 0),
      Math.max(frame.height, content?.frame.height ?? 0),
    ]),
    getOffset: query<unknown[]>([undefined, 0, 0], (view) => [view.parent?.family.handle, view.frame.y, view.frame.x]),
    hasPointerCapture: () => false,
    setPointerCapture() {},
    releasePointerCapture() {},
  };

  return { uiManager, dom };
}
