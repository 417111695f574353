import type { Insets } from '../../../shared/geometry.ts';
import { screenRect } from '../ui/geometry.ts';
import type { Ui } from '../ui/ui.ts';
import { ancestry, type Props, type View } from '../ui/view.ts';
import type { Library } from './library.ts';

const SIDES = [
  ['top', 'Top'],
  ['bottom', 'Bottom'],
] as const;

/** How much of the system's bars lies over a provider. */
function insetsOver({ handset: { insets, screen } }: Ui, provider?: View): Insets {
  const { y, height } = provider?.laidOut ? screenRect(provider, false) : screen;
  const overlap = (length: number, bar: number) => Math.round(Math.max(0, Math.min(bar, length)));
  return {
    ...insets,
    top: overlap(insets.top - y, insets.top),
    bottom: overlap(y + height - screen.height + insets.bottom, insets.bottom),
  };
}

function withInsets(view: View, ui: Ui): Props {
  const { props } = view;
  const insets = insetsOver(ui, ancestry(view).find(({ name }) => name === 'RNCSafeAreaProvider')?.family.view);
  const kind = props.mode === 'margin' ? 'margin' : 'padding';
  return Object.fromEntries(
    SIDES.filter(([side]) => props.edges?.[side] !== 'off').map(([side, suffix]) => {
      const own = Number(props[kind + suffix] ?? props[`${kind}Vertical`] ?? props[kind]) || 0;
      return [kind + suffix, props.edges?.[side] === 'maximum' ? Math.max(own, insets[side]) : own + insets[side]];
    }),
  );
}

/** react-native-safe-area-context. */
export const safeArea: Library = {
  package: 'react-native-safe-area-context',
  versions: '>=4',
  modules: ({ js, ui: { handset } }) => ({
    RNCSafeAreaContext: {
      getConstants: () => js.copy({ initialWindowMetrics: { insets: handset.insets, frame: handset.screen } }),
    },
  }),
  widgets: {
    RNCSafeAreaProvider: {
      laidOut(ui, view) {
        const metrics = { insets: insetsOver(ui, view), frame: screenRect(view, false) };
        if (view.state.reported === (view.state.reported = JSON.stringify(metrics))) return;
        ui.send(view, 'topInsetsChange', metrics);
        // The safe area views within were laid out with the insets from before.
        ui.refreshSoon(view.family.rootTag);
      },
    },
    RNCSafeAreaView: { style: withInsets },
  },
};
