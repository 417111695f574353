import type { Ui } from '../ui/ui.ts';
import { ancestry, type Props, type ShadowNode, type View, type Widget } from '../ui/view.ts';
import { plainViews } from '../ui/widgets/index.ts';
import type { Library } from './library.ts';
import { BAR_HEIGHT, tabBar } from './tab-bar.ts';

/** By default, a bar with more tabs than this names only the selected one. */
const MOST_LABELLED = 3;

interface Appearance extends Partial<
  Record<'selected' | 'normal', { tabBarItemIconColor?: number; tabBarItemTitleFontColor?: number }>
> {
  tabBarBackgroundColor?: number;
  tabBarItemActiveIndicatorColor?: number;
  tabBarItemLabelVisibilityMode?: string;
}

const keyOf = ({ props }: { props: Props }) => (props.screenKey ?? props.tabKey) as string | undefined;

const showsTitle = (mode: unknown = 'auto', selected: boolean, tabCount: number) =>
  mode === 'labeled' || (mode !== 'unlabeled' && selected) || (mode === 'auto' && tabCount <= MOST_LABELLED);

/** Tells the screens that one has taken another's place. */
function announce(ui: Ui, screens: ShadowNode[], from: unknown, to: unknown): void {
  const tell = (key: unknown, change: string) => {
    const view = screens.find((screen) => keyOf(screen) === key)?.family.view;
    for (const tense of ['Will', 'Did']) if (view) ui.send(view, `top${tense}${change}`);
  };
  if (from === to) return;
  ui.js.post(() => {
    tell(from, 'Disappear');
    tell(to, 'Appear');
  });
}

const selectedScreen: Widget['shown'] = ({ children, state }) =>
  children.filter((child) => keyOf(child) === undefined || keyOf(child) === state.tabs?.selected);

/** Native code owns the selection, and counts its changes. */
function select(ui: Ui, host: View, screens: ShadowNode[], key: unknown, actionOrigin: string): void {
  const previous = host.state.tabs;
  const provenance = (previous?.provenance ?? -1) + 1;
  host.state.tabs = { ...previous, selected: key, provenance };
  ui.send(host, 'topTabSelected', {
    selectedScreenKey: key,
    provenance,
    isRepeated: previous?.selected === key,
    hasTriggeredSpecialEffect: false,
    actionOrigin,
  });
  announce(ui, screens, previous?.selected, key);
}

function bar(ui: Ui, host: View, screens: ShadowNode[]): ShadowNode {
  const { selected: selectedKey, provenance } = host.state.tabs ?? {};
  const look = (screens.find((screen) => keyOf(screen) === selectedKey)?.props.standardAppearance ?? {}) as Appearance;
  const choose = ({ screenKey, preventNativeSelection }: Props) => {
    if (preventNativeSelection)
      return ui.send(host, 'topTabSelectionPrevented', {
        selectedScreenKey: selectedKey,
        provenance,
        preventedScreenKey: screenKey,
      });
    select(ui, host, screens, screenKey, 'user');
    ui.refresh(host);
  };
  const tabs = screens.map(({ props }) => {
    const selected = props.screenKey === selectedKey;
    const colours = look[selected ? 'selected' : 'normal'];
    return {
      key: String(props.screenKey),
      props,
      selected,
      showsTitle: showsTitle(look.tabBarItemLabelVisibilityMode, selected, screens.length),
      icon: (selected && props.selectedImageIconResource) || props.imageIconResource,
      iconColour: colours?.tabBarItemIconColor,
      titleColour: colours?.tabBarItemTitleFontColor,
      choose: () => choose(props),
    };
  });
  return tabBar(ui, host, tabs, {
    background: look.tabBarBackgroundColor,
    indicator: look.tabBarItemActiveIndicatorColor,
  });
}

/** From version 4.25. */
const host: Widget = {
  nativeChildren(ui, view, screens) {
    const request = view.props.navStateRequest as { selectedScreenKey: string } | undefined;
    if (request && request !== view.state.tabs?.request && request.selectedScreenKey !== view.state.tabs?.selected)
      select(ui, view, screens, request.selectedScreenKey, 'programmatic-js');
    if (view.state.tabs) view.state.tabs.request = request;
    return view.props.tabBarHidden ? [] : [bar(ui, view, screens)];
  },
  shown: selectedScreen,
};

/** Before that, JS owns the selection: a tap only asks for a tab, and the screen with `isFocused` is shown. */
const controlledHost: Widget = {
  nativeChildren(ui, view, screens) {
    const { props: look, state } = view;
    const focused = screens.find(({ props }) => props.isFocused)?.props.tabKey ?? state.tabs?.selected;
    announce(ui, screens, state.tabs?.selected, focused);
    state.tabs = { selected: focused, provenance: 0 };
    const tabs = screens.map(({ props }) => {
      const selected = props.tabKey === focused;
      return {
        key: String(props.tabKey),
        props,
        selected,
        showsTitle: showsTitle(look.tabBarItemLabelVisibilityMode, selected, screens.length),
        icon: (selected && props.selectedImageIconResource) || (props.imageIconResource ?? props.iconResource),
        iconColour: (selected ? look.tabBarItemIconColorActive : undefined) ?? look.tabBarItemIconColor,
        titleColour: (selected ? look.tabBarItemTitleFontColorActive : undefined) ?? look.tabBarItemTitleFontColor,
        choose: () =>
          ui.send(view, 'topNativeFocusChange', {
            tabKey: props.tabKey,
            repeatedSelectionHandledBySpecialEffect: false,
          }),
      };
    });
    const indicator = look.tabBarItemActiveIndicatorEnabled === false ? 0 : look.tabBarItemActiveIndicatorColor;
    return look.tabBarHidden ? [] : [tabBar(ui, view, tabs, { background: look.tabBarBackgroundColor, indicator })];
  },
  shown: selectedScreen,
};

/** react-native-screens' native tabs. */
export const tabs: Library = {
  package: 'react-native-screens',
  versions: '>=4',
  widgets: {
    ...plainViews('RNSTabsScreenAndroid', 'RNSTabsScreen', 'RNSBottomTabsScreen'),
    RNSTabsHostAndroid: host,
    RNSTabsHost: controlledHost,
    RNSBottomTabs: controlledHost,
    RNSSafeAreaView: {
      style(view, { handset: { insets } }) {
        const tabsAround = ancestry(view).find(({ widget }) => widget.shown === selectedScreen);
        return {
          ...(view.props.edges?.top && { marginTop: insets.top }),
          ...(view.props.edges?.bottom && {
            marginBottom: insets.bottom + (tabsAround && !tabsAround.props.tabBarHidden ? BAR_HEIGHT : 0),
          }),
        };
      },
    },
  },
};
