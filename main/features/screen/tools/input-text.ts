import { z } from 'zod';
import type { Action, Receipt } from '../../../apps/receipt.ts';
import { approach, describeCleared } from '../approach.ts';
import { identify } from '../../../apps/screen/format.ts';
import { steadiestSelector, touchPoint, type Selector } from '../locate.ts';
import type { Element, Screen } from '../../../apps/screen/screen.ts';
import { ToolError } from '../../../base/errors.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { need, type Device } from '../../../devices/device.ts';
import { device, index, ref } from '../../../calls/common-arguments.ts';
import { beginAction } from '../gesture.ts';
import { isTargeted, noField, pickField } from '../input-field.ts';
import { readBack, type ReadBack } from '../read-back.ts';
import { after, plain, quoted } from '../../../../shared/phrases.ts';
import { ERASE_ALL, secretIn, selectorOf, step, wayTo } from '../../../calls/flow-steps.ts';

interface Entry {
  text: string;
  replace: boolean;
  isSecret: boolean;
}

interface Typed extends ReadBack {
  receipt: Receipt;
  field?: Element;
}

const FOCUS_TIMEOUT_MS = 2000;
const MAX_TEXT_CHARS = 10_000;
/** Keystrokes take some milliseconds each on a device. */
const MAX_KEYSTROKES = 200;
const MIN_SECRET_CHARS = 4;
const MAX_CODE_CHARS = 12;
const NUMERIC_KEYBOARD = /^(numeric|number-pad|decimal-pad|phone-pad)$/;

const lengthOf = (text: string) => Array.from(text).length;
const notFocused = (name: string) =>
  new ToolError('not_focused', `${name} did not take the focus. Nothing was typed.`, {
    hint: 'Check with get_screen_state what the touch did.',
  });

/** Uses real keystrokes where the device can make them, and writes through React where it cannot. */
async function typeInApp(
  action: Action,
  target: Device | undefined,
  field: Element,
  { text, replace, isSecret }: Entry,
): Promise<Typed> {
  const { before, call, format } = action;
  await action.needSameRun();
  const isTouched = !field.focused && target?.touch !== undefined;
  if (isTouched) await target.touch?.tap(touchPoint(field, format), call);
  if (isTouched && !(await action.ask('awaitFocus', field.key, FOCUS_TIMEOUT_MS)))
    throw notFocused(identify(field, format));

  const old = field.value ?? '';
  const expected = replace ? text : old + text;
  const written = { text, expected, masked: false, hidden: isSecret || field.secure === true };
  const write = async () => {
    if ((await action.perform('writeText', field.key, expected)) === false) throw notFocused(identify(field, format));
  };
  const keyboard = target?.keyboard;
  const keystrokes = lengthOf(text) + (replace ? lengthOf(old) : 0);
  // A number pad drops letters, and the End key of a multiline field stops at the end of a line.
  const fitsKeys =
    keystrokes <= MAX_KEYSTROKES &&
    !(field.multiline && old) &&
    !(NUMERIC_KEYBOARD.test(field.keyboardType ?? '') && /\D/.test(text));
  const usesKeys = fitsKeys && keyboard?.canType(text) === true;
  if (usesKeys) {
    if (old) await keyboard.erase(replace ? lengthOf(old) : 0, call);
    // The boxes of a one-time code need a moment to pass the focus on.
    const parts = field.maxLength === 1 && text.length <= MAX_CODE_CHARS ? Array.from(text) : [text].filter(Boolean);
    for (const [at, part] of parts.entries()) {
      if (at > 0) await action.absorb();
      await action.needSameRun();
      await keyboard.type(part, call);
    }
  } else await write();

  const check = async (): Promise<Typed> => {
    const receipt = await action.finish(usesKeys && expected !== old ? 'effect' : undefined);
    const now = receipt.after?.elements.find(({ key }) => key === field.key);
    return { ...readBack(now, written), receipt, field: now };
  };
  const typed = await check();
  if (typed.errorCode && usesKeys && !old && spreadOver(before, typed.receipt.after, field) === text)
    return { ...typed, errorCode: undefined, evidence: 'verified: the app spread it over the following fields' };
  if (!typed.mayRetry || !usesKeys || !typed.field?.focused) return typed;
  await write();
  const again = await check();
  return again.errorCode
    ? again
    : { ...again, evidence: `${again.evidence}, after writing it directly, since at first ${typed.evidence}` };
}

/** What a row of fields holds, from `first` on, if they pass the focus along as those of a one-time code do. */
function spreadOver(before: Screen, after: Screen | undefined, first: Element): string {
  const inputs = after?.elements.filter(({ kind }) => kind === 'input') ?? [];
  const isNew = ({ key, value }: Element) => value !== before.elements.find((was) => was.key === key)?.value;
  return inputs
    .slice(inputs.findIndex(({ key }) => key === first.key))
    .filter(isNew)
    .map(({ value }) => value)
    .join('');
}

/** Types into whatever the system says has the focus. It is never retried, because that would clear the field first. */
async function typeNatively(
  action: Action,
  target: Device,
  named: Element | undefined,
  { text, replace, isSecret }: Entry,
  { vault }: ToolContext,
): Promise<Typed> {
  const { before, call, format } = action;
  const keyboard = need(target, 'keyboard');
  if (!keyboard.canType(text))
    throw new ToolError(
      'unsupported',
      `With no runtime to write through, ${target.name} can only type plain ASCII on one line. Nothing was typed.`,
      {
        hint: 'Attach a development build, or type the plain parts.',
      },
    );
  await action.needSameRun();
  if (named && !named.focused) {
    await need(target, 'touch').tap(touchPoint(named, format), call);
    await action.absorb();
    const focused = action.before.elements.find((element) => element.focused && element.kind === 'input');
    // Only Android says which field has the focus.
    if (target.platform === 'android' && focused?.key !== named.key) throw notFocused(identify(named, format));
  }
  if (replace || named?.value)
    await keyboard.erase(replace ? (named && !named.secure ? lengthOf(named.value ?? '') : MAX_KEYSTROKES) : 0, call);
  await action.needSameRun();
  if (text) await keyboard.type(text, call);
  const receipt = await action.finish();
  const inputs = receipt.after?.elements.filter(({ kind }) => kind === 'input') ?? [];
  const valueBefore = ({ key }: Element) => before.elements.find((element) => element.key === key)?.value;
  const field =
    inputs.find(({ key }) => key === named?.key) ?? inputs.find((input) => input.value !== valueBefore(input));
  if (field?.secure) vault.learnPassword(text);
  if (!field && inputs.length && !named)
    return { receipt, evidence: 'the keys were sent, but no field changed', errorCode: 'text_differs' };
  if (!field && !named) return { receipt, evidence: 'the keys were sent, but there is no field to read back' };
  const old = field && valueBefore(field);
  // An empty field may report its hint as its text.
  const isKnown = old !== undefined && (field?.value?.startsWith(old) ?? false);
  const expected = replace ? text : isKnown ? old + text : undefined;
  return { ...readBack(field, { text, expected, masked: field?.secure === true, hidden: isSecret }), receipt, field };
}

export const inputText = defineTool({
  name: 'input_text',
  group: 'act',
  description: 'Focus a field, type, and read the text back. With no target it uses the focused field.',
  effect: 'act',
  listed: true,
  input: z.strictObject({
    text: z.string().max(MAX_TEXT_CHARS).optional(),
    secret: z.string().optional().describe('Handle to type instead of text'),
    ref,
    testID: z.string().min(1).optional(),
    textMatch: z.string().trim().min(1).optional().describe('Label, placeholder or value'),
    component: z.string().min(1).optional(),
    index,
    replace: z.boolean().optional().describe('Default: append'),
    native: z.boolean().optional(),
    device,
  }),
  withheld: ['text'],
  phrase: ({ text, secret }, target) => [
    'Type',
    quoted(text) ?? after('the secret', plain(secret)),
    after('into', target),
  ],
  record({ text, secret, replace }, recording) {
    const { target } = recording;
    const selector = selectorOf(recording);
    const hadFocus = recording.focus(selector) && !target.cleared?.keyboard;
    const way = wayTo(selector, target);
    if (!way) return undefined;
    // With redaction off a password is on the timeline in the clear, and still must not reach the file.
    const name = secret ?? secretIn(text) ?? (target.secure && text ? 'password' : undefined);
    return [
      ...way,
      ...(selector && !hadFocus ? [step('tapOn', selector)] : []),
      ...(replace ? [step('eraseText', { charactersToErase: ERASE_ALL })] : []),
      ...(name ? [step('inputFromVault', { name })] : text ? [step('inputText', { text })] : []),
    ];
  },
  async run(input, context) {
    const { app, vault, call, aim } = context;
    const text = input.secret === undefined ? input.text : vault.valueToType(input.secret);
    if (text === undefined || (input.text !== undefined && input.secret !== undefined))
      throw badArguments(
        'input_text needs either text or secret.',
        'Give one of them; list_secrets names the secrets.',
      );
    const selector: Selector = {
      ref: input.ref,
      testID: input.testID,
      text: input.textMatch,
      component: input.component,
      index: input.index,
    };
    const entry = { text, replace: input.replace === true, isSecret: input.secret !== undefined };
    const format = { vault };
    const action = await beginAction(context, input.ref, { native: input.native, lenient: !isTargeted(selector) });
    const isInApp = action.before.source === 'runtime';
    const pick = (screen: Screen, resolved: Selector) => {
      const found = pickField(screen, resolved, format);
      // Learnt at once, so that it stays off the timeline even if the field cannot be reached.
      if (found?.secure && text) vault.learnPassword(text);
      return found;
    };
    const { element, cleared } =
      isInApp || isTargeted(selector)
        ? await approach(action, selector, { pick, focusSuffices: true })
        : { element: pick(action.before, selector), cleared: undefined };
    const { before } = action;
    const knowsFocus =
      before.source === 'runtime' || (before.source === 'accessibility' && app().device?.platform === 'android');
    if (!element && (knowsFocus || isTargeted(selector) || input.index !== undefined))
      throw noField(before, selector, format);
    if (element && (!element.focused || element.disabled || element.blockedBy === (before.overlay ?? '')))
      touchPoint(element, format);
    before.space.needUpright();
    aim({
      label: element?.label,
      frame: element && before.space.rectToPixels(element.frame),
      path: element?.touchAt && [before.space.toPixels(element.touchAt)],
      selector: element && steadiestSelector(before, element, format),
      secure: element?.secure,
      cleared,
    });

    const { evidence, errorCode, receipt, field } =
      element && before.source === 'runtime'
        ? await typeInApp(action, app().device, element, entry)
        : await typeNatively(action, await app().needDevice(call), element, entry, context);
    // A secret that the field reshaped would show under its new spelling.
    if (entry.isSecret && field?.value && !field.value.includes(text) && field.value.length >= MIN_SECRET_CHARS)
      vault.learnPassword(field.value);
    const named = element ?? field;
    const steps = describeCleared(cleared);
    const unusual =
      NUMERIC_KEYBOARD.test(element?.keyboardType ?? '') && /\p{L}/u.test(text)
        ? [`note Its ${element?.keyboardType} keyboard has no letters, so a user could not type this.`]
        : [];
    // The headline says what the field holds.
    const lines = receipt.lines.filter((line) => !(named && line.startsWith(`~ ${named.ref} `)));
    const headline = `typed into ${named ? identify(named, format) : 'the focused field'}${steps.length ? ` (${steps.join(', ')})` : ''}: ${evidence}. ${receipt.verdict}`;
    const next = errorCode ? ['Next: Check what the field accepts; replace: true starts it afresh.'] : [];
    return { text: [headline.trim(), ...lines, ...unusual, ...next].join('\n'), errorCode };
  },
});
