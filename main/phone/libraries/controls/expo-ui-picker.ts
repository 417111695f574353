import { nativeNodes, type Widget } from '../../ui/view.ts';
import type { Library } from '../library.ts';

const VIEW = 'ViewManagerAdapter_ExpoUI_PickerView';
const ROUND = 20;

/** Material's segmented buttons, or a column of radio buttons. */
const pickerView: Widget = {
  // Compose takes no notice of React's padding.
  style: () => ({ justifyContent: 'center', padding: 0, paddingVertical: 0, paddingHorizontal: 0 }),
  nativeChildren(ui, view) {
    const { node, box, text } = nativeNodes(view.family.rootTag, (view.state.kept ??= new Map()));
    const { options = [], selectedIndex, variant } = view.props as { options?: string[] } & Record<string, unknown>;
    const isRadio = variant === 'radio';
    const buttons = options.map((label, index) => {
      const selected = index === selectedIndex;
      const shape = isRadio ? {} : { flex: 1, alignItems: 'center', backgroundColor: selected ? 0xffe8def8 : 0 };
      return node(
        'NativeButton',
        {
          key: String(index),
          height: 2 * ROUND,
          justifyContent: 'center',
          ...shape,
          accessibilityLabel: label,
          accessibilityState: { selected },
          onClick: () => ui.send(view, 'topOptionSelected', { index, label }),
        },
        text(isRadio ? `${selected ? '◉' : '○'}  ${label}` : label, { fontWeight: '500' }),
      );
    });
    const outlined = { borderWidth: 1, borderColor: 0xff79747e, borderRadius: ROUND, overflow: 'hidden' };
    return [box(isRadio ? {} : { flexDirection: 'row', ...outlined }, ...buttons)];
  },
};

/** The one view of Expo UI that the phone has, up to SDK 54. It is drawn in Material's default colours. */
export const expoUiPicker: Library = {
  package: '@expo/ui',
  versions: '<1',
  isPartial: true,
  widgets: { [VIEW]: pickerView },
  // A Compose view declares its props in a class, which linking does not read.
  views: {
    [VIEW]: { props: { options: 'Array', selectedIndex: 'number', variant: 'String' }, events: ['onOptionSelected'] },
  },
};
