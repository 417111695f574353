import { CHARACTER_KEYS } from './key-codes.ts';
import type { Ui } from './ui.ts';
import { descendants, type View } from './view.ts';
import { inputText, replaceRange, select, selectionOf } from './widgets/text-input.ts';

/** How many UTF-16 units the character before or after the caret takes. */
const unitsBefore = (text: string, at: number) => Array.from(text.slice(0, at)).at(-1)?.length ?? 0;
const unitsAfter = (text: string, at: number) => Array.from(text.slice(at))[0]?.length ?? 0;

export function typeCharacter(ui: Ui, character: string): void {
  const { view } = ui.focus;
  if (view) replaceRange(ui, view, selectionOf(view), character, character === '\n' ? 'Enter' : character);
}

function submit(ui: Ui, view: View): void {
  if (view.props.submitBehavior === 'newline') return typeCharacter(ui, '\n');
  ui.send(view, 'topSubmitEditing', { text: inputText(view) });
  if (view.props.submitBehavior !== 'submit') ui.focus.set();
}

function editingKeys(ui: Ui, view: View): Record<string, () => void> {
  const text = inputText(view);
  const { start, end } = selectionOf(view);
  const [left, right] = start === end ? [start - unitsBefore(text, start), end + unitsAfter(text, end)] : [start, end];
  const caret = (at: number) => () => select(ui, view, at, at);
  return {
    DEL: () => replaceRange(ui, view, { start: left, end }, '', 'Backspace'),
    FORWARD_DEL: () => replaceRange(ui, view, { start, end: right }, ''),
    DPAD_LEFT: caret(left),
    DPAD_RIGHT: caret(right),
    MOVE_HOME: caret(0),
    MOVE_END: caret(text.length),
    ENTER: () => submit(ui, view),
    'CTRL+A': () => select(ui, view, 0, text.length),
  };
}

function back(ui: Ui): void {
  const window = ui.windows().at(-1);
  const content = window?.children[0];
  const onBack = content?.family.handle ? undefined : content?.props.onBack;
  if (ui.focus.keyboardShown) ui.focus.showKeyboard(false);
  else if (onBack) onBack();
  else if (window?.widget.isWindow) ui.send(window, 'topRequestClose');
  else ui.emit('backKey');
}

function focusNext(ui: Ui): void {
  const inputs = ui
    .windows()
    .slice(-1)
    .flatMap(descendants)
    .filter((view) => view.name === 'AndroidTextInput' && view.props.editable !== false);
  ui.focus.set(inputs[(inputs.findIndex((view) => view === ui.focus.view) + 1) % inputs.length]);
}

export function pressKey(ui: Ui, key: string, held: string[]): void {
  const name = held.some((modifier) => modifier.startsWith('CTRL')) ? `CTRL+${key}` : key;
  const { view } = ui.focus;
  const character = name.length === 1 ? name.toLowerCase() : CHARACTER_KEYS[name];
  if (character) typeCharacter(ui, character);
  else if (name === 'BACK' || name === 'ESCAPE') back(ui);
  else if (name === 'MENU') ui.emit('menuKey');
  else if (name === 'TAB') focusNext(ui);
  else if (view) editingKeys(ui, view)[name]?.();
}
