import { z } from 'zod';
import { contains, type Point } from '../../../../shared/geometry.ts';
import { describeCleared } from '../approach.ts';
import { isControl } from '../../../apps/screen/format.ts';
import { steadiestSelector } from '../locate.ts';
import type { Screen } from '../../../apps/screen/screen.ts';
import { ToolError } from '../../../base/errors.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineAlias } from '../../../calls/tool.ts';
import { defineTool } from '../services.ts';
import { need } from '../../../devices/device.ts';
import { device, index, ref } from '../../../calls/common-arguments.ts';
import { beginAction, gestureOptions, isUnverified, runGesture } from '../gesture.ts';
import { findTarget, type TapTarget } from '../tap-target.ts';
import { judgeTap } from '../tap-verdict.ts';
import { pointOf, quoted } from '../../../../shared/phrases.ts';
import { selectorOf, step, wayTo } from '../../../calls/flow-steps.ts';

const LONG_PRESS_MS = 500;
const HINTS = {
  missed: 'Check with a screenshot what lies over it.',
  no_effect: 'Check that it is the element you mean, and what the app needs before it responds.',
};

const holdMs = z.number().min(0).max(10_000);

function pointTarget({ space, keyboard }: Screen, pixel: Point, seesKeyboard: boolean): TapTarget {
  const at = space.toPoints(pixel);
  const name = `(${pixel.x},${pixel.y})`;
  if (keyboard && !seesKeyboard && contains(keyboard, at))
    throw new ToolError('blocked', `${name} is covered by the keyboard. No touch was sent.`, {
      hint: 'Call dismiss_keyboard first, or add native: true to press the key that is there.',
    });
  return { at, name };
}

export const tap = defineTool({
  name: 'tap',
  group: 'act',
  description: 'Touch an element (scrolls to it) or a point. Reports what followed: screen changes, requests, logs.',
  effect: 'act',
  listed: true,
  input: z.strictObject({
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
  }),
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
    const { app, call, aim, vault } = context;
    const { x, y, duration = 0, count = 1, strategy = 'auto', native } = input;
    const selector = {
      ref: input.ref,
      testID: input.testID,
      text: input.text,
      component: input.component,
      index: input.index,
    };
    const isNamed = Boolean(selector.ref ?? selector.testID ?? selector.text ?? selector.component);
    const pixel = x === undefined || y === undefined ? undefined : { x, y };
    if (isNamed ? (x ?? y) !== undefined : !pixel)
      throw badArguments('tap needs one target.', 'Give ref, testID, text or component, or else both x and y.');
    if (strategy === 'coordinate' ? !pixel : strategy === 'ocr' && !selector.text)
      throw badArguments(
        `The ${strategy} strategy needs ${strategy === 'ocr' ? 'text' : 'x and y'}.`,
        'Give that, or leave strategy out.',
      );
    const touch = need(await app().needDevice(call), 'touch');
    if (strategy === 'fiber' || selector.component) app().needJs();

    const look = {
      native: native === true || strategy === 'accessibility',
      lenient: Boolean(pixel ?? (selector.text && strategy !== 'accessibility')),
      blind: pixel && isUnverified(input),
    };
    const action = await beginAction(context, selector.ref, look);
    const target = pixel
      ? pointTarget(action.before, pixel, native === true || context.caller.role === 'developer')
      : await findTarget(action, selector, { strategy, maxDepth: input.maxTraversalDepth }, context);
    const { before } = action;
    const { at, name, element, cleared, foundBy } = target;
    const byOcr = foundBy === 'OCR';
    const held = duration >= LONG_PRESS_MS;
    if (!duration && element?.handlers?.join() === 'onLongPress')
      throw new ToolError('no_effect', `${name} only answers a long press. No touch was sent.`, {
        hint: 'Add duration: 800.',
      });
    const under =
      element ?? before.elements.findLast((other) => other.touchAt && isControl(other) && contains(other.frame, at));
    aim({
      label: under?.label ?? selector.text,
      frame: under && before.space.rectToPixels(under.frame),
      path: [before.space.toPixels(at)],
      selector:
        byOcr || under?.links
          ? selector.text
            ? { text: selector.text, index: selector.index }
            : undefined
          : under && steadiestSelector(before, under, { vault }),
      secure: under?.secure,
      cleared,
    });

    return runGesture(
      action,
      {
        ...input,
        tool: 'tap',
        sent: `a touch to ${name}`,
        after: under?.native || byOcr ? 'effect' : 'touch',
        needsPixels: byOcr,
        async perform() {
          for (let done = 0; done < count; done++) {
            if (done > 0) await action.needSameRun();
            await (duration ? touch.drag(at, at, duration, call) : touch.tap(at, call));
          }
        },
        judge(outcome) {
          const { evidence, errorCode } = judgeTap(before, outcome, { element, held, count }, { vault });
          const verb = errorCode === 'missed' ? 'missed' : held ? 'held' : 'tapped';
          const how = [
            ...(count > 1 ? [`${count} times`] : []),
            ...describeCleared(cleared),
            ...(foundBy ? [`found by ${foundBy}`] : []),
          ].join(', ');
          return {
            headline: `${verb} ${name}${how ? ` (${how})` : ''}: ${evidence}`,
            errorCode,
            hint: errorCode && HINTS[errorCode],
          };
        },
      },
      context,
    );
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
