import type { View } from '../ui/view.ts';
import type { Library } from './library.ts';

export const TOOLBAR_HEIGHT = 56;

const headerOf = (screen: View) =>
  screen.children.find((child) => child.name === 'RNSScreenStackHeaderConfig' && !child.props.hidden);

export const hasBackButton = (header: View): boolean =>
  header.parent?.parent?.children[0] !== header.parent && !header.props.hideBackButton;

/** react-native-screens: the native stack and its toolbar. */
export const screens: Library = {
  modules: () => ({ RNSModule: {} }),
  widgets: {
    RNSScreenStack: {
      shown: (view) =>
        view.children.slice(view.children.at(-1)?.props.stackPresentation === 'transparentModal' ? -2 : -1),
    },
    RNSScreenContainer: { shown: (view) => view.children.filter((screen) => screen.props.activityState !== 0) },
    RNSScreen: {
      style: (view, { handset }) => (headerOf(view) ? { paddingTop: handset.insets.top + TOOLBAR_HEIGHT } : {}),
      mounted(ui, view) {
        ui.send(view, 'topWillAppear');
        ui.send(view, 'topAppear');
      },
    },
    RNSScreenStackHeaderConfig: {
      // The config is `box-none` in React, but the native toolbar takes touches.
      style: ({ props }, { handset: { insets } }) =>
        props.hidden
          ? { display: 'none' }
          : { top: 0, height: insets.top + TOOLBAR_HEIGHT, paddingTop: insets.top, pointerEvents: 'auto' },
      tapped(ui, view, point) {
        if (view.parent && point.x < TOOLBAR_HEIGHT && hasBackButton(view))
          ui.send(view.parent, 'topHeaderBackButtonClicked');
      },
    },
  },
};
