import type { ErrorCode } from '../../../../shared/error-codes.ts';
import { centreOf, type Point } from '../../../../shared/geometry.ts';
import { isControl } from '../../../apps/screen/format.ts';
import type { Element, Screen } from '../../../apps/screen/screen.ts';
import { mayBeTapped, takerOf } from '../../screen/locate.ts';
import { swipe as swipeTool } from '../../screen/tools/swipe.ts';
import { tap } from '../../screen/tools/tap.ts';
import {
  direction,
  flag,
  integer,
  milliseconds,
  number,
  point,
  type Direction,
  type FlowPoint,
} from '../format/fields.ts';
import { NEEDS_SELECTOR, selector, selectorFields, selects } from '../format/selector.ts';
import type { Target } from '../run/target.ts';
import { defineCommand, options } from './command.ts';

const LONG_PRESS_MS = 3000;
const SWIPE_MS = 400;
/** After a quicker swipe, a list flings past rows that were never on screen. */
const QUICKEST_SEARCH_MS = 350;
const MAX_CENTRING_SWIPES = 4;
/** A button is often enabled by a render that is just behind the step before. */
const ENABLE_WAIT_MS = 1000;
/** Maestro's gestures pass whether or not anything follows. */
const NO_EFFECT: ErrorCode[] = ['no_effect'];
const UNANSWERED: ErrorCode[] = [...NO_EFFECT, 'missed'];

const share = (x: number, y: number): FlowPoint => ({ x, y, isRelative: true });
const STROKES: Record<Direction, [FlowPoint, FlowPoint]> = {
  left: [share(0.9, 0.5), share(0.1, 0.5)],
  right: [share(0.1, 0.5), share(0.9, 0.5)],
  down: [share(0.5, 0.2), share(0.5, 0.9)],
  up: [share(0.5, 0.5), share(0.5, 0.1)],
};
const OPPOSITE = { up: 'down', down: 'up', left: 'right', right: 'left' } as const;

const tapOptions = options({
  ...selectorFields,
  point: point.optional(),
  repeat: integer(1, 100).default(1),
  // Every tap waits for the app to settle and is checked to have arrived, which is what these four are for.
  delay: milliseconds.optional(),
  retryTapIfNoChange: flag.optional(),
  waitToSettleTimeoutMs: milliseconds.optional(),
  waitUntilVisible: flag.optional(),
}).refine((input) => input.point ?? selects(input), NEEDS_SELECTOR);

const tapping = (how: { duration?: number; count?: number }) =>
  defineCommand({
    short: 'text',
    input: tapOptions,
    async run(input, { target }) {
      let found = selects(input) ? await target.need(input, undefined, mayBeTapped) : undefined;
      if (found) found = { ...found, element: takerOf(found.screen, found.element) };
      if (found?.element.disabled && input.enabled === undefined)
        found = (await target.find({ ...input, enabled: true }, ENABLE_WAIT_MS, mayBeTapped)) ?? found;
      const { element, screen } = found ?? { screen: await target.look() };
      let at = input.point
        ? await target.toPixels(input.point, screen, element)
        : screen.space.toPixels(element ? (element.touchAt ?? centreOf(element.frame)) : { x: 0, y: 0 });
      // Only a control that is enabled must answer.
      const mustAnswer = element && !input.point && isControl(element) && !element.disabled;
      // Only the tool knows how to keep clear of the links in a text.
      const isByRef = element && (mustAnswer || (!input.point && element.overLinks && !element.disabled));
      const { data } = await target.invoke(
        tap,
        { ...(isByRef ? { ref: element.ref } : at), ...how },
        mustAnswer ? NO_EFFECT : UNANSWERED,
      );
      if (data) at = screen.space.toPixels(data.target.at);
      for (let round = 1; round < input.repeat; round++) await target.invoke(tap, { ...at, ...how }, UNANSWERED);
      return element?.disabled ? 'it is disabled' : undefined;
    },
  });

const drag = (target: Target, from: Point, to: Point, durationMs: number) =>
  target.invoke(swipeTool, { startX: from.x, startY: from.y, endX: to.x, endY: to.y, durationMs }, NO_EFFECT);

async function stroke(
  target: Target,
  screen: Screen,
  [from, to]: [FlowPoint, FlowPoint],
  durationMs = SWIPE_MS,
): Promise<void> {
  await drag(target, await target.toPixels(from, screen), await target.toPixels(to, screen), durationMs);
}

const swipe = defineCommand({
  input: options({
    direction: direction.optional(),
    from: selector.optional(),
    start: point.optional(),
    end: point.optional(),
    duration: integer(1, 10_000).default(SWIPE_MS),
    waitToSettleTimeoutMs: milliseconds.optional(),
  }).refine(
    ({ direction: way, from, start, end }) => (way ? !start && !end : start && end && !from),
    'needs either direction, or start and end',
  ),
  async run({ direction: way = 'up', from, start, end, duration }, { target }) {
    if (!from) return stroke(target, await target.look(), start && end ? [start, end] : STROKES[way], duration);
    const { screen, element } = await target.need(from);
    const origin = screen.space.toPixels(element.touchAt ?? centreOf(element.frame));
    const edge = await target.toPixels(STROKES[way][1], screen);
    await drag(
      target,
      origin,
      way === 'up' || way === 'down' ? { ...origin, y: edge.y } : { ...origin, x: edge.x },
      duration,
    );
  },
});

/** Whether an element that scrolls in has come clear of the last 30% of the screen. */
function isNearCentre({ frame }: Element, { space }: Screen, way: Direction): boolean {
  const { x, y } = space.toPixels(centreOf(frame));
  const along = way === 'up' || way === 'down' ? y / space.size.height : x / space.size.width;
  return way === 'down' || way === 'right' ? along < 0.7 : along > 0.3;
}

const scrollUntilVisible = defineCommand({
  input: options({
    element: selector,
    direction: direction.default('down'),
    timeout: milliseconds.default(20_000),
    speed: number(0, 100).default(40),
    visibilityPercentage: number(0, 100).default(100),
    centerElement: flag.default(false),
    waitToSettleTimeoutMs: milliseconds.optional(),
  }),
  async run({ element: wanted, direction: way, timeout, speed, visibilityPercentage, centerElement }, { target }) {
    let centringSwipes = 0;
    const arrived = await target.until(async () => {
      const {
        screen,
        elements: [element],
      } = await target.matches(wanted);
      const isShown = element && (element.shown ?? 1) * 100 >= visibilityPercentage - 1;
      if (isShown && (!centerElement || isNearCentre(element, screen, way) || centringSwipes++ >= MAX_CENTRING_SWIPES))
        return true;
      await stroke(
        target,
        screen,
        [share(0.5, 0.5), STROKES[OPPOSITE[way]][1]],
        Math.max(QUICKEST_SEARCH_MS, 10 * (100 - speed)),
      );
      return false;
    }, timeout);
    if (!arrived) throw await target.notFound(wanted);
  },
});

export const GESTURE_COMMANDS = {
  tapOn: tapping({}),
  doubleTapOn: tapping({ count: 2 }),
  longPressOn: tapping({ duration: LONG_PRESS_MS }),
  swipe,
  scroll: defineCommand({
    input: options({}),
    run: async (_input, { target }) => stroke(target, await target.look(), STROKES.up),
  }),
  scrollUntilVisible,
};
