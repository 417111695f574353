// Getting text into a field, and reading it back.
import type { Action } from '../../apps/action.ts';
import type { Receipt } from '../../apps/receipt.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
import type { Reading } from '../../apps/settle.ts';
import { ToolError } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import { need, type Device } from '../../devices/device.ts';
import type { Approached } from './approach.ts';
import { touchPoint } from './locate.ts';
import { fieldsOf, isCodeBox, lengthOf, nextPart } from './pacing.ts';
import { readBack, readElsewhere, type ReadBack } from './read-back.ts';
import { fieldNow, notFocused, Typist } from './typist.ts';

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

/** Keystrokes take some milliseconds each on a device. */
export const MAX_KEYSTROKES = 200;
const MIN_SECRET_CHARS = 4;
/** With no runtime, nothing says whether the app acts on a separator. Spaces are too common to stop at for nothing. */
const NATIVE_SEPARATORS = [',', ';'];

export const hasNumberPad = (field?: Element): boolean =>
  /^(numeric|number-pad|decimal-pad|phone-pad)$/.test(field?.keyboardType ?? '');

/** A number pad drops letters, and the End key of a multiline field stops at the end of a line. */
function suitsKeys(field: Element, { text, replace }: Entry): boolean {
  const keystrokes = lengthOf(text) + (replace ? lengthOf(field.value) : 0);
  if (field.picked) return false;
  return keystrokes <= MAX_KEYSTROKES && !(field.multiline && field.value) && !(hasNumberPad(field) && /\D/.test(text));
}

/** The verdict on an entry in the app, where the field alone does not tell. */
function judgeEntry(typist: Typist, receipt: Receipt, text: string): ReadBack | undefined {
  const { unsent, isBehind, field } = typist;
  if (isBehind)
    return { evidence: 'the keys were sent, but the app has not taken them all yet', errorCode: 'app_unresponsive' };
  if (unsent)
    return {
      evidence: `it lost the focus, so the last ${plural(lengthOf(unsent), 'character')} did not go in`,
      errorCode: 'text_differs',
    };
  const isEmptied = fieldNow(receipt.after, field)?.value === '';
  return isEmptied && typist.heldAllButLast && typist.endedWith(text)
    ? { evidence: 'verified: every key arrived, and the app emptied the field at the last key' }
    : undefined;
}

/** Uses real keystrokes where the device can make them, and writes through React where it cannot. */
async function typeInApp(action: Action, start: Reading, target: Element, entry: Entry): Promise<Typed> {
  const { text, replace, isSecret } = entry;
  const { keyboard } = action.app.device ?? {};
  const isShort = suitsKeys(target, entry);
  const typist = new Typist(action, start, target, isShort && keyboard?.canType(text) ? keyboard : undefined);
  await typist.focus();
  const expected = replace || target.picked ? text : (typist.field.value ?? '') + text;
  await typist.prepare(replace);
  await (isShort ? typist.type(text, replace) : typist.write(expected));

  const check = async (): Promise<Typed> => {
    const receipt = await action.settle(undefined, typist.before);
    const field = fieldNow(receipt.after, target);
    const written = { text, expected, masked: false, hidden: isSecret || target.secure === true };
    const own = readBack(field, written);
    const elsewhere = own.errorCode && readElsewhere(start.screen, receipt.after, field, written);
    return { receipt, field, verdict: judgeEntry(typist, receipt, text) ?? elsewhere ?? own };
  };
  const typed = await check();
  const { verdict, field } = typed;
  const wereKeysLost = verdict.errorCode === 'text_differs' && field?.focused && typist.wasLeftAlone(field.value);
  if (!wereKeysLost) return typed;
  await typist.write(expected);
  return { ...(await check()), firstVerdict: verdict };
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
  if (!field && !named) {
    const written = { text, masked: false, hidden: isSecret };
    const unread: ReadBack = fields.length
      ? { evidence: 'the keys were sent, but no field changed', errorCode: 'text_differs' }
      : { evidence: 'the keys were sent, but there is no field to read back' };
    return { receipt, verdict: readElsewhere(start, receipt.after, undefined, written) ?? unread };
  }
  const old = field && valueBefore(field);
  // An empty field may report its hint as its text.
  const isKnown = old !== undefined && (field?.value?.startsWith(old) ?? false);
  const expected = replace ? text : isKnown ? old + text : undefined;
  const masked = field?.secure === true && !field.revealed;
  const hidden = isSecret || field?.secure === true;
  const written = { text, expected, masked, hidden, erased: replace ? old : undefined };
  const own = readBack(field, written);
  return { receipt, field, verdict: (own.errorCode && readElsewhere(start, receipt.after, field, written)) ?? own };
}

/** Whether the field ends with a part of the text's start. */
const isCutShort = (field: Element | undefined, text: string): boolean =>
  Array.from(text).some((_, at) => at > 0 && field?.value?.endsWith(text.slice(0, at)));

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
  const isBox = named !== undefined && isCodeBox(named, start.screen, text);
  for (let rest = text; rest;) {
    const part = nextPart(isBox ? rest.charAt(0) : rest, named?.secure ? [] : NATIVE_SEPARATORS, {});
    await action.needSameRun();
    await keyboard.type(part, call);
    rest = rest.slice(part.length);
  }
  const check = async (since: Reading) =>
    readBackNatively(start.screen, await action.settle(undefined, since), named, entry);
  let typed = await check(before);
  // A busy app may stand still with the last keys yet to come.
  while (typed.verdict.errorCode && typed.receipt.after && typed.receipt.changed && isCutShort(typed.field, text))
    typed = await check({ ...before, screen: typed.receipt.after });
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
