import { Path2D } from '@napi-rs/canvas';
import { css } from '../../paint/shapes.ts';
import { closeDialog, showChoices } from '../../ui/dialog.ts';
import type { Ui } from '../../ui/ui.ts';
import type { View, Widget } from '../../ui/view.ts';
import type { Library } from '../library.ts';

interface Item {
  label: string;
  enabled?: boolean;
  color?: number | null;
  style?: { color?: number | null; fontSize?: number; fontFamily?: string };
}

const itemsOf = ({ props }: View) => (props.items ?? []) as Item[];
const selectedOf = ({ state, props }: View) => state.value ?? Number(props.selected ?? 0);

function open(ui: Ui, view: View): void {
  if (view.props.enabled === false) return;
  ui.send(view, 'topFocus');
  const choices = itemsOf(view).map(({ label, enabled = true }, position) => ({
    label,
    enabled,
    selected: position === selectedOf(view),
  }));
  showChoices(ui, view.props.prompt as string | undefined, choices, (position) => {
    if (position !== undefined && position !== selectedOf(view)) {
      view.state.value = position;
      ui.refresh(view);
      ui.send(view, 'topSelect', { position });
    }
    ui.send(view, 'topBlur');
  });
}

const spinner: Widget = {
  className: 'android.widget.Spinner',
  style: () => ({ minHeight: 50, paddingStart: 16, paddingEnd: 40, textAlignVertical: 'center' }),
  maxLines: (view) => view.props.numberOfLines ?? 1,
  runs(view) {
    const item = itemsOf(view)[selectedOf(view)];
    const color = item?.color ?? item?.style?.color ?? view.props.color;
    const style = { fontSize: item?.style?.fontSize || 16, fontFamily: item?.style?.fontFamily, color };
    return [{ text: item?.label ?? '', style, view }];
  },
  updated(view, before) {
    if (view.props.selected !== before.props.selected) view.state.value = undefined;
  },
  draw(pen, { frame, props, isRtl }) {
    pen.fillStyle = css(props.dropdownIconColor, '#757575');
    pen.fill(new Path2D(`M${isRtl ? 19 : frame.width - 29} ${frame.height / 2 - 2.5}h10l-5 5z`));
  },
  tapped: open,
  commands: {
    focus: open,
    blur: closeDialog,
    setNativeSelected(ui, view, position: number) {
      view.state.value = position;
      ui.refresh(view);
    },
  },
};

/** A drop-down opens as a dialog too. */
export const picker: Library = {
  package: '@react-native-picker/picker',
  versions: '2',
  widgets: { RNCAndroidDialogPicker: spinner, RNCAndroidDropdownPicker: spinner },
};
