import { z } from 'zod';
import { after, plain, pointOf } from '../../../../shared/phrases.ts';
import type { CallTarget } from '../../../../shared/timeline/call.ts';
import type { Action } from '../../../apps/action.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { device, ref } from '../../../calls/common-arguments.ts';
import { percent, step } from '../../../calls/flow-steps.ts';
import { need } from '../../../devices/device.ts';
import { beginAction, Gesture, gestureOptions, isUnverified, presentGesture, type Plan } from '../gesture.ts';
import { steadiestSelector } from '../locate.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { placeSwipe, WAYS, type Swipe } from '../swipe-path.ts';
import { judgeSwipe, needRoomToMove, wordSwipe } from '../swipe-verdict.ts';

const DEFAULT_DURATION_MS = 300;
const swipeInput = z.strictObject({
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
});

type SwipeInput = z.output<typeof swipeInput>;

const toPoint = (x?: number, y?: number) => (x === undefined || y === undefined ? undefined : { x, y });
const endsOf = ({ startX, startY, endX, endY }: SwipeInput) => ({
  start: toPoint(startX, startY),
  end: toPoint(endX, endY),
});

async function beginSwipe(input: SwipeInput, context: ToolContext): Promise<Action> {
  const { startX, startY, endX, endY } = input;
  const { start, end } = endsOf(input);
  const lacksStart = !start && (startX ?? startY ?? endX ?? endY) !== undefined;
  const lacksEnd = !end && (endX ?? endY) !== undefined;
  if (lacksStart || lacksEnd || (start && input.ref))
    throw badArguments(
      'These arguments do not describe one swipe.',
      'Give a direction, alone or with a ref or with startX and startY; or all four coordinates.',
    );
  need(await context.app().needDevice(context.call), 'touch');
  const look = {
    lenient: !input.ref,
    system: !(end && isUnverified(input)),
    blind: !input.ref && isUnverified(input),
  };
  const action = await beginAction(context, look, input.ref);
  return action.startingFrom((await action.checkGeometry(action.start)) ?? action.start);
}

function aimOf({ start: { screen }, format }: Action, { named, direction, path }: Swipe): CallTarget {
  return {
    label: named?.label ?? direction,
    frame: named && screen.space.rectToPixels(named.frame),
    path,
    selector: named && steadiestSelector(screen, named, format),
  };
}

function planOf(action: Action, stroke: Swipe, { durationMs = DEFAULT_DURATION_MS, delta }: SwipeInput): Plan {
  const { from, to, direction, under, startsAtEdge } = stroke;
  return {
    tool: 'swipe',
    before: action.start,
    inputs: [{ kind: 'drag', from, to, durationMs, stepPoints: delta }],
    // When the system takes a gesture at the edge, the app first sees only its touch end.
    expected: startsAtEdge ? 'visibleEffect' : 'effect',
    // A map or a web view moves without the tree knowing.
    needsPixels: !under.some(({ scroll }) => scroll?.axis === WAYS[direction].axis),
  };
}

export const swipe = defineTool({
  name: 'swipe',
  group: 'act',
  description: 'Swipe or scroll, in a direction or between two points. Says what moved, or why nothing did.',
  effect: 'act',
  listed: true,
  input: swipeInput,
  phrase: ({ direction, startX, startY, endX, endY }, target) => [
    'Swipe',
    plain(direction),
    after('from', pointOf(startX, startY)),
    after('to', pointOf(endX, endY)),
    after('on', target),
  ],
  // The duration is always written, because Maestro's default is another, and a list flings further after a quicker swipe.
  record({ durationMs = DEFAULT_DURATION_MS }, { target: { path = [] }, size }) {
    const [start, end] = [path[0], path.at(-1)];
    if (!start || !end || path.length < 2) return undefined;
    return [step('swipe', { start: percent(start, size), end: percent(end, size), duration: durationMs })];
  },
  async run(input, context) {
    const action = await beginSwipe(input, context);
    const stroke = await placeSwipe(action, { ...input, ...endsOf(input) });
    needRoomToMove(stroke, action.format);
    context.aim(aimOf(action, stroke));
    using gesture = new Gesture(action, planOf(action, stroke, input), input);
    await gesture.perform();
    const { evidence, ...performed } = await gesture.settle(context.images);
    return { stroke, evidence, ...performed, verdict: evidence && judgeSwipe(evidence, stroke) };
  },
  present({ stroke, verdict, ...performed }, _input, context) {
    const sent = `${stroke.direction} ${stroke.path.map(({ x, y }) => `(${x},${y})`).join(' -> ')}`;
    const worded = verdict && wordSwipe(`swiped ${sent}`, verdict, stroke, context);
    return presentGesture(performed, `a swipe ${sent}`, worded, context);
  },
});
