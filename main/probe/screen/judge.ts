// The one judgement of sight and touch, for native views and for pages. Each supplies the facts about a point.
import { contains, type Point, type Rect } from '../../../shared/geometry.ts';
import { KEYBOARD, TRANSPARENT, type ScreenElement } from '../../../shared/screen.ts';

export type Reach = Pick<ScreenElement, 'seen' | 'hiddenBy' | 'dimmed' | 'touchAt' | 'blockedBy'>;

/** What is painted over an element at one point. */
export interface Shade<View> {
  /** The share of the element's light that gets through. */
  light: number;
  cover?: View;
}

/** An element, as questions about the points of its visible part. */
export interface Subject<View> {
  /** The points to try, best first, and those at which to look for it if they are others. */
  spots: Point[];
  sightSpots?: Point[];
  isControl: boolean;
  isTransparent: boolean;
  shadeAt(point: Point): Shade<View>;
  /** Whether a touch there would go where one meant for the element should. */
  takesTouchAt(point: Point): boolean;
  nameCover(cover: View): string;
  nameBlocker(point: Point): string;
}

/** Nobody can make out what is fainter than this. */
export const MIN_SEEN_OPACITY = 0.02;
/** Under covers that let less light through, an element is hidden. */
const MIN_LIGHT = 0.08;
/** Under covers that let less light through, it is in the background. */
const FULL_LIGHT = 0.9;

/** A grid over a box, from the middle outwards. */
export function spotsIn({ x, y, width, height }: Rect, shares: number[]): Point[] {
  const spots: Point[] = [];
  for (const down of shares) for (const across of shares) spots.push({ x: x + width * across, y: y + height * down });
  return spots;
}

function brightest<View>(subject: Subject<View>, spots: Point[]): Shade<View> | undefined {
  let best: Shade<View> | undefined;
  for (const spot of spots) {
    const shade = subject.shadeAt(spot);
    if (!best || shade.light > best.light) best = shade;
    if (best.light >= FULL_LIGHT) break;
  }
  return best;
}

/** The keyboard is blamed only for what would be seen or touched without it. */
export function judgeReach<View>(subject: Subject<View>, keyboard?: Rect): Reach {
  const { spots, sightSpots = spots, isControl, isTransparent } = subject;
  const [first] = spots;
  if (!first) return {};
  const isFree = (spot: Point) => !keyboard || !contains(keyboard, spot);
  const shade = isTransparent ? undefined : brightest(subject, sightSpots);
  const light = shade?.light ?? 0;
  const isDimmed = light < FULL_LIGHT;
  const isHidden = light < MIN_LIGHT;
  // A text is touched only where it is seen. A control takes a touch whether or not it is.
  const takesTouch = (spot: Point) =>
    subject.takesTouchAt(spot) && (isControl || subject.shadeAt(spot).light >= MIN_LIGHT);
  const reach: Reach = {};
  const mayBeTouched = isControl || !isHidden;
  const touchAt = mayBeTouched ? spots.find((spot) => isFree(spot) && takesTouch(spot)) : undefined;
  if (touchAt) reach.touchAt = touchAt;
  else if (mayBeTouched) reach.blockedBy = keyboard && spots.some(takesTouch) ? KEYBOARD : subject.nameBlocker(first);

  const isBehind = isDimmed && !touchAt && reach.blockedBy !== KEYBOARD;
  const isUnderKeyboard = keyboard && (brightest(subject, sightSpots.filter(isFree))?.light ?? 0) < MIN_LIGHT;
  if (isHidden || (isUnderKeyboard && isBehind))
    reach.hiddenBy = shade?.cover ? subject.nameCover(shade.cover) : TRANSPARENT;
  else if (isUnderKeyboard) reach.hiddenBy = KEYBOARD;
  else reach.seen = true;
  if (reach.seen && isBehind) reach.dimmed = true;
  return reach;
}
