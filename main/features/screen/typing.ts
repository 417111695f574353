// Getting text into a field, and reading it back.
import { FOCUS_PATIENCE_MS } from '../../../shared/settling.ts';
import type { Action } from '../../apps/action.ts';
import type { Receipt } from '../../apps/receipt.ts';
import { identify } from '../../apps/screen/format.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
import type { Expected, Reading } from '../../apps/settle.ts';
import { ToolError } from '../../base/errors.ts';
import { need, type Device } from '../../devices/device.ts';
import type { Approached } from './approach.ts';
import { touchPoint } from './locate.ts';
import { readBack, type ReadBack } from './read-back.ts';

export interface Entry {
  text: string;
  replace: boolean;
  isSecret: boolean;
}

export interface Typed {
  receipt: Receipt;
  verdict: ReadBack;
  /** The verdict on keystrokes that went wrong, after which the text was written directly. */
  firstVerdict?: ReadBack;
  /** The field as it is afterwards. */
  field?: Element;
}

type Keyboard = NonNullable<Device['keyboard']>;

/** Keystrokes take some milliseconds each on a device. */
const MAX_KEYSTROKES = 200;
const MIN_SECRET_CHARS = 4;
const MAX_CODE_CHARS = 12;

const lengthOf = (text = '') => Array.from(text).length;
const fieldsOf = (screen?: Screen) => screen?.elements.filter(({ kind }) => kind === 'input') ?? [];
const notFocused = (field: Element, { format }: Action) =>
  new ToolError('not_focused', `${identify(field, format)} did not take the focus. Nothing was typed.`, {
    hint: 'Check with get_screen_state what the touch did.',
  });

export const hasNumberPad = (field?: Element): boolean =>
  /^(numeric|number-pad|decimal-pad|phone-pad)$/.test(field?.keyboardType ?? '');

/** A number pad drops letters, and the End key of a multiline field stops at the end of a line. */
function suitsKeys(field: Element, { text, replace }: Entry): boolean {
  const keystrokes = lengthOf(text) + (replace ? lengthOf(field.value) : 0);
  return keystrokes <= MAX_KEYSTROKES && !(field.multiline && field.value) && !(hasNumberPad(field) && /\D/.test(text));
}

/** Gives the last read of the screen before the last key. */
async function pressKeys(action: Action, keyboard: Keyboard, start: Reading, field: Element, entry: Entry) {
  const { text, replace } = entry;
  if (field.value) await keyboard.erase(replace ? lengthOf(field.value) : 0, action.call);
  // The boxes of a one-time code need a moment to pass the focus on.
  const parts = field.maxLength === 1 && text.length <= MAX_CODE_CHARS ? Array.from(text) : [text].filter(Boolean);
  let before = start;
  for (const [at, part] of parts.entries()) {
    if (at > 0) before = await action.afterStep(before);
    await action.needSameRun();
    await keyboard.type(part, action.call);
  }
  return before;
}

/** What a row of fields holds, from `first` on, if they pass the focus along as those of a one-time code do. */
function spreadOver(before: Screen, after: Screen | undefined, first: Element): string {
  const inputs = fieldsOf(after);
  const isNew = ({ key, value }: Element) => value !== before.elements.find((was) => was.key === key)?.value;
  return inputs
    .slice(inputs.findIndex(({ key }) => key === first.key))
    .filter(isNew)
    .map(({ value }) => value)
    .join('');
}

const isPartOf = (expected: string, { verdict, field }: Typed): boolean =>
  verdict.errorCode === 'text_differs' && Boolean(field?.value && expected.startsWith(field.value));

/** Uses real keystrokes where the device can make them, and writes through React where it cannot. */
async function typeInApp(action: Action, start: Reading, field: Element, entry: Entry): Promise<Typed> {
  const { text, replace, isSecret } = entry;
  const { touch, keyboard } = action.app.device ?? {};
  await action.needSameRun();
  if (!field.focused && touch) {
    const at = touchPoint(field, action.format);
    action.aim.noteTouch(at, start.screen);
    await touch.tap(at, action.call);
    if (!(await action.ask('awaitFocus', field.key, FOCUS_PATIENCE_MS))) throw notFocused(field, action);
  }

  const old = field.value ?? '';
  const expected = replace ? text : old + text;
  const write = async () => {
    if ((await action.perform('writeText', field.key, expected)) === false) throw notFocused(field, action);
  };
  const check = async (before: Reading, awaited?: Expected): Promise<Typed> => {
    const receipt = await action.settle(awaited, before);
    const now = receipt.after?.elements.find(({ key }) => key === field.key);
    const verdict = readBack(now, { text, expected, masked: false, hidden: isSecret || field.secure === true });
    return { receipt, verdict, field: now };
  };
  if (!keyboard?.canType(text) || !suitsKeys(field, entry)) {
    await write();
    return check(start);
  }

  const before = await pressKeys(action, keyboard, start, field, entry);
  const awaited = expected === old ? undefined : 'effect';
  let typed = await check(before, awaited);
  // A device answers once it has queued the keys, so a busy app may look settled with the last ones still to come.
  while (typed.receipt.after && isPartOf(expected, typed)) {
    const later = await check({ ...before, screen: typed.receipt.after }, 'visibleEffect');
    if (later.field?.value === typed.field?.value) break;
    typed = later;
  }
  if (typed.verdict.errorCode && !old && spreadOver(start.screen, typed.receipt.after, field) === text)
    return { ...typed, verdict: { evidence: 'verified: the app spread it over the following fields' } };
  if (!typed.verdict.mayRetry || !typed.field?.focused) return typed;
  await write();
  return { ...(await check(before, awaited)), firstVerdict: typed.verdict };
}

async function focusNatively(action: Action, device: Device, start: Reading, field: Element): Promise<Reading> {
  await need(device, 'touch').tap(touchPoint(field, action.format), action.call);
  const reading = await action.afterStep(start);
  // Only Android says which field has the focus.
  if (device.platform === 'android' && fieldsOf(reading.screen).find(({ focused }) => focused)?.key !== field.key)
    throw notFocused(field, action);
  return reading;
}

/** How many deletions empty the field. One that is masked or unknown gets at least as many as any field shows. */
function erasuresFor(named: Element | undefined, screen: Screen): number {
  if (named && !named.secure) return lengthOf(named.value);
  return Math.max(MAX_KEYSTROKES, ...(named ? [named] : fieldsOf(screen)).map(({ value }) => lengthOf(value)));
}

/** Finds the field that took the keys, and compares what it holds with what was typed. */
function readBackNatively(start: Screen, receipt: Receipt, named: Element | undefined, entry: Entry): Typed {
  const { text, replace, isSecret } = entry;
  const fields = fieldsOf(receipt.after);
  const valueBefore = ({ key }: Element) => start.elements.find((element) => element.key === key)?.value;
  const field = fields.find(({ key }) => key === named?.key) ?? fields.find((each) => each.value !== valueBefore(each));
  if (!field && !named)
    return {
      receipt,
      verdict: fields.length
        ? { evidence: 'the keys were sent, but no field changed', errorCode: 'text_differs' }
        : { evidence: 'the keys were sent, but there is no field to read back' },
    };
  const old = field && valueBefore(field);
  // An empty field may report its hint as its text.
  const isKnown = old !== undefined && (field?.value?.startsWith(old) ?? false);
  const expected = replace ? text : isKnown ? old + text : undefined;
  const masked = field?.secure === true && !field.revealed;
  const verdict = readBack(field, { text, expected, masked, hidden: isSecret || field?.secure === true });
  return { receipt, verdict, field };
}

/** Types into whatever the system says has the focus. It is never retried, because that would clear the field first. */
async function typeNatively(action: Action, start: Reading, named: Element | undefined, entry: Entry): Promise<Typed> {
  const { app, call, format } = action;
  const { text, replace } = entry;
  const device = await app.needDevice(call);
  const keyboard = need(device, 'keyboard');
  if (!keyboard.canType(text))
    throw new ToolError(
      'unsupported',
      `With no runtime to write through, ${device.name} can only type plain ASCII on one line. Nothing was typed.`,
      { hint: 'Attach a development build, or type the plain parts.' },
    );
  await action.needSameRun();
  const before = named && !named.focused ? await focusNatively(action, device, start, named) : start;
  if (replace || named?.value) await keyboard.erase(replace ? erasuresFor(named, start.screen) : 0, call);
  await action.needSameRun();
  if (text) await keyboard.type(text, call);
  const typed = readBackNatively(start.screen, await action.settle(undefined, before), named, entry);
  if (typed.field?.secure) format.vault.learnPassword(text);
  return typed;
}

export async function typeInto(action: Action, { before, element }: Approached, entry: Entry): Promise<Typed> {
  // The vault masks an ordinary word only by where it stands, and from now on it stands in this field.
  if (element && entry.isSecret && action.format.vault.redact(entry.text) === entry.text)
    action.app.secretFields.receive(element.key, entry.text);
  const typed = await (element && before.screen.source === 'runtime'
    ? typeInApp(action, before, element, entry)
    : typeNatively(action, before, element, entry));
  const value = typed.field?.value ?? '';
  // A secret that the field reshaped would show under its new spelling.
  if ((entry.isSecret || typed.field?.revealed) && value.length >= MIN_SECRET_CHARS && !value.includes(entry.text))
    action.format.vault.learnPassword(value);
  return typed;
}
