// Where the finger of a swipe goes.
import { centreOf, contains, intersect, type Point, type Rect } from '../../../shared/geometry.ts';
import type { ScreenFormat } from '../../apps/screen/format.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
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

/** With no ref and no start point, the swipe goes through the largest view that scrolls that way. */
export function placeSwipe(screen: Screen, wanted: Wanted, format: ScreenFormat): Swipe {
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
  const from = start ? space.toPoints(start) : startIn((named ?? largest)?.frame ?? safe, safe, way, length);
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
  return { from, to, path, direction, named, under, startsAtEdge: !contains(safe, from) };
}
