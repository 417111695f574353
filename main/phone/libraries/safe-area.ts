import { constants } from '../modules/host.ts';
import type { Library } from './library.ts';

/** react-native-safe-area-context. */
export const safeArea: Library = {
  modules: ({ js, ui: { handset } }) => ({
    RNCSafeAreaContext: constants(js, { initialWindowMetrics: { insets: handset.insets, frame: handset.screen } }),
  }),
  widgets: {
    RNCSafeAreaProvider: {
      mounted: (ui, view) => ui.send(view, 'topInsetsChange', { insets: ui.handset.insets, frame: ui.handset.screen }),
    },
    RNCSafeAreaView: {
      style: ({ props }, { handset: { insets } }) => ({
        ...(props.edges?.top !== 'off' && { paddingTop: insets.top + (props.paddingTop ?? props.padding ?? 0) }),
        ...(props.edges?.bottom !== 'off' && {
          paddingBottom: insets.bottom + (props.paddingBottom ?? props.padding ?? 0),
        }),
      }),
    },
  },
};
