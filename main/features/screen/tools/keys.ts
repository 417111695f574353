import { z } from 'zod';
import { ELEMENT_POLL_MS, KEYBOARD_CLOSES_MS } from '../../../../shared/settling.ts';
import type { Action } from '../../../apps/action.ts';
import { NOTHING_SHOWN, presentReceipt } from '../../../apps/receipt.ts';
import { awaitChange } from '../../../apps/settle.ts';
import { isAppAway } from '../../../apps/wait-until.ts';
import { lowerKeyboard } from '../approach.ts';
import { readScreen, type Screen } from '../../../apps/screen/screen.ts';
import { ToolError } from '../../../base/errors.ts';
import { defineAlias } from '../../../calls/tool.ts';
import { defineTool } from '../services.ts';
import { keyOfCode } from '../../../devices/android/keys.ts';
import { need } from '../../../devices/device.ts';
import { device } from '../../../calls/common-arguments.ts';
import { beginAction, Gesture, presentGesture, type Evidence, type Input, type Plan } from '../gesture.ts';
import { plain } from '../../../../shared/phrases.ts';
import { MAESTRO_KEYS, step } from '../../../calls/flow-steps.ts';

const showsEffect = ({ changed, activity, repainted, reactions }: Evidence) =>
  changed || repainted === true || activity.length > 0 || reactions.length > 0;

export const pressKey = defineTool({
  name: 'press_key',
  group: 'act',
  description: 'Press a key, such as BACK, HOME, ENTER, DEL, TAB or a character, and report what followed.',
  effect: 'act',
  listed: true,
  input: z.strictObject({
    key: z.string().trim().min(1).max(40),
    durationMs: z.number().min(0).max(10_000).optional(),
    screenshot: z.boolean().optional(),
    device,
  }),
  phrase: ({ key }) => ['Press', plain(key)],
  record({ key }) {
    const name = Object.keys(MAESTRO_KEYS).find((known) => MAESTRO_KEYS[known] === String(key).toUpperCase());
    return name === undefined ? undefined : [name === 'back' ? step('back') : step('pressKey', { key: name })];
  },
  async run({ key, durationMs, screenshot }, context) {
    const { app, call, aim, images } = context;
    if (/^\d{2,}$/.test(key))
      throw new ToolError('unknown_key', `"${key}" could be several digits or an Android key code. No key was sent.`, {
        hint: `Type digits with input_text, or give the key code as "code:${key}".`,
      });
    need(await app().needDevice(call), 'keys');
    const action = await beginAction(context, { lenient: true });
    aim({ label: key });
    const inputs: Input[] = [{ kind: 'key', key, durationMs }];
    const plan: Plan = { tool: 'press_key', before: action.start, inputs, expected: 'effect' };
    using gesture = new Gesture(action, plan, { screenshot });
    await gesture.perform();
    const { evidence, picture } = await gesture.settle(images);
    return { evidence, picture, hadEffect: evidence !== undefined && showsEffect(evidence) };
  },
  present({ hadEffect, ...performed }, { key }, context) {
    const headline = `pressed ${key}${hadEffect ? '' : ': no effect was seen'}`;
    return presentGesture(performed, key, { headline }, context);
  },
});

export const androidKeyEvent = defineAlias(pressKey, {
  name: 'android_key_event',
  description: 'Press an Android key, by name or key code.',
  input: z.strictObject({ key: z.string(), deviceId: z.string().optional() }),
  map: ({ key, deviceId }) => ({
    key: /^\s*\d+\s*$/.test(key) ? keyOfCode(Number(key)) : key,
    device: deviceId ?? 'android',
  }),
});

export const iosButton = defineAlias(pressKey, {
  name: 'ios_button',
  description: "Press a simulator's hardware button.",
  input: z.strictObject({
    button: z.enum(['HOME', 'LOCK', 'SIDE_BUTTON', 'SIRI', 'APPLE_PAY']),
    duration: z.number().min(0).max(10).optional().describe('Seconds to hold it'),
    udid: z.string().optional(),
  }),
  map: ({ button, duration, udid }) => ({
    key: button,
    durationMs: duration && duration * 1000,
    device: udid ?? 'ios',
  }),
});

async function untilKeyboardDown({ app, start, call, run }: Action): Promise<void> {
  const deadline = performance.now() + KEYBOARD_CLOSES_MS;
  try {
    while (performance.now() < deadline && (await readScreen(app, call, { run })).keyboard)
      await awaitChange(start.screen, ELEMENT_POLL_MS, call, run);
  } catch (error) {
    // The receipt says what became of the app.
    if (!isAppAway(error)) throw error;
  }
}

/** For a keyboard that there was no means to lower. */
function needKeyboardDown({ app, source, system, keyboard }: Screen): void {
  // Only Android 11 and later list the keyboard, among the insets.
  if (source !== 'runtime' && !system?.insets)
    throw new ToolError('unsupported', `${app.deviceName} cannot say whether its keyboard is up.`, {
      hint: 'Take a screenshot. If it is up, tap outside the field or press_key ENTER.',
    });
  if (keyboard)
    throw new ToolError(
      'keyboard_up',
      'The keyboard is up, but no React input has the focus: a native field owns it, as in a web view or a system dialog.',
      { hint: 'Tap outside the field, or press_key ENTER.' },
    );
}

export const dismissKeyboard = defineTool({
  name: 'dismiss_keyboard',
  group: 'act',
  description:
    'Take the focus from the text field and close the keyboard. It succeeds if the keyboard is down already.',
  effect: 'act',
  input: z.strictObject({ device }),
  record: () => [step('hideKeyboard')],
  async run(_input, context) {
    const action = await beginAction(context, { lenient: true, system: true });
    const { screen } = action.start;
    context.aim({ label: 'keyboard' });
    if (!(await lowerKeyboard(action, screen))) {
      needKeyboardDown(screen);
      return { wasUp: false, isUp: false };
    }
    if (screen.source === 'runtime') await untilKeyboardDown(action);
    const receipt = await action.settle();
    return { receipt, wasUp: Boolean(screen.keyboard), isUp: Boolean(receipt.after?.keyboard) };
  },
  present({ receipt, wasUp, isUp }, _input, { vault }) {
    if (!receipt) return { text: 'The keyboard is down already.', facts: NOTHING_SHOWN };
    if (isUp) return { ...presentReceipt('the keyboard is still up', receipt, { vault }), errorCode: 'keyboard_up' };
    const headline = wasUp ? 'closed the keyboard' : 'took the focus from the field; no keyboard was up';
    return presentReceipt(headline, receipt, { vault }, { omit: ({ change }) => change === 'keyboard' });
  },
});
