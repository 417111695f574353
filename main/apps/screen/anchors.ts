// Comparing the frames that a runtime gives with those of the system's accessibility tree.
import { centreOf, type Point, type Rect } from '../../../shared/geometry.ts';
import { isControlKind, type Landing, type ScreenElement } from '../../../shared/screen.ts';

/** An element that both trees show, and how far the system has it from where the runtime does. */
export interface Anchor {
  key: string;
  error: Point;
}

export interface Comparison {
  /** What to add to every frame of the window. */
  error: Point;
  /** The elements that are somewhere else even so, with what remains of their error. */
  strays: Anchor[];
}

/** Each side rounds to pixels by itself. */
const TOLERANCE_POINTS = 1.5;
/** The estimate of a native control is nearer than this, and a page's own button of the same name seldom is. */
const MAX_ESTIMATE_ERROR_POINTS = 120;

export const NO_OFFSET: Point = { x: 0, y: 0 };
export const minus = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });
export const plus = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y });
export const isNear = (a: Point, b: Point): boolean =>
  Math.abs(a.x - b.x) <= TOLERANCE_POINTS && Math.abs(a.y - b.y) <= TOLERANCE_POINTS;

const haveOneSize = (a: Rect, b: Rect) => isNear({ x: a.width, y: a.height }, { x: b.width, y: b.height });
const topToBottom = (a: ScreenElement, b: ScreenElement) => a.frame.y - b.frame.y || a.frame.x - b.frame.x;

/** The systems join texts with commas of their own, and apply `textTransform`. */
const bare = (label: string) => label.toLowerCase().replace(/[\s,]+/g, '');

function namesOf({ testID, label, aliases = [], kind }: ScreenElement): string[] {
  const names = [...(testID ? [`#${testID}`] : []), ...[label, ...aliases].map(bare).filter(Boolean)];
  return names.length || !isControlKind(kind) ? names : [''];
}

function byName(elements: ScreenElement[]): Map<string, ScreenElement[]> {
  const groups = new Map<string, ScreenElement[]>();
  for (const element of elements.toSorted(topToBottom))
    for (const name of new Set(namesOf(element))) if (!groups.get(name)?.push(element)) groups.set(name, [element]);
  return groups;
}

/**
 * Pairs elements of one name and size: the system cuts a frame to what shows of it, and a cut frame has moved its
 * corner. Look-alikes are paired in order, and only where nothing else can be, since a scrolled list shows other ones.
 */
function anchorsOf(own: ScreenElement[], system: ScreenElement[], isUsable: (element: ScreenElement) => boolean) {
  const [ours, theirs] = [byName(own), byName(system)];
  const pairs = own.filter(isUsable).flatMap((element) => {
    const alikeIn = (groups: typeof ours, name: string) =>
      groups.get(name)?.filter(({ frame }) => haveOneSize(frame, element.frame)) ?? [];
    for (const name of namesOf(element)) {
      const [alike, twins] = [alikeIn(ours, name), alikeIn(theirs, name)];
      const twin = alike.length === twins.length ? twins[alike.indexOf(element)] : undefined;
      if (twin) return { key: element.key, error: minus(twin.frame, element.frame), isUnique: twins.length === 1 };
    }
    return [];
  });
  const unique = pairs.filter(({ isUnique }) => isUnique);
  return unique.length ? unique : pairs;
}

/**
 * Undefined when the trees have no element in common. One element that is where it is thought to be clears the window:
 * the others were then moved by something within it, which the window's next screen will not share.
 */
export function compareFrames(
  own: ScreenElement[],
  system: ScreenElement[],
  isUsable: (element: ScreenElement) => boolean,
): Comparison | undefined {
  const anchors: Anchor[] = anchorsOf(own, system, isUsable);
  if (!anchors.length) return undefined;
  const votesFor = (error: Point) => anchors.filter((anchor) => isNear(anchor.error, error)).length;
  const error = votesFor(NO_OFFSET)
    ? NO_OFFSET
    : anchors.map((anchor) => anchor.error).reduce((best, next) => (votesFor(next) > votesFor(best) ? next : best));
  const strays = anchors.filter((anchor) => !isNear(anchor.error, error));
  return { error, strays: strays.map((stray) => ({ key: stray.key, error: minus(stray.error, error) })) };
}

/** The frame that the system gives a control that it draws itself, such as a native tab. */
export function frameOfNative(control: ScreenElement, system: ScreenElement[]): Rect | undefined {
  const names = namesOf(control);
  const distance = ({ frame }: ScreenElement) => {
    const { x, y } = minus(centreOf(frame), centreOf(control.frame));
    return Math.hypot(x, y);
  };
  return system
    .filter((other) => other.touchAt && namesOf(other).some((name) => names.includes(name)))
    .filter((other) => distance(other) < MAX_ESTIMATE_ERROR_POINTS)
    .sort((a, b) => Number(isControlKind(b.kind)) - Number(isControlKind(a.kind)) || distance(a) - distance(b))[0]
    ?.frame;
}

/**
 * How far off the frames are, by a touch that was sent to `sent`. Undefined when the touch's two places disagree, as in a
 * view that is scaled or was moving.
 */
export function errorOfLanding(sent: Point, { byView, byWindow }: Landing): Point | undefined {
  if (isNear(sent, byView)) return NO_OFFSET;
  return isNear(byView, byWindow) ? minus(sent, byView) : undefined;
}
