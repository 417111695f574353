import { runsOf } from '../text.ts';
import { ancestry, type Widget } from '../view.ts';
import { modalBounds } from '../windows.ts';
import { refreshLayout, spinner, toggle } from './controls.ts';
import { image } from './image.ts';
import { scroller } from './scroll.ts';
import { textInput } from './text-input.ts';

/** Components that are a plain view on this phone. */
export const plainViews = (...names: string[]): Record<string, Widget> =>
  Object.fromEntries(names.map((name) => [name, {}]));

const text: Widget = {
  className: 'android.widget.TextView',
  runs: (view) => runsOf(view),
  maxLines: (view) => view.props.numberOfLines,
};

const modal: Widget = {
  isWindow: true,
  style(view, ui) {
    const { width, height } = modalBounds(view, ui);
    return { position: 'absolute', width, height };
  },
  mounted(ui, view) {
    if (!ancestry(ui.focus.view).includes(view)) ui.focus.showKeyboard(false);
    ui.send(view, 'topShow');
  },
};

/** React Native's own components. */
export const CORE_WIDGETS: Record<string, Widget> = {
  ...plainViews(
    'RootView',
    'RCTView',
    'RCTRawText',
    'RCTVirtualText',
    'RCTSafeAreaView',
    'AndroidHorizontalScrollContentView',
    'DebuggingOverlay',
    'LayoutConformance',
    'VirtualView',
  ),
  RCTText: text,
  RCTSelectableText: text,
  RCTImageView: image,
  RCTTextInlineImage: image,
  RCTScrollView: scroller('y', 'android.widget.ScrollView'),
  AndroidHorizontalScrollView: scroller('x', 'android.widget.HorizontalScrollView'),
  AndroidSwipeRefreshLayout: refreshLayout,
  AndroidProgressBar: spinner,
  AndroidTextInput: textInput,
  AndroidSwitch: toggle,
  RCTModalHostView: modal,
  // Its name from React Native 0.88.
  ModalHostView: modal,
  NativeButton: { className: 'android.widget.Button', tapped: (_ui, view) => view.props.onClick?.() },
};
