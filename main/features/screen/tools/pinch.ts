import { z } from 'zod';
import { centreOf, type Point, type Rect } from '../../../../shared/geometry.ts';
import { plural } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool } from '../services.ts';
import { need } from '../../../devices/device.ts';
import { device } from '../../../calls/common-arguments.ts';
import { beginAction, gestureOptions, isUnverified, judgeAbsence, runGesture } from '../gesture.ts';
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

export const pinch = defineTool({
  name: 'pinch',
  group: 'act',
  description:
    'Zoom with two real fingers: out zooms in. Needs an Android emulator, a web page, or an idb that can pinch.',
  effect: 'act',
  input: z.strictObject({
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
  }),
  timeoutMs: ({ durationMs }) => 30_000 + MAX_STEPS * durationMs,
  async run(input, context) {
    const { app, call, aim } = context;
    const { direction, scale, angle, durationMs, span = direction === 'out' ? 1 : 0.5 } = input;
    const fingers = need(await app().needDevice(call), 'multiTouch');
    const action = await beginAction(context, undefined, { lenient: true, system: true, blind: isUnverified(input) });
    const { before } = action;
    const { space } = before;
    const area = safeArea(before);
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
    const sent = `${direction} x${scale} at (${pixel.x},${pixel.y})${steps > 1 ? ` in ${plural(steps, 'stroke')}` : ''}`;
    aim({ label: `pinch ${direction}`, path: [at(-outer), at(outer)].map((point) => space.toPixels(point)) });
    return runGesture(
      action,
      {
        ...input,
        tool: 'pinch',
        sent: `a pinch ${sent}`,
        after: 'effect',
        needsPixels: true,
        async perform() {
          for (let step = 0; step < steps; step++) {
            if (step > 0) await action.needSameRun();
            await fingers.perform(strokes, durationMs, call);
          }
        },
        judge(outcome) {
          const absence = judgeAbsence(`pinched ${sent}`, outcome);
          if (absence) return absence;
          if (outcome.changed || outcome.repainted) return { headline: `pinched ${sent}: the screen changed` };
          return {
            headline: `pinched ${sent}: nothing changed`,
            errorCode: 'no_effect',
            hint: 'Aim x and y at something that zooms, and lower span so that both fingers land on it.',
          };
        },
      },
      context,
    );
  },
});
