// The present values of a view's animated props. React holds only those of the last render.
import type { Modules } from '../modules.ts';
import { quietly } from '../quietly.ts';
import { TAG, type Fiber, type Props } from '../react/fiber.ts';

export interface AnimationSources {
  modules: Modules;
  /** Whether the native driver is moving the value with this tag. */
  isDriven(tag: unknown): boolean;
}

/** A node of Animated's graph. */
interface AnimatedNode {
  __getValue(): unknown;
  __isNative?: boolean;
  __nativeTag?: number;
  _animation?: { __iterations?: number } | null;
  _parent?: AnimatedNode;
  _a?: AnimatedNode;
  _b?: AnimatedNode;
}

type Updater = (() => Props) & { __closure?: Props };

/** What Reanimated's `useAnimatedStyle` and `useAnimatedProps` return. */
interface StyleHandle {
  viewDescriptors: unknown;
  initial: { value: Props; updater: Updater };
  styleUpdaterContainer?: { current?: { __closure?: { updaterFn?: Updater } } };
}

interface Animated {
  props: Props;
  /** The opacity is changing natively, or cannot be read, so the view may be in sight whatever `props` says. */
  isFading?: boolean;
  /** An animation of Animated's is at work on the opacity. */
  isAnimating?: boolean;
  hasHandle?: boolean;
}

/** Frames are measured, so only the props that decide sight, touch and words are read. */
const READ = ['opacity', 'backgroundColor', 'zIndex', 'pointerEvents', 'text'];

const isNode = (value: unknown): value is AnimatedNode => Boolean((value as Partial<AnimatedNode> | null)?.__getValue);
const isHandle = (value: unknown): value is StyleHandle => Boolean((value as Partial<StyleHandle>).viewDescriptors);

/** The values behind a node that have an animation. */
function runningInputs(node?: AnimatedNode): AnimatedNode[] {
  if (!node) return [];
  return node._animation
    ? [node]
    : [...runningInputs(node._parent), ...runningInputs(node._a), ...runningInputs(node._b)];
}

/** The native driver reports a value only when its animation ends, which a loop never does. */
const isAheadOfUs = ({ __isNative, __nativeTag, _animation }: AnimatedNode, sources: AnimationSources) =>
  __isNative === true && (_animation?.__iterations === -1 || sources.isDriven(__nativeTag));

/**
 * Runs a style's function as Reanimated does for a first render, in which an animation gives its end value. Older
 * versions keep only the first render's function, which is no use once it has captured a value of that render.
 */
function runUpdater({ initial, styleUpdaterContainer }: StyleHandle, modules: Modules): Props | undefined {
  const latest = styleUpdaterContainer?.current?.__closure?.updaterFn;
  const captured = initial.updater.__closure ?? {};
  if (!latest && Object.keys(captured).some((name) => !(captured[name] instanceof Object))) return undefined;
  type Util = { initialUpdaterRun?(updater: Updater): Props };
  const util =
    modules.exportsOf<Util>('react-native-reanimated/src/animation/util.ts') ??
    modules.exportsOf<Util>('react-native-reanimated/lib/module/animation/util.js');
  // An updater that throws must not leave Reanimated believing that it is still in a first render.
  return util?.initialUpdaterRun?.(() => quietly(latest ?? initial.updater) ?? {});
}

function readHandle(handle: StyleHandle, into: Animated, { modules }: AnimationSources): void {
  into.hasHandle = true;
  const names = READ.filter((name) => name in handle.initial.value);
  const values = names.length ? runUpdater(handle, modules) : undefined;
  for (const name of names)
    if (values && name in values) into.props[name] = values[name];
    else if (name === 'opacity') into.isFading = true;
}

function read(style: unknown, into: Animated, sources: AnimationSources): void {
  if (Array.isArray(style)) return style.forEach((part) => read(part, into, sources));
  if (!style || typeof style !== 'object') return;
  if (isHandle(style)) return readHandle(style, into, sources);
  if ((style as Props).animationName) into.isFading = true;
  for (const name of READ) {
    const value = (style as Props)[name] as { _isReanimatedSharedValue?: boolean; value?: unknown } | undefined;
    if (isNode(value)) {
      into.props[name] = value.__getValue();
      const running = name === 'opacity' ? runningInputs(value) : [];
      if (running.length) into.isAnimating = true;
      if (running.some((input) => isAheadOfUs(input, sources))) into.isFading = true;
    } else if (value?._isReanimatedSharedValue) into.props[name] = value.value;
    // A later style wins over an earlier one of Animated's, but never over Reanimated's.
    else if (value !== undefined && !into.hasHandle) delete into.props[name];
  }
}

/** Undefined when the components that render this view animate nothing that matters here. */
export function animatedProps(host: Fiber, sources: AnimationSources): Animated | undefined {
  const found: Animated = { props: {} };
  for (let owner = host.return; owner && owner.tag !== TAG.hostComponent; owner = owner.return) {
    const props = owner.tag === TAG.contextProvider ? undefined : owner.memoizedProps;
    read([props?.style, props?.animatedProps], found, sources);
    // A component further out may hand its style to some other view.
    if (found.isFading ?? Object.keys(found.props).length) return found;
  }
  return undefined;
}
