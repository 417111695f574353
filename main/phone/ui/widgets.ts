import { runsOf } from './text.ts';
import type { Ui } from './ui.ts';
import type { View, Widget } from './view.ts';

const PLACEHOLDER_COLOUR = 0xff888888;

export const inputText = (view: View): string => view.state.text ?? view.props.text ?? '';
export const switchValue = (view: View): boolean => Boolean(view.state.on ?? view.props.on ?? view.props.value);

const scroller = (axis: 'x' | 'y', className: string): Widget => ({
  className,
  scrollAxis: axis,
  commands: {
    scrollTo: (ui, view, x: number, y: number) => ui.scrollTo(view, axis === 'x' ? x : y),
    scrollToEnd: (ui, view) => ui.scrollTo(view, Infinity),
  },
});

const textInput: Widget = {
  className: 'android.widget.EditText',
  style: ({ props }) =>
    Object.keys(props).some((key) => key.startsWith('padding')) ? {} : { paddingVertical: 10, paddingHorizontal: 4 },
  maxLines: (view) => (view.props.multiline ? undefined : 1),
  runs(view) {
    const {
      placeholder = '',
      placeholderTextColor = PLACEHOLDER_COLOUR,
      secureTextEntry,
      fontSize = 14,
      fontWeight,
      color,
    } = view.props;
    const text = secureTextEntry ? '•'.repeat(inputText(view).length) : inputText(view);
    return [
      { text: text || placeholder, style: { fontSize, fontWeight, color: text ? color : placeholderTextColor }, view },
    ];
  },
  mounted(ui, view) {
    if (view.props.autoFocus) ui.focus(view);
  },
  updated(view, before) {
    const isCurrent = (view.props.mostRecentEventCount ?? 0) >= (view.state.eventCount ?? 0);
    if (isCurrent && view.props.text !== before.props.text) view.state.text = view.props.text;
  },
  tapped(ui, view) {
    if (view.props.editable !== false) ui.focus(view);
  },
  commands: {
    focus: (ui, view) => ui.focus(view),
    blur(ui, view) {
      if (ui.focused === view.family) ui.focus();
    },
    setTextAndSelection(ui: Ui, view: View, eventCount: number, text: string | null) {
      if (text === null || eventCount < (view.state.eventCount ?? 0)) return;
      view.state.text = text;
      ui.refresh(view);
    },
  },
};

const toggle: Widget = {
  className: 'android.widget.Switch',
  size: { width: 47, height: 27 },
  updated(view, before) {
    if (view.props.on !== before.props.on) view.state.on = undefined;
  },
  tapped(ui, view) {
    if (view.props.enabled === false) return;
    view.state.on = !switchValue(view);
    ui.send(view, 'topChange', { value: view.state.on });
  },
  commands: { setNativeValue: (_ui, view, value: boolean) => void (view.state.on = value) },
};

const modal: Widget = {
  isWindow: true,
  style: (_view, { handset: { screen } }) => ({ position: 'absolute', width: screen.width, height: screen.height }),
  mounted: (ui, view) => ui.send(view, 'topShow'),
};

/** React Native's own components. */
export const CORE_WIDGETS: Record<string, Widget> = {
  RCTText: {
    className: 'android.widget.TextView',
    runs: (view) => runsOf(view),
    maxLines: (view) => view.props.numberOfLines,
  },
  RCTImageView: { className: 'android.widget.ImageView' },
  RCTScrollView: scroller('y', 'android.widget.ScrollView'),
  AndroidHorizontalScrollView: scroller('x', 'android.widget.HorizontalScrollView'),
  AndroidProgressBar: { className: 'android.widget.ProgressBar', size: { width: 36, height: 36 } },
  AndroidTextInput: textInput,
  AndroidSwitch: toggle,
  RCTModalHostView: modal,
  // Its name from React Native 0.88.
  ModalHostView: modal,
  DialogButton: { className: 'android.widget.Button', tapped: (_ui, view) => view.props.onClick?.() },
};
