import { z } from 'zod';
import { isAppFailure } from '../../../apps/app-run.ts';
import { awaitChange, type Action } from '../../../apps/receipt.ts';
import { lowerKeyboard } from '../approach.ts';
import { readScreen } from '../../../apps/screen/screen.ts';
import { ToolError } from '../../../base/errors.ts';
import { defineAlias } from '../../../calls/tool.ts';
import { defineTool } from '../services.ts';
import { need } from '../../../devices/device.ts';
import { device } from '../../../calls/common-arguments.ts';
import { beginAction, runGesture } from '../gesture.ts';
import { plain } from '../../../../shared/phrases.ts';
import { MAESTRO_KEYS, step } from '../../../calls/flow-steps.ts';

const KEYBOARD_CLOSES_MS = 1500;
const KEYBOARD_POLL_MS = 250;

export const pressKey = defineTool({
  name: 'press_key',
  group: 'act',
  description: 'Press a key, such as BACK, HOME, ENTER, DEL, TAB or ESCAPE, and report what followed.',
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
    const { app, call, aim } = context;
    const keys = need(await app().needDevice(call), 'keys');
    const action = await beginAction(context, undefined, { lenient: true });
    aim({ label: key });
    return runGesture(
      action,
      {
        tool: 'press_key',
        screenshot,
        sent: key,
        after: 'effect',
        perform: () => keys.press(key, call, { durationMs }),
        judge: ({ changed, stirred, repainted, reactions }) => ({
          headline: `pressed ${key}${changed || stirred || repainted || reactions.length ? '' : ': no effect was seen'}`,
        }),
      },
      context,
    );
  },
});

export const androidKeyEvent = defineAlias(pressKey, {
  name: 'android_key_event',
  description: 'Press an Android key, by name or key code.',
  input: z.strictObject({ key: z.string(), deviceId: z.string().optional() }),
  map: ({ key, deviceId }) => ({ key, device: deviceId ?? 'android' }),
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

async function untilKeyboardDown({ before, call, run }: Action): Promise<void> {
  const deadline = performance.now() + KEYBOARD_CLOSES_MS;
  try {
    while (performance.now() < deadline && (await readScreen(before.app, call, { run })).keyboard)
      await awaitChange(before, KEYBOARD_POLL_MS, call, run);
  } catch (error) {
    // The receipt says what became of the app.
    if (!isAppFailure(error)) throw error;
  }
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
    const { app, aim } = context;
    const action = await beginAction(context, undefined, { lenient: true, system: true });
    const { before } = action;
    aim({ label: 'keyboard' });
    if (!(await lowerKeyboard(action))) {
      // Only Android 11 and later list the keyboard, among the insets.
      if (before.source !== 'runtime' && !before.system?.insets)
        throw new ToolError('unsupported', `${app().deviceName} cannot say whether its keyboard is up.`, {
          hint: 'Take a screenshot. If it is up, tap outside the field or press_key ENTER.',
        });
      if (!before.keyboard) return 'The keyboard is down already.';
      throw new ToolError(
        'keyboard_up',
        'The keyboard is up, but no React input has the focus: a native field owns it, as in a web view or a system dialog.',
        {
          hint: 'Tap outside the field, or press_key ENTER.',
        },
      );
    }
    if (before.source === 'runtime') await untilKeyboardDown(action);
    const { after, verdict, lines } = await action.finish();
    const headline = after?.keyboard
      ? 'the keyboard is still up'
      : before.keyboard
        ? 'closed the keyboard'
        : 'took the focus from the field; no keyboard was up';
    return {
      text: [`${headline}. ${verdict}`, ...lines.filter((line) => line !== 'keyboard down')].join('\n'),
      errorCode: after?.keyboard && 'keyboard_up',
    };
  },
});
