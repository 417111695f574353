import { z } from 'zod';
import { contains } from '../../../../shared/geometry.ts';
import { pointOf, quoted } from '../../../../shared/phrases.ts';
import { LONG_PRESS_MS } from '../../../../shared/settling.ts';
import type { CallTarget } from '../../../../shared/timeline/call.ts';
import type { Action } from '../../../apps/action.ts';
import { isControl, type ScreenFormat } from '../../../apps/screen/format.ts';
import { isSeen, whyUnseen } from '../../../apps/screen/sight.ts';
import { ToolError } from '../../../base/errors.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { device, index, ref } from '../../../calls/common-arguments.ts';
import { selectorOf, step, wayTo } from '../../../calls/flow-steps.ts';
import { defineAlias } from '../../../calls/tool.ts';
import { need } from '../../../devices/device.ts';
import { describeCleared } from '../approach.ts';
import { beginAction, Gesture, gestureOptions, isUnverified, presentGesture } from '../gesture.ts';
import type { Input, Plan, Worded } from '../gesture.ts';
import { steadiestSelector } from '../locate.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { findTarget, pointTarget, type TapTarget } from '../tap-target.ts';
import { describeTap, judgeTap, type Tap, type TapVerdict } from '../tap-verdict.ts';

const HINTS = {
  missed: 'Check with a screenshot what lies over it.',
  no_effect: 'Check that it is the element you mean, and what the app needs before it responds.',
};

const holdMs = z.number().min(0).max(10_000);

const tapInput = z.strictObject({
  ref,
  testID: z.string().min(1).optional(),
  text: z.string().trim().min(1).max(1000).optional(),
  component: z.string().min(1).optional(),
  index,
  x: z.number().optional(),
  y: z.number().optional(),
  duration: holdMs.optional().describe('Hold in ms; 800 long-presses'),
  count: z.int().min(1).max(5).optional(),
  strategy: z.enum(['auto', 'fiber', 'accessibility', 'ocr', 'coordinate']).optional(),
  native: z.boolean().optional(),
  maxTraversalDepth: z.number().min(0).optional(),
  ...gestureOptions,
  device,
});

type TapInput = z.output<typeof tapInput>;

const pixelOf = ({ x, y }: TapInput) => (x === undefined || y === undefined ? undefined : { x, y });

const tapOf = ({ element }: TapTarget, { duration = 0, count = 1 }: TapInput): Tap => ({
  element,
  held: duration >= LONG_PRESS_MS,
  count,
});

/** The element that was named, or the control that lies under a point. */
const touchedBy = ({ element, before, at }: TapTarget) =>
  element ?? before.screen.elements.findLast((other) => other.touchAt && isControl(other) && contains(other.frame, at));

function checkTarget(input: TapInput): void {
  const { x, y, text, strategy } = input;
  const isNamed = Boolean(input.ref ?? input.testID ?? text ?? input.component);
  if (isNamed ? (x ?? y) !== undefined : !pixelOf(input))
    throw badArguments('tap needs one target.', 'Give ref, testID, text or component, or else both x and y.');
  const lacking = (what: string) =>
    badArguments(`The ${strategy} strategy needs ${what}.`, 'Give that, or leave strategy out.');
  if (strategy === 'coordinate' && isNamed) throw lacking('x and y');
  if (strategy === 'ocr' && !text) throw lacking('text');
}

async function beginTap(input: TapInput, context: ToolContext): Promise<Action> {
  const { app, call } = context;
  const { strategy, text } = input;
  const isAtPoint = pixelOf(input) !== undefined;
  checkTarget(input);
  need(await app().needDevice(call), 'touch');
  if (strategy === 'fiber' || input.component) app().need('screen');
  const look = {
    native: input.native === true || strategy === 'accessibility',
    // A point needs no tree, and OCR can find a text without one.
    lenient: isAtPoint || (text !== undefined && strategy !== 'accessibility'),
    blind: isAtPoint && isUnverified(input),
  };
  return beginAction(context, look, input.ref);
}

async function locate(action: Action, input: TapInput, context: ToolContext): Promise<TapTarget> {
  const pixel = pixelOf(input);
  if (pixel) return pointTarget(action, pixel, input.native === true || context.caller.role === 'developer');
  const { strategy = 'auto', maxTraversalDepth: maxDepth } = input;
  const target = await findTarget(action, input, { strategy, maxDepth }, context);
  if (!input.duration && target.element?.handlers?.join() === 'onLongPress')
    throw new ToolError('no_effect', `${target.name} only answers a long press. No touch was sent.`, {
      hint: 'Add duration: 800.',
    });
  return target;
}

function aimOf(target: TapTarget, input: TapInput, format: ScreenFormat): CallTarget {
  const { screen } = target.before;
  const { text } = input;
  const touched = touchedBy(target);
  // Only its text finds again what OCR found. A point on a text with links may have meant any of them.
  const isByText = target.foundBy === 'OCR' || (!target.element && touched?.inText !== undefined);
  const byText = text ? { text, index: input.index } : undefined;
  return {
    label: touched?.label ?? text,
    frame: touched && screen.space.rectToPixels(touched.frame),
    path: [screen.space.toPixels(target.at)],
    selector: isByText ? byText : touched && steadiestSelector(screen, touched, format),
    secure: touched?.secure,
    cleared: target.cleared,
  };
}

function planOf(target: TapTarget, { duration, count = 1 }: TapInput): Plan {
  const { before, at } = target;
  const isByOcr = target.foundBy === 'OCR';
  const touch: Input = duration ? { kind: 'drag', from: at, to: at, durationMs: duration } : { kind: 'tap', at };
  return {
    tool: 'tap',
    before,
    inputs: Array<Input>(count).fill(touch),
    expected: touchedBy(target)?.native || isByOcr ? 'effect' : 'touch',
    needsPixels: isByOcr,
  };
}

function word(verdict: TapVerdict, target: TapTarget, sent: Tap, format: ScreenFormat): Worded {
  const { errorCode } = verdict;
  const verb = errorCode === 'missed' ? 'missed' : sent.held ? 'held' : 'tapped';
  const how = [
    ...(sent.count > 1 ? [`${sent.count} times`] : []),
    ...describeCleared(target.cleared),
    ...(target.element && !isSeen(target.element) ? [`which is ${whyUnseen(target.element)}`] : []),
    ...(target.foundBy ? [`found by ${target.foundBy}`] : []),
  ].join(', ');
  return {
    headline: `${verb} ${target.name}${how ? ` (${how})` : ''}: ${describeTap(verdict, sent, format)}`,
    errorCode,
    hint: errorCode && HINTS[errorCode],
  };
}

export const tap = defineTool({
  name: 'tap',
  group: 'act',
  description: 'Touch an element (scrolls to it) or a point. Reports what followed: screen changes, requests, logs.',
  effect: 'act',
  listed: true,
  input: tapInput,
  timeoutMs: ({ duration = 0, count = 1 }) => 45_000 + duration * count,
  phrase: ({ text, x, y, duration }, target) => [
    Number(duration) >= LONG_PRESS_MS ? 'Long-press' : 'Tap',
    target ?? quoted(text) ?? pointOf(x, y),
  ],
  record({ duration = 0, count }, recording) {
    const selector = selectorOf(recording);
    recording.focus(selector);
    const way = wayTo(selector, recording.target);
    const command = duration >= LONG_PRESS_MS ? 'longPressOn' : count === 2 ? 'doubleTapOn' : 'tapOn';
    return selector && way && [...way, step(command, selector)];
  },
  async run(input, context) {
    const action = await beginTap(input, context);
    const target = await locate(action, input, context);
    context.aim(aimOf(target, input, action.format));
    using gesture = new Gesture(action, planOf(target, input), input);
    await gesture.perform();
    const { evidence, ...performed } = await gesture.settle(context.images);
    return { target, evidence, ...performed, verdict: evidence && judgeTap(evidence, tapOf(target, input)) };
  },
  present({ target, verdict, ...performed }, input, context) {
    const worded = verdict && word(verdict, target, tapOf(target, input), context);
    return presentGesture(performed, `a touch to ${target.name}`, worded, context);
  },
});

export const androidLongPress = defineAlias(tap, {
  name: 'android_long_press',
  description: 'Hold a point on an Android screen.',
  input: z.strictObject({
    x: z.number(),
    y: z.number(),
    durationMs: holdMs.default(1000),
    deviceId: z.string().optional(),
  }),
  map: ({ x, y, durationMs, deviceId }) => ({ x, y, duration: durationMs, device: deviceId ?? 'android' }),
});
