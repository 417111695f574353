import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Ui } from './ui.ts';
import { inputText } from './widgets.ts';

const KEY_NAMES: Record<string, string> = { 4: 'BACK', 62: 'SPACE', 66: 'ENTER', 67: 'DEL' };

/** Edits the focused input. The caret is always at the end. */
async function edit(ui: Ui, key: string, change: (text: string) => string): Promise<void> {
  const view = ui.focused?.view;
  if (!view) return;
  const text = change(inputText(view)).slice(0, view.props.maxLength);
  ui.send(view, 'topKeyPress', { key });
  if (text !== inputText(view)) {
    Object.assign(view.state, { text, eventCount: (view.state.eventCount ?? 0) + 1 });
    ui.send(view, 'topChange', { text, eventCount: view.state.eventCount });
    ui.send(view, 'topSelectionChange', { selection: { start: text.length, end: text.length } });
  }
  await nextTurn();
}

export async function typeText(ui: Ui, text: string): Promise<void> {
  for (const character of text) await edit(ui, character, (current) => current + character);
}

async function enter(ui: Ui): Promise<void> {
  const view = ui.focused?.view;
  if (!view) return;
  if (view.props.submitBehavior === 'newline') return typeText(ui, '\n');
  ui.send(view, 'topSubmitEditing', { text: inputText(view) });
  if (view.props.submitBehavior !== 'submit') ui.focus();
}

function back(ui: Ui): void {
  const window = ui.windows().at(-1);
  if (window?.widget.isWindow) ui.send(window, 'topRequestClose');
  else ui.js.emit('hardwareBackPress', {});
}

export async function pressKey(ui: Ui, key: string): Promise<void> {
  const name = KEY_NAMES[key] ?? key.replace('KEYCODE_', '');
  if (name === 'DEL') await edit(ui, 'Backspace', (text) => Array.from(text).slice(0, -1).join(''));
  if (name === 'SPACE') await typeText(ui, ' ');
  if (name === 'ENTER') await enter(ui);
  if (name === 'BACK') back(ui);
  await nextTurn();
}
