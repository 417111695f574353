import { z } from 'zod';
import { hasMarker } from '../../../../shared/network/secret.ts';
import { after, plain, quoted } from '../../../../shared/phrases.ts';
import type { CallTarget } from '../../../../shared/timeline/call.ts';
import { asNative, type Action } from '../../../apps/action.ts';
import { presentReceipt } from '../../../apps/receipt.ts';
import type { Line } from '../../../apps/screen/changes.ts';
import { identify, type ScreenFormat } from '../../../apps/screen/format.ts';
import { askSystem, readScreen } from '../../../apps/screen/screen.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { device, index, ref } from '../../../calls/common-arguments.ts';
import { ERASE_ALL, secretIn, selectorOf, step, wayTo, type FlowStep } from '../../../calls/flow-steps.ts';
import type { Vault } from '../../../vault/vault.ts';
import { approach, describeCleared, type Approached } from '../approach.ts';
import { beginAction } from '../gesture.ts';
import { buttonOf, isTargeted, noField, pickField } from '../input-field.ts';
import { steadiestSelector, touchPoint, type Selector } from '../locate.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { hasNumberPad, MAX_KEYSTROKES, typeInto, type Entry, type Typed } from '../typing.ts';

const MAX_TEXT_CHARS = 10_000;
const TIMEOUT_MS = 30_000;
/** How long a busy app may take over each key. */
const SLOW_KEY_MS = 250;

const textInput = z.strictObject({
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
});

type TextInput = z.output<typeof textInput>;

export interface TypingResult extends Typed {
  target: Approached;
  /** The field's keyboard has no letters, and the text has some. */
  isUntypable: boolean;
}

function entryOf({ text: given, secret, replace }: TextInput, vault: Vault): Entry {
  const text = secret === undefined ? given : vault.valueToType(secret);
  if (text === undefined || (given !== undefined && secret !== undefined))
    throw badArguments('input_text needs either text or secret.', 'Give one of them; list_secrets names the secrets.');
  return { text, replace: replace === true, isSecret: secret !== undefined };
}

/** A keyboard that is up with no known field has a field all the same: a web view's, or one that the system's tree leaves out. */
async function unknownField({ app, call }: Action, { before }: Approached): Promise<Approached | undefined> {
  const { source, keyboard, system } = before.screen;
  if (source !== 'runtime') return (system ?? (await askSystem(app.device, call)))?.keyboard && { before };
  if (!keyboard) return undefined;
  const screen = await readScreen(app, call, { ...before.look, native: true, lenient: true });
  return { before: asNative(before, screen), element: screen.elements.find(({ focused }) => focused) };
}

/** It has no element where the keys must go to whatever has the focus, because the system does not say what that is. */
async function locate(action: Action, selector: Selector, text: string, context: ToolContext): Promise<Approached> {
  const { start, format, app } = action;
  const refKey = selector.ref && context.apps.refs.lookup(selector.ref).key;
  const found: Approached =
    start.screen.source === 'runtime' || isTargeted(selector)
      ? await approach(action, { kind: 'field', selector, refKey })
      : { before: start, element: pickField(start.screen, selector, format) };
  const isNamed = isTargeted(selector) || selector.index !== undefined;
  const unknown = found.element || isNamed ? undefined : await unknownField(action, found);
  const target = unknown ?? found;
  const { element } = target;
  const { screen } = target.before;
  // The password is learnt first, so that it stays off the timeline even if the field cannot be reached.
  // A known secret that is typed whole is recorded by its name, and so must be one that a flow can type.
  if (element?.secure || (!hasMarker(text) && secretIn(context.vault.redactKnown(text))))
    context.vault.learnPassword(text);
  else context.vault.learnTyped(text);
  const knowsFocus =
    screen.source === 'runtime' || (screen.source === 'accessibility' && app.device?.platform === 'android');
  if (!element && !unknown && (knowsFocus || isNamed)) throw noField(screen, selector, format);
  if (
    element &&
    (!(element.focused || element.concealed) || element.disabled || element.blockedBy === (screen.overlay ?? ''))
  )
    touchPoint(element, format);
  screen.space.needUpright();
  return target;
}

function aimOf({ before: { screen }, element, cleared }: Approached, format: ScreenFormat): CallTarget {
  // A flow cannot tap a hidden field, and need not tap one that has the focus.
  const touched = element?.concealed ? (element.focused ? undefined : buttonOf(screen, element)) : element;
  return {
    label: element?.label,
    frame: element && screen.space.rectToPixels(element.frame),
    path: touched?.touchAt && [screen.space.toPixels(touched.touchAt)],
    selector: touched && steadiestSelector(screen, touched, format),
    secure: element?.secure,
    cleared,
  };
}

/** A recorded text has a marker for each secret in it. */
const typingSteps = (text: string, { isVerbatim }: CallTarget): FlowStep[] =>
  (isVerbatim ? [text] : text.split(/(\[secret:[\w.-]+\])/)).filter(Boolean).map((part) => {
    const name = isVerbatim ? undefined : secretIn(part);
    return name ? step('inputFromVault', { name }) : step('inputText', { text: part });
  });

export function describeTyping({ target, field, verdict, firstVerdict }: TypingResult, format: ScreenFormat): string {
  const named = target.element ?? field;
  const name = named ? identify(named, format) : 'the focused field';
  const wasFocusedDirectly = named?.concealed && !target.element?.focused;
  const steps = [
    ...describeCleared(target.cleared),
    ...(wasFocusedDirectly ? ['hidden, so focused with no touch'] : []),
  ].join(', ');
  const mended =
    firstVerdict && !verdict.errorCode ? `, after writing it directly, since at first ${firstVerdict.evidence}` : '';
  return `typed into ${name}${steps ? ` (${steps})` : ''}: ${verdict.evidence}${mended}`;
}

export const inputText = defineTool({
  name: 'input_text',
  group: 'act',
  description: 'Focus a field, type, and read the text back. With no target it uses the focused field.',
  effect: 'act',
  listed: true,
  input: textInput,
  withheld: ['text'],
  timeoutMs: ({ text = '' }) => TIMEOUT_MS + Math.min(text.length, MAX_KEYSTROKES) * SLOW_KEY_MS,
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
    const name = secret ?? (target.secure && text && !secretIn(text) ? 'password' : undefined);
    return [
      ...way,
      ...(selector && !hadFocus ? [step('tapOn', selector)] : []),
      ...(replace ? [step('eraseText', { charactersToErase: ERASE_ALL })] : []),
      ...(name ? [step('inputFromVault', { name })] : typingSteps(text ?? '', target)),
    ];
  },
  async run(input, context): Promise<TypingResult> {
    const entry = entryOf(input, context.vault);
    const selector: Selector = { ...input, text: input.textMatch };
    const action = await beginAction(context, { native: input.native, lenient: !isTargeted(selector) }, input.ref);
    const target = await locate(action, selector, entry.text, context);
    const isVerbatim = (!target.element?.secure && hasMarker(entry.text)) || undefined;
    context.aim({ ...aimOf(target, action.format), isVerbatim });
    const typed = await typeInto(action, target, entry);
    return { ...typed, target, isUntypable: hasNumberPad(target.element) && /\p{L}/u.test(entry.text) };
  },
  present(result, _input, { vault }) {
    const { target, field, receipt, verdict, isUntypable } = result;
    const named = target.element ?? field;
    // The headline says what the field holds.
    const omit = ({ change, lists }: Line) => change === 'altered' && lists?.[0]?.ref === named?.ref;
    const more = isUntypable
      ? [`note Its ${named?.keyboardType} keyboard has no letters, so a user could not type this.`]
      : [];
    return {
      ...presentReceipt(describeTyping(result, { vault }), receipt, { vault }, { omit, more }),
      errorCode: verdict.errorCode,
      hint:
        verdict.errorCode &&
        'Check what the app did with the text before you type again; replace: true starts the field afresh.',
    };
  },
});
