import { z } from 'zod';
import { centreOf, type Point, type Rect } from '../../../../shared/geometry.ts';
import { plural } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool } from '../services.ts';
import { need } from '../../../devices/device.ts';
import { device } from '../../../calls/common-arguments.ts';
import type { Screen } from '../../../apps/screen/screen.ts';
import { judgeAbsence, wordAbsence, type Absence } from '../absence.ts';
import { beginAction, Gesture, gestureOptions, isUnverified, presentGesture } from '../gesture.ts';
import type { Evidence, Input, Worded } from '../gesture.ts';
import { safeArea } from '../safe-area.ts';

/** Fingers closer to the centre than this are taken for one. */
const MIN_RADIUS_POINTS = 24;
const MIN_STEP_RATIO = 1.2;
const MAX_STEPS = 8;
const DEFAULT_DURATION_MS = 400;

/** How far a finger can be from the focus, either way along `unit`, and stay inside `area`. */
function roomAround(focus: Point, unit: Point, area: Rect): number {
  const along = (axis: 'x' | 'y', length: number) =>
    Math.min(focus[axis] - area[axis], area[axis] + length - focus[axis]) / Math.max(Math.abs(unit[axis]), 1e-9);
  return Math.min(along('x', area.width), along('y', area.height));
}

const pinchInput = z.strictObject({
  direction: z.enum(['in', 'out']).default('out'),
  scale: z.number().gt(1).max(100).default(3).describe("The ratio of the fingers' distances"),
  x: z.number().optional(),
  y: z.number().optional(),
  angle: z.number().default(0).describe("The fingers' axis in degrees; 0 is horizontal"),
  span: z
    .number()
    .positive()
    .max(1)
    .optional()
    .describe('Share of the free room to use; default 1 for out, 0.5 for in'),
  durationMs: z.number().min(16).max(3000).default(DEFAULT_DURATION_MS),
  ...gestureOptions,
  device,
});

/** The strokes of the two fingers. A large scale takes several pinches in a row. */
function placeFingers(screen: Screen, input: z.output<typeof pinchInput>) {
  const { direction, scale, angle, durationMs, span = direction === 'out' ? 1 : 0.5 } = input;
  const { space } = screen;
  const area = safeArea(screen);
  const middle = space.toPixels(centreOf(area));
  const pixel = { x: input.x ?? middle.x, y: input.y ?? middle.y };
  const focus = space.toPoints(pixel);
  const unit = { x: Math.cos((angle * Math.PI) / 180), y: Math.sin((angle * Math.PI) / 180) };
  const outer = roomAround(focus, unit, area) * span;
  const steps = Math.ceil(Math.log(scale) / Math.log(outer / MIN_RADIUS_POINTS));
  if (!(outer >= MIN_RADIUS_POINTS * MIN_STEP_RATIO) || steps > MAX_STEPS)
    throw badArguments(
      `There is no room for this pinch around (${pixel.x},${pixel.y}).`,
      'Move it towards the middle, raise span, change angle or lower scale.',
    );

  const inner = outer / scale ** (1 / steps);
  const [first, last] = direction === 'out' ? [inner, outer] : [outer, inner];
  const at = (radius: number) => ({ x: focus.x + unit.x * radius, y: focus.y + unit.y * radius });
  const strokes = [-1, 1].map((side) => ({ from: at(side * first), to: at(side * last) }));
  return {
    pixel,
    path: [at(-outer), at(outer)].map((point) => space.toPixels(point)),
    inputs: Array<Input>(steps).fill({ kind: 'fingers', strokes, durationMs }),
  };
}

type PinchVerdict = Absence | { finding: 'changed' } | { finding: 'unchanged' };

const judgePinch = (evidence: Evidence): PinchVerdict =>
  judgeAbsence(evidence) ??
  (evidence.changed || evidence.repainted ? { finding: 'changed' } : { finding: 'unchanged' });

function word(done: string, verdict: PinchVerdict): Worded {
  if (verdict.finding === 'changed') return { headline: `${done}: the screen changed` };
  if (verdict.finding !== 'unchanged') return wordAbsence(done, verdict);
  return {
    headline: `${done}: nothing changed`,
    errorCode: 'no_effect',
    hint: 'Aim x and y at something that zooms, and lower span so that both fingers land on it.',
  };
}

export const pinch = defineTool({
  name: 'pinch',
  group: 'act',
  description:
    'Zoom with two real fingers: out zooms in. Needs an Android emulator, a web page, or an idb that can pinch.',
  effect: 'act',
  input: pinchInput,
  timeoutMs: ({ durationMs }) => 30_000 + MAX_STEPS * durationMs,
  async run(input, context) {
    const { app, call, aim, images } = context;
    need(await app().needDevice(call), 'multiTouch');
    const action = await beginAction(context, { lenient: true, system: true, blind: isUnverified(input) });
    const before = action.start;
    const { pixel, path, inputs } = placeFingers(before.screen, input);
    aim({ label: `pinch ${input.direction}`, path });
    using gesture = new Gesture(
      action,
      { tool: 'pinch', before, inputs, expected: 'effect', needsPixels: true },
      input,
    );
    await gesture.perform();
    const { evidence, picture } = await gesture.settle(images);
    return { pixel, steps: inputs.length, evidence, picture, verdict: evidence && judgePinch(evidence) };
  },
  present({ pixel, steps, verdict, ...performed }, { direction, scale }, context) {
    const sent = `${direction} x${scale} at (${pixel.x},${pixel.y})${steps > 1 ? ` in ${plural(steps, 'stroke')}` : ''}`;
    return presentGesture(performed, `a pinch ${sent}`, verdict && word(`pinched ${sent}`, verdict), context);
  },
});
