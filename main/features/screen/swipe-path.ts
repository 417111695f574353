// Where the finger of a swipe goes.
import { centreOf, contains, intersect, type Point, type Rect } from '../../../shared/geometry.ts';
import type { Grip } from '../../../shared/probe/screen.ts';
import type { Action } from '../../apps/action.ts';
import { identify } from '../../apps/screen/format.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
import { ToolError } from '../../base/errors.ts';
import { badArguments } from '../../calls/arguments.ts';
import { locate, touchPoint } from './locate.ts';
import { clampTo, safeArea } from './safe-area.ts';

export type Direction = 'up' | 'down' | 'left' | 'right';

/** What the caller asked for, in screenshot pixels. */
interface Wanted {
  direction?: Direction;
  distance?: number;
  ref?: string;
  start?: Point;
  end?: Point;
}

export interface Swipe {
  from: Point;
  to: Point;
  /** The two ends in screenshot pixels. */
  path: Point[];
  direction: Direction;
  /** The element that the caller named. */
  named?: Element;
  /** The named element, if it scrolls that way. Nothing else may move in its place. */
  meant?: Element;
  /** The scroll views under the start point, innermost first. */
  under: Element[];
  startsAtEdge: boolean;
}

export const WAYS = {
  up: { axis: 'y', sign: -1 },
  down: { axis: 'y', sign: 1 },
  left: { axis: 'x', sign: -1 },
  right: { axis: 'x', sign: 1 },
} as const;
/** A finger that moves less than this taps. */
export const MIN_POINTS = 12;
const EDGE_POINTS = 6;
const SEARCH_POINTS = 16;

const areaOf = ({ frame }: Element) => frame.width * frame.height;
const scrollersOf = ({ elements }: Screen) => elements.filter(({ kind, touchAt }) => kind === 'scroll' && touchAt);

function directionOf(from: Point, to: Point): Direction {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  return Math.abs(dx) > Math.abs(dy) ? (dx < 0 ? 'left' : 'right') : dy < 0 ? 'up' : 'down';
}

/** Where a finger ends that goes `length` this way, or as far as the safe area lets it. */
function endOf(from: Point, safe: Rect, direction: Direction, length: number): Point {
  const { axis, sign } = WAYS[direction];
  return { ...from, [axis]: clampTo(safe, { ...from, [axis]: from[axis] + sign * length })[axis] };
}

/** The start, inside `within` and the safe area, of a stroke through their middle. */
function startIn(within: Rect, safe: Rect, direction: Direction, length: number): Point {
  const { axis, sign } = WAYS[direction];
  const area = intersect(within, safe) ?? within;
  const centre = centreOf(area);
  const reach = Math.max(0, Math.min(length, area[axis === 'x' ? 'width' : 'height'] - 2 * EDGE_POINTS)) / 2;
  return { ...centre, [axis]: centre[axis] - sign * reach };
}

/** Other starts in `within`, nearest to `best` first. Those that leave the stroke less than its length come last. */
function startsNear(best: Point, within: Rect, safe: Rect, direction: Direction, length: number): Point[] {
  const { axis } = WAYS[direction];
  const { x, y, width, height } = intersect(within, safe) ?? within;
  const steps = (size: number, count: number) =>
    Array.from({ length: count + 1 }, (_, step) => EDGE_POINTS + ((size - 2 * EDGE_POINTS) * step) / count);
  const count = (side: 'x' | 'y', size: number) => (side === axis ? Math.ceil(size / SEARCH_POINTS) : 4);
  const wayFrom = (start: Point) => Math.abs(endOf(start, safe, direction, length)[axis] - start[axis]);
  const cost = (start: Point) => Math.hypot(start.x - best.x, start.y - best.y) + 10 * (length - wayFrom(start));
  return steps(height, count('y', height))
    .flatMap((down) => steps(width, count('x', width)).map((across) => ({ x: x + across, y: y + down })))
    .filter((start) => wayFrom(start) >= Math.min(length, 3 * MIN_POINTS))
    .sort((a, b) => cost(a) - cost(b));
}

/** A start from which the drag goes to `element`, and not to a map or a list inside it, nor to what lies over it. */
async function gripOn(
  action: Action,
  element: Element,
  starts: Point[],
  direction: Direction,
): Promise<Point | undefined> {
  if (action.start.screen.source !== 'runtime' || element.native) return starts[0];
  const grips = await action.ask('gripsOf', element.key, starts, WAYS[direction].axis);
  // Whatever moves inside a row or a card is how that element answers a swipe.
  const tiers: Grip[][] = element.scroll ? [['free'], ['contested']] : [['free', 'contested', 'taken']];
  const at = tiers.map((tier) => grips.findIndex((grip) => tier.includes(grip))).find((index) => index >= 0);
  // A text that lets touches pass is swiped through the view behind it.
  return at === undefined ? (element.scroll ? undefined : element.touchAt) : starts[at];
}

async function chooseStart(
  action: Action,
  element: Element,
  isNamed: boolean,
  way: Direction,
  length: number,
): Promise<Point> {
  const safe = safeArea(action.start.screen);
  const best = startIn(element.frame, safe, way, length);
  const start = await gripOn(action, element, [best, ...startsNear(best, element.frame, safe, way, length)], way);
  if (start ?? !isNamed) return start ?? best;
  throw new ToolError(
    'blocked',
    `All of ${identify(element, action.format)} that is in reach is taken up by views that would get the swipe. No touch was sent.`,
    { hint: 'Tap the element that you want, which scrolls to it, or swipe by coordinates.' },
  );
}

/** With no ref and no start point, the swipe goes through the largest view that scrolls that way. */
export async function placeSwipe(action: Action, wanted: Wanted): Promise<Swipe> {
  const {
    format,
    start: { screen },
  } = action;
  const { space } = screen;
  const { direction: way = 'up', ref, start, end } = wanted;
  const named = ref ? locate(screen, { ref }, format) : undefined;
  if (named) touchPoint({ ...named, disabled: false }, format);

  const { axis } = WAYS[way];
  const safe = safeArea(screen);
  const length = space.lengthToPoints(wanted.distance ?? space.size[axis === 'x' ? 'width' : 'height'] / 3);
  const [largest] = scrollersOf(screen)
    .filter(({ scroll }) => scroll?.axis === axis && scroll.max > 0)
    .sort((a, b) => areaOf(b) - areaOf(a));
  const subject = start ? undefined : (named ?? largest);
  const from = subject
    ? await chooseStart(action, subject, subject === named, way, length)
    : start
      ? space.toPoints(start)
      : startIn(safe, safe, way, length);
  const to = end ? space.toPoints(end) : endOf(from, safe, way, length);
  const direction = directionOf(from, to);
  if (!end && (direction !== way || Math.abs(to[axis] - from[axis]) < MIN_POINTS))
    throw badArguments(
      `There is too little way for a swipe ${way}; it would be a tap.`,
      'Give a longer distance, or start further from the edge.',
    );
  const under = scrollersOf(screen)
    .filter(({ frame }) => contains(frame, from))
    .sort((a, b) => areaOf(a) - areaOf(b));
  const path = [from, to].map((point) => space.toPixels(point));
  const meant = named?.scroll?.axis === axis ? named : undefined;
  return { from, to, path, direction, named, meant, under, startsAtEdge: !contains(safe, from) };
}
