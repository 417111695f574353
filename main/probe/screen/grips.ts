// Where a finger can go down, so that its drag or its tap goes to the element that is meant.
import type { Point } from '../../../shared/geometry.ts';
import type { Grip } from '../../../shared/probe/screen.ts';
import { nameOf, type Fiber } from '../react/fiber.ts';
import { hitTest, isWithin } from './hit-test.ts';
import { isScroller, type HostNode, type HostTree } from './host-tree.ts';
import { spotsIn } from './judge.ts';
import { fromOwners, isGestureButton, kindOf, roleOf, textUnder } from './kinds.ts';
import { scrollStateOf } from './scrolling.ts';
import { runsRightToLeft } from './sight.ts';

const MAX_SPOTS = 40;
const SPOTS = [0.5, 0.08, 0.92, 0.3, 0.7];
const LETTER_EMS = 0.5;
const LINE_EMS = 1.3;
const MIN_STEP_POINTS = 8;

interface Gesture {
  toGestureArray?(): { handlerName?: string }[];
}

/** The names of the handlers that react-native-gesture-handler has on a view. One that cannot be read has an empty name. */
const gesturesOf = ({ name, fiber }: HostNode): string[] =>
  fromOwners(fiber, ({ gesture, onGestureEvent, onHandlerStateChange }, owner) => {
    if (gesture) return (gesture as Gesture).toGestureArray?.().map(({ handlerName = '' }) => handlerName) ?? [''];
    const component = nameOf(owner.type) ?? '';
    return (onGestureEvent ?? onHandlerStateChange) && component.endsWith('GestureHandler') ? [component] : undefined;
  }) ?? (name === 'RNGestureHandlerDetector' ? [''] : []);

function claimOf(node: HostNode, axis: 'x' | 'y'): Grip {
  const { name, props } = node;
  const role = roleOf(node);
  if (isScroller(name)) {
    const scroll = scrollStateOf(node);
    return scroll.axis === axis && scroll.max > 0 && props.scrollEnabled !== false ? 'taken' : 'free';
  }
  if (role === 'map' || role === 'picker') return 'taken';
  if (role === 'slider' || kindOf(node) === 'switch' || name.endsWith('ViewPager'))
    return axis === 'x' ? 'taken' : 'free';
  if (props.onMoveShouldSetResponder ?? props.onMoveShouldSetResponderCapture) return 'contested';
  const isNativeContent = role === 'webview' || role === 'camera' || props.multiline === true;
  return isNativeContent ||
    (!isGestureButton(node) && gesturesOf(node).some((gesture) => !/^(Tap|LongPress)/.test(gesture)))
    ? 'contested'
    : 'free';
}

/** Whether a drag from `point` would be the view's own, or go to something inside it or over it. */
export function gripAt(tree: HostTree, node: HostNode, point: Point, axis: 'x' | 'y'): Grip {
  const hit = hitTest(tree, point);
  if (!isWithin(hit, node)) return 'outside';
  let grip: Grip = 'free';
  for (let inner = hit; inner && inner !== node && grip !== 'taken'; inner = inner.parent) {
    const claim = claimOf(inner, axis);
    if (claim !== 'free') grip = claim;
  }
  return grip;
}

/** Points along the lines of a text, nearest first to where a run would be if all letters were equally wide. */
function spotsForRun(tree: HostTree, node: HostNode, run: Fiber): Point[] {
  const { frame, style } = node;
  const [all, own] = [textUnder(node.fiber), textUnder(run)];
  const fontSize = Number(style.fontSize) || 14;
  const padding = (axis: string) => Number(style[`padding${axis}`] ?? style.padding) || 0;
  const [width, height] = [frame.width - 2 * padding('Horizontal'), frame.height - 2 * padding('Vertical')];
  const lines = Math.max(1, Math.round(height / (Number(style.lineHeight) || fontSize * LINE_EMS)));
  const length = Math.max((lines - 0.8) * width, Math.min(lines * width, all.length * fontSize * LETTER_EMS));
  const expected = (length * (all.indexOf(own) + own.length / 2)) / all.length;
  const step = Math.max(MIN_STEP_POINTS, (0.6 * length * own.length) / all.length);
  const isRtl = runsRightToLeft(tree, node);
  const spots: Point[] = [];
  for (let turn = 0; turn * step < 2 * lines * width; turn++) {
    const along = expected + (turn % 2 ? -1 : 1) * Math.ceil(turn / 2) * step;
    if (along < 0 || along >= lines * width) continue;
    const across = isRtl ? width - (along % width) : along % width;
    const down = ((Math.floor(along / width) + 0.5) * height) / lines;
    spots.push({ x: frame.x + padding('Horizontal') + across, y: frame.y + padding('Vertical') + down });
  }
  return spots;
}

/** Only the handlers of React Native's own pressables can be held back. Any other would take a trial touch for a real one. */
function hearsEveryTouch(node: HostNode): boolean {
  const { name, props } = node;
  if (isScroller(name)) return false;
  const hasOwnResponder = props.onStartShouldSetResponder && props.onResponderRelease && !props.onClick;
  const hearsTaps = gesturesOf(node).some((gesture) => !/^(Pan|Fling|Pinch|Rotation)/.test(gesture));
  return isGestureButton(node) || hearsTaps || Boolean(hasOwnResponder || (props.onTouchStart ?? props.onTouchEnd));
}

/** The points at which to try a touch for a link in `node`, or for `node` itself where it holds links. */
export function trialSpots(tree: HostTree, node: HostNode, run?: Fiber): Point[] {
  for (let level: HostNode | undefined = node; level; level = level.parent) if (hearsEveryTouch(level)) return [];
  const spots = run ? spotsForRun(tree, node, run) : node.visible ? spotsIn(node.visible, SPOTS) : [];
  const reachesIt = (spot: Point) => {
    let hit = hitTest(tree, spot);
    while (hit && hit !== node && !/button|input|switch/.test(kindOf(hit) ?? '')) hit = hit.parent;
    return hit === node;
  };
  return spots.filter(reachesIt).slice(0, MAX_SPOTS);
}
