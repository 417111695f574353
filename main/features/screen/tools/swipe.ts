import { z } from 'zod';
import { centreOf, contains, intersect, type Point, type Rect } from '../../../../shared/geometry.ts';
import { isPress } from '../../../../shared/probe/screen.ts';
import { describeScroll, identify, scrolled, type ScreenFormat } from '../../../apps/screen/format.ts';
import { locate, steadiestSelector, touchPoint } from '../locate.ts';
import type { Element, Screen } from '../../../apps/screen/screen.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool } from '../services.ts';
import { need } from '../../../devices/device.ts';
import { device, ref } from '../../../calls/common-arguments.ts';
import { beginAction, gestureOptions, isUnverified, judgeAbsence, runGesture } from '../gesture.ts';
import { clampTo, safeArea } from '../safe-area.ts';
import { after, plain, pointOf } from '../../../../shared/phrases.ts';
import { percent, step } from '../../../calls/flow-steps.ts';

type Direction = 'up' | 'down' | 'left' | 'right';

const WAYS = {
  up: { axis: 'y', sign: -1 },
  down: { axis: 'y', sign: 1 },
  left: { axis: 'x', sign: -1 },
  right: { axis: 'x', sign: 1 },
} as const;
const DEFAULT_DURATION_MS = 300;
/** A finger that moves less than this taps. */
const MIN_POINTS = 12;
const EDGE_POINTS = 6;

const areaOf = ({ frame }: Element) => frame.width * frame.height;
const scrollersOf = ({ elements }: Screen) => elements.filter(({ kind, touchAt }) => kind === 'scroll' && touchAt);

function directionOf(from: Point, to: Point): Direction {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  return Math.abs(dx) > Math.abs(dy) ? (dx < 0 ? 'left' : 'right') : dy < 0 ? 'up' : 'down';
}

/** Why a scroll view cannot follow a finger that moves this way; undefined when it can, or may. */
function whyStuck({ scroll, disabled }: Element, direction: Direction): string | undefined {
  const { axis, sign } = WAYS[direction];
  if (!scroll) return undefined;
  if (scroll.axis !== axis) return `only scrolls ${scroll.axis === 'x' ? 'left and right' : 'up and down'}`;
  if (disabled) return 'has scrolling turned off';
  if (scroll.max === 0) return 'has nothing to scroll: its content fits';
  const isAtEdge = sign > 0 ? scrolled(scroll) <= 1 : scrolled(scroll) >= scroll.max - 1;
  return isAtEdge ? `is already ${describeScroll(scroll)}` : undefined;
}

/** A stroke through the middle of `within`, starting inside it, and inside the safe area all the way. */
function strokeIn(within: Rect, safe: Rect, direction: Direction, length: number): [Point, Point] {
  const { axis, sign } = WAYS[direction];
  const area = intersect(within, safe) ?? within;
  const centre = centreOf(area);
  const reach = Math.max(0, Math.min(length, area[axis === 'x' ? 'width' : 'height'] - 2 * EDGE_POINTS)) / 2;
  const from = { ...centre, [axis]: centre[axis] - sign * reach };
  return [from, { ...from, [axis]: clampTo(safe, { ...from, [axis]: from[axis] + sign * length })[axis] }];
}

function whyNothingMoved(screen: Screen, under: Element[], direction: Direction, format: ScreenFormat): string {
  if (screen.source !== 'runtime') return 'with no runtime to ask, the reason is unknown';
  const scroller = under.find(({ scroll }) => scroll?.axis === WAYS[direction].axis) ?? under[0];
  if (!scroller)
    return `there is no scroll view under the start point${screen.overlay ? `, and ${screen.overlay} is open` : ''}`;
  return `${identify(scroller, format)} ${whyStuck(scroller, direction) ?? 'could scroll, so something else took the gesture'}`;
}

export const swipe = defineTool({
  name: 'swipe',
  group: 'act',
  description: 'Swipe or scroll, in a direction or between two points. Says what moved, or why nothing did.',
  effect: 'act',
  listed: true,
  input: z.strictObject({
    direction: z
      .enum(['up', 'down', 'left', 'right'])
      .optional()
      .describe("The finger's; up (default) shows what is below"),
    distance: z.number().positive().optional(),
    ref,
    startX: z.number().optional(),
    startY: z.number().optional(),
    endX: z.number().optional(),
    endY: z.number().optional(),
    durationMs: z.number().min(1).max(10_000).optional(),
    delta: z.number().positive().optional(),
    ...gestureOptions,
    device,
  }),
  phrase: ({ direction, startX, startY, endX, endY }, target) => [
    'Swipe',
    plain(direction),
    after('from', pointOf(startX, startY)),
    after('to', pointOf(endX, endY)),
    after('on', target),
  ],
  // The duration is always written, because Maestro's default is another, and a list flings further after a quicker swipe.
  record({ durationMs = 300 }, { target: { path = [] }, size }) {
    const [start, end] = [path[0], path.at(-1)];
    if (!start || !end || path.length < 2) return undefined;
    return [step('swipe', { start: percent(start, size), end: percent(end, size), duration: durationMs })];
  },
  async run(input, context) {
    const { app, call, aim, vault } = context;
    const { startX, startY, endX, endY, durationMs = DEFAULT_DURATION_MS } = input;
    const pointOf = (x?: number, y?: number) => (x === undefined || y === undefined ? undefined : { x, y });
    const [start, end] = [pointOf(startX, startY), pointOf(endX, endY)];
    if (
      (!start && (startX ?? startY ?? endX ?? endY) !== undefined) ||
      (!end && (endX ?? endY) !== undefined) ||
      (start && input.ref)
    )
      throw badArguments(
        'These arguments do not describe one swipe.',
        'Give a direction, alone or with a ref or with startX and startY; or all four coordinates.',
      );
    const touch = need(await app().needDevice(call), 'touch');
    const action = await beginAction(context, input.ref, {
      lenient: !input.ref,
      system: !(end && isUnverified(input)),
      blind: !input.ref && isUnverified(input),
    });
    const { before } = action;
    const { space } = before;
    const named = input.ref ? locate(before, { ref: input.ref }, { vault }) : undefined;
    if (named) touchPoint({ ...named, disabled: false }, { vault });

    const wanted = input.direction ?? 'up';
    const { axis, sign } = WAYS[wanted];
    const safe = safeArea(before);
    const length = space.lengthToPoints(input.distance ?? space.size[axis === 'x' ? 'width' : 'height'] / 3);
    const [largest] = scrollersOf(before)
      .filter(({ scroll }) => scroll?.axis === axis && scroll.max > 0)
      .sort((a, b) => areaOf(b) - areaOf(a));
    let [from, to] = strokeIn((named ?? largest)?.frame ?? safe, safe, wanted, length);
    if (start) {
      from = space.toPoints(start);
      to = end
        ? space.toPoints(end)
        : { ...from, [axis]: clampTo(safe, { ...from, [axis]: from[axis] + sign * length })[axis] };
    }
    const direction = directionOf(from, to);
    if (!end && (direction !== wanted || Math.abs(to[axis] - from[axis]) < MIN_POINTS))
      throw badArguments(
        `There is too little way for a swipe ${wanted}; it would be a tap.`,
        'Give a longer distance, or start further from the edge.',
      );

    const under = scrollersOf(before)
      .filter(({ frame }) => contains(frame, from))
      .sort((a, b) => areaOf(a) - areaOf(b));
    const path = [from, to].map((point) => space.toPixels(point));
    const sent = `${direction} ${path.map(({ x, y }) => `(${x},${y})`).join(' -> ')}`;
    aim({
      label: named?.label ?? direction,
      frame: named && space.rectToPixels(named.frame),
      path,
      selector: named && steadiestSelector(before, named, { vault }),
    });
    return runGesture(
      action,
      {
        ...input,
        tool: 'swipe',
        sent: `a swipe ${sent}`,
        // When the system takes a gesture at the edge, the app first sees only its touch end.
        after: contains(safe, from) ? 'effect' : 'sight',
        // A map or a web view moves without the tree knowing.
        needsPixels: !under.some(({ scroll }) => scroll?.axis === WAYS[direction].axis),
        perform: () => touch.drag(from, to, durationMs, call, { stepPoints: input.delta }),
        judge(outcome) {
          const absence = judgeAbsence(`swiped ${sent}`, outcome);
          if (absence) return absence;
          const { after, changed, stirred, repainted, reactions } = outcome;
          const moves = under.flatMap((was) => {
            const now = after?.elements.find(({ key }) => key === was.key)?.scroll;
            const points = now && was.scroll ? Math.abs(now.offset - was.scroll.offset) : 0;
            return points >= 1
              ? `${identify(was, { vault })} scrolled ${space.toPixels({ x: points, y: 0 }).x} px`
              : [];
          });
          const press = reactions.find(isPress);
          if (!moves.length && press && Math.hypot(to.x - from.x, to.y - from.y) >= MIN_POINTS)
            return {
              headline: `swiped ${sent}: nothing scrolled, and the app took it as a press: ${press.event} ran`,
              errorCode: 'missed',
              hint: 'Start the swipe on something that scrolls that way.',
            };
          if (moves.length || changed || repainted)
            return { headline: `swiped ${sent}: ${moves[0] ?? (changed ? 'the screen changed' : 'pixels changed')}` };
          const headline = `swiped ${sent}: nothing moved; ${whyNothingMoved(before, under, direction, { vault })}`;
          // A pull to refresh may leave the same rows behind.
          return stirred
            ? { headline }
            : { headline, errorCode: 'no_effect', hint: 'Swipe another way, or give the ref of the scroll view.' };
        },
      },
      context,
    );
  },
});
