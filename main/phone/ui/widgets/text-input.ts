import type { Rect } from '../../../../shared/geometry.ts';
import { fillRound } from '../../paint/shapes.ts';
import { textOrigin } from '../../paint/text.ts';
import { indentOf } from '../geometry.ts';
import { textOf, textStyleOf } from '../text.ts';
import type { Ui } from '../ui.ts';
import type { View, Widget } from '../view.ts';

interface Range {
  start: number;
  end: number;
}

const PLACEHOLDER_COLOUR = 0xff888888;

/** JS can give the text as a prop or as children. */
const textFromJs = (view: View) => view.props.text ?? textOf(view);
export const inputText = (view: View): string => view.state.text ?? textFromJs(view);
const shownText = (view: View) => (view.props.secureTextEntry ? '•'.repeat(inputText(view).length) : inputText(view));

export function selectionOf(view: View): Range {
  const { length } = inputText(view);
  const { start = length, end = length } = view.state.selection ?? {};
  return { start: Math.min(start, length), end: Math.min(end, length) };
}

/** A caret at the end stays there when JS rewrites the text. */
const rangeIn = (view: View, start: number, end: number) =>
  start >= inputText(view).length ? undefined : { start, end };

export function select(ui: Ui, view: View, start: number, end: number): void {
  view.state.selection = rangeIn(view, start, end);
  ui.send(view, 'topSelectionChange', { selection: { start, end } });
}

export function replaceRange(ui: Ui, view: View, { start, end }: Range, inserted: string, key?: string): void {
  const before = inputText(view);
  const text = before.slice(0, start) + inserted + before.slice(end);
  if (key) ui.send(view, 'topKeyPress', { key });
  if (text === before || (inserted && text.length > (view.props.maxLength ?? Infinity))) return;
  Object.assign(view.state, { text, eventCount: (view.state.eventCount ?? 0) + 1 });
  ui.send(view, 'topChange', { text, eventCount: view.state.eventCount });
  select(ui, view, start + inserted.length, start + inserted.length);
  ui.refreshSoon(view.family.rootTag);
}

export function caretOf(ui: Ui, view: View): Rect | undefined {
  let remaining = selectionOf(view).end;
  const origin = textOrigin(view);
  for (const line of view.text?.lines ?? []) {
    const text = line.words.map((word) => word.text).join('');
    const [word] = line.words;
    if (remaining <= text.length || line === view.text?.lines.at(-1)) {
      const x =
        origin.x + indentOf(view, line.width) + (word ? ui.fonts.widthOf(text.slice(0, remaining), word.style) : 0);
      return { x, y: origin.y + line.y, width: 1.5, height: line.height };
    }
    remaining -= text.length + Number(inputText(view)[selectionOf(view).end - remaining + text.length] === '\n');
  }
  return undefined;
}

export const textInput: Widget = {
  className: 'android.widget.EditText',
  style: ({ props }) =>
    Object.keys(props).some((key) => key.startsWith('padding')) ? {} : { paddingVertical: 10, paddingHorizontal: 4 },
  maxLines: (view) => (view.props.multiline ? undefined : 1),
  runs(view) {
    const { placeholder = '', placeholderTextColor = PLACEHOLDER_COLOUR } = view.props;
    const text = shownText(view);
    return [
      {
        text: text || placeholder,
        style: { ...textStyleOf(view.props), ...(!text && { color: placeholderTextColor }) },
        view,
      },
    ];
  },
  draw(pen, view, ui) {
    const caret = ui.focus.view === view && !view.props.caretHidden && caretOf(ui, view);
    if (caret) fillRound(pen, '#009688', caret);
  },
  mounted(ui, view) {
    if (view.props.autoFocus) ui.focus.set(view);
  },
  laidOut(ui, view) {
    const height = (view.text?.height ?? 0) + view.inset.top + view.inset.bottom;
    if (!view.props.multiline || height === view.state.contentHeight) return;
    view.state.contentHeight = height;
    ui.send(view, 'topContentSizeChange', { contentSize: { width: view.frame.width, height } });
  },
  updated(view, before) {
    const isCurrent = (view.props.mostRecentEventCount ?? 0) >= (view.state.eventCount ?? 0);
    if (isCurrent && textFromJs(view) !== textFromJs(before)) view.state.text = textFromJs(view);
  },
  tapped(ui, view) {
    if (view.props.editable === false) return;
    const { length } = inputText(view);
    const selectsAll = view.props.selectTextOnFocus && ui.focus.view !== view;
    ui.focus.set(view);
    view.state.selection = selectsAll ? { start: 0, end: length } : undefined;
  },
  commands: {
    focus: (ui, view) => ui.focus.set(view),
    blur(ui, view) {
      if (ui.focus.view === view) ui.focus.set();
    },
    setTextAndSelection(ui: Ui, view: View, eventCount: number, text: string | null, start: number, end: number) {
      if (eventCount < (view.state.eventCount ?? 0)) return;
      if (text !== null) view.state.text = text;
      if (start >= 0) view.state.selection = rangeIn(view, start, Math.max(start, end));
      ui.refresh(view);
    },
  },
};
