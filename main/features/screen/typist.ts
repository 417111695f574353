// Entering text into an attached app's field, and watching what arrives.
import type { Edit } from '../../../shared/probe/screen.ts';
import { EFFECT_PATIENCE_MS, FOCUS_PATIENCE_MS } from '../../../shared/settling.ts';
import type { Action } from '../../apps/action.ts';
import { identify } from '../../apps/screen/format.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
import type { Reading } from '../../apps/settle.ts';
import { isAppAway } from '../../apps/wait-until.ts';
import { hasCode, ToolError } from '../../base/errors.ts';
import type { Device } from '../../devices/device.ts';
import { touchPoint } from './locate.ts';
import { fieldsOf, isCodeBox, lengthOf, nextPart, SEPARATORS } from './pacing.ts';

type Keyboard = NonNullable<Device['keyboard']>;

/** The wait for a busy app leaves the call this much time for its receipt. */
const RESERVED_MS = 10_000;
/** An app may use such a code at its last key and empty the field. Only a look before that tells it from a dead field. */
const CODE = /^\d{4,8}$/;

export const notFocused = (field: Element, { format }: Action): ToolError =>
  new ToolError('not_focused', `${identify(field, format)} did not take the focus. Nothing was typed.`, {
    hint: 'Check with get_screen_state what the touch did.',
  });

/** The same field on a later screen. An app may empty one by mounting it anew, under the same name and with the focus. */
export function fieldNow(screen: Screen | undefined, { key, testID, label }: Element): Element | undefined {
  const fields = fieldsOf(screen);
  const isItsDouble = (field: Element) => field.focused && field.testID === testID && field.label === label;
  return fields.find((field) => field.key === key) ?? (testID || label ? fields.find(isItsDouble) : undefined);
}

/** One entry of text. Without a keyboard it writes through React, as a paste would. */
export class Typist {
  /** The text that was not sent, because the field lost the focus. */
  unsent = '';
  /** The field showed all of the text but its last key. */
  heldAllButLast = false;
  /** The app was still taking keys when the call ran out of time. */
  isBehind = false;
  readonly #edits: Edit[] = [];
  #hearsEdits = false;

  constructor(
    private readonly action: Action,
    /** The last read of the screen before the last key. */
    public before: Reading,
    /** As it was before the first key. */
    public field: Element,
    private readonly keyboard?: Keyboard,
  ) {}

  /** Whether the last key reached the native field, whatever the app made of it. */
  endedWith(text: string): boolean {
    return !this.#hearsEdits || (this.#edits.at(-1)?.text.endsWith(text.slice(-1)) ?? false);
  }

  /**
   * Whether the field came to hold `value` with no change by the app. Then the device lost or altered some keys, and
   * the app has used nothing that writing the whole text would give it twice.
   */
  wasLeftAlone(value: string | undefined): boolean {
    const texts = [this.field.value ?? '', ...this.#edits.map(({ text }) => text)];
    const addsOneKey = ({ key, text }: Edit, at: number) =>
      key === this.field.key && Array.from(text).slice(0, -1).join('') === texts[at];
    return this.#edits.length > 0 && texts.at(-1) === value && this.#edits.every(addsOneKey);
  }

  async focus(): Promise<void> {
    const { action, field } = this;
    const touch = action.app.device?.touch;
    await action.needSameRun();
    if (field.focused || !touch) return;
    if (field.concealed) await action.ask('focusInput', field.key);
    else {
      const at = touchPoint(field, action.format);
      action.aim.noteTouch(at, this.before.screen);
      await touch.tap(at, action.call);
    }
    if (!(await action.ask('awaitFocus', field.key, FOCUS_PATIENCE_MS))) throw notFocused(field, action);
    // The app may change the text when the field gets the focus, or pass the focus on.
    await this.#readField();
    if (!this.field.focused) throw notFocused(field, action);
  }

  /** Moves the caret to the end and, if `isReplacing`, empties the field as far as the app lets it. */
  async prepare(isReplacing: boolean): Promise<void> {
    const { action, keyboard } = this;
    const count = isReplacing ? lengthOf(this.field.value) : 0;
    if (this.field.value) await keyboard?.erase(count, action.call);
    if (!count || !keyboard) return;
    await this.#awaitEdits(count);
    await this.#readField();
    // A mask can put a deleted separator back, so that deleting never gets past it.
    if (this.field.value) await this.write('');
    this.before = await action.afterStep(this.before);
    this.field = fieldsOf(this.before.screen).find(({ key }) => key === this.field.key) ?? this.field;
    if (!this.field.focused) throw notFocused(this.field, action);
    // The text goes after whatever the app has put back.
    if (this.field.value) await keyboard.erase(0, action.call);
  }

  /** Sends the text in parts, and lets the app answer each. */
  async type(text: string, isReplacing: boolean): Promise<void> {
    const isBox = isCodeBox(this.field, this.before.screen, text);
    const isCode = CODE.test(text) && !this.field.value;
    let separators = this.field.secure ? [] : SEPARATORS;
    let field = isReplacing && !this.keyboard ? { ...this.field, value: '' } : this.field;
    for (let rest = text; ;) {
      const limit = isBox ? Array.from(rest)[0] : isCode && rest.length > 1 ? rest.slice(0, -1) : rest;
      const part = nextPart(limit ?? '', separators, field);
      const sofar = (field.value ?? '') + part;
      await (this.keyboard ? this.#press(this.keyboard, part) : this.write(sofar, field));
      rest = rest.slice(part.length);
      if (!rest || this.isBehind) return void (this.unsent = rest);

      this.before = await this.action.afterStep(this.before);
      const next = this.#nextField(field, isBox || sofar.length === field.maxLength);
      if (!next) return void (this.unsent = rest);
      if (next.key === field.key && next.value?.length === (next.maxLength ?? -1)) return;
      // A separator that the app has let stand is not stopped at again.
      if (next.value === sofar) separators = separators.filter((separator) => !part.endsWith(separator));
      this.heldAllButLast = isCode && rest.length === 1 && next.value?.replace(/\D/g, '') === text.slice(0, -1);
      field = next;
    }
  }

  async write(text: string, field = this.field): Promise<void> {
    if ((await this.action.perform('writeText', field.key, text)) === false) throw notFocused(field, this.action);
  }

  /** The field that takes the next keys. Only a box or a full field may hand them on to another. */
  #nextField(last: Element, mayPassOn: boolean): Element | undefined {
    const fields = fieldsOf(this.before.screen);
    const focused = fields.find((field) => field.focused);
    // A device with no touch cannot give the focus.
    if (!focused && !last.focused) return fields.find(({ key }) => key === last.key);
    return mayPassOn || focused === fieldNow(this.before.screen, last) ? focused : undefined;
  }

  async #readField(): Promise<void> {
    const { elements } = await this.action.ask('readScreen');
    const now = elements.find(({ key }) => key === this.field.key);
    this.field = { ...this.field, value: now?.value, focused: now?.focused };
  }

  async #press(keyboard: Keyboard, part: string): Promise<void> {
    if (!part) return;
    await this.action.needSameRun();
    await this.action.untilSentOrPaused(() => keyboard.type(part, this.action.call));
    const edits = await this.#awaitEdits(lengthOf(part));
    this.#edits.push(...(edits ?? []));
    this.#hearsEdits = edits !== undefined;
  }

  /** A device answers once the native field has the keys, and a busy app hears of them much later. */
  async #awaitEdits(count: number): Promise<Edit[] | undefined> {
    const { run, call } = this.action;
    using patience = call.step(call.remainingMs - RESERVED_MS);
    while (!patience.signal.aborted) {
      try {
        return await run.ask('awaitEdits', [count, EFFECT_PATIENCE_MS], patience);
      } catch (error) {
        call.signal.throwIfAborted();
        const isBusy = hasCode(error, 'app_unresponsive') && run.app.isLive;
        if (patience.signal.aborted || isBusy) continue;
        // The receipt says what became of the app.
        if (isAppAway(error) || hasCode(error, 'app_reloaded')) return [];
        throw error;
      }
    }
    this.isBehind = true;
    return [];
  }
}
