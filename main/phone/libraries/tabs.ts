import type { Ui } from '../ui/ui.ts';
import { ancestry, nativeNodes, type Family, type Props, type ShadowNode, type View } from '../ui/view.ts';
import type { Library } from './library.ts';

const BAR_HEIGHT = 80;
const HOST = 'RNSTabsHostAndroid';

interface Appearance extends Partial<
  Record<'selected' | 'normal', { tabBarItemIconColor?: number; tabBarItemTitleFontColor?: number }>
> {
  tabBarBackgroundColor?: number;
  tabBarItemActiveIndicatorColor?: number;
}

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
  if (previous?.selected === key) return;
  const announce = (screenKey: unknown, change: string) => {
    const family: Family | undefined = screens.find(({ props }) => props.screenKey === screenKey)?.family;
    for (const tense of ['Will', 'Did']) if (family?.view) ui.send(family.view, `top${tense}${change}`);
  };
  ui.js.post(() => {
    announce(previous?.selected, 'Disappear');
    announce(key, 'Appear');
  });
}

function bar(ui: Ui, host: View, screens: ShadowNode[]): ShadowNode {
  const { node, box, text } = nativeNodes(host.family.rootTag, (host.state.kept ??= new Map()));
  const { selected: selectedKey, provenance } = host.state.tabs ?? {};
  const look = (screens.find(({ props }) => props.screenKey === selectedKey)?.props.standardAppearance ??
    {}) as Appearance;
  const { bottom } = ui.handset.insets;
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
  const item = ({ props }: ShadowNode) => {
    const key = String(props.screenKey);
    const selected = props.screenKey === selectedKey;
    const colours = look[selected ? 'selected' : 'normal'] ?? {};
    const source = (selected && props.selectedImageIconResource) || props.imageIconResource;
    const centred = { alignItems: 'center', justifyContent: 'center' };
    const badge = {
      position: 'absolute',
      top: 0,
      left: 36,
      paddingHorizontal: 4,
      borderRadius: 8,
      fontSize: 11,
      color: 0xffffffff,
      backgroundColor: 0xffb3261e,
    };
    return node(
      'NativeButton',
      {
        key,
        flex: 1,
        gap: 4,
        ...centred,
        onClick: () => choose(props),
        testID: props.tabBarItemTestID as string | undefined,
        accessibilityLabel: (props.tabBarItemAccessibilityLabel as string | undefined) ?? props.title,
        accessibilityState: { selected },
      },
      box(
        {
          width: 64,
          height: 32,
          borderRadius: 16,
          ...centred,
          backgroundColor: selected ? (look.tabBarItemActiveIndicatorColor ?? 0xffe8def8) : 0,
        },
        node('RCTImageView', {
          key: `${key}/icon`,
          width: 24,
          height: 24,
          source,
          resizeMode: 'contain',
          tintColor: colours.tabBarItemIconColor,
        }),
        ...(typeof props.badgeValue === 'string' ? [text(props.badgeValue, badge)] : []),
      ),
      text(props.title, { fontSize: 12, fontWeight: '500', color: colours.tabBarItemTitleFontColor }),
    );
  };
  const style = {
    position: 'absolute',
    left: 0,
    right: 0,
    bottom: 0,
    height: BAR_HEIGHT + bottom,
    paddingBottom: bottom,
    flexDirection: 'row',
  };
  return box(
    { ...style, key: '/bar', backgroundColor: look.tabBarBackgroundColor ?? 0xfff3edf7 },
    ...screens.map(item),
  );
}

/** react-native-screens' native tabs. The bar is made of views that React does not know. */
export const tabs: Library = {
  package: 'react-native-screens',
  versions: '>=4',
  widgets: {
    RNSTabsScreenAndroid: {},
    [HOST]: {
      nativeChildren(ui, view, screens) {
        const request = view.props.navStateRequest as { selectedScreenKey: string } | undefined;
        if (request && request !== view.state.tabs?.request && request.selectedScreenKey !== view.state.tabs?.selected)
          select(ui, view, screens, request.selectedScreenKey, 'programmatic-js');
        if (view.state.tabs) view.state.tabs.request = request;
        return view.props.tabBarHidden ? [] : [bar(ui, view, screens)];
      },
      shown: ({ children, state }) =>
        children.filter(({ props }) => props.screenKey === undefined || props.screenKey === state.tabs?.selected),
    },
    RNSSafeAreaView: {
      style(view, { handset: { insets } }) {
        const host = ancestry(view).find(({ name }) => name === HOST);
        return {
          ...(view.props.edges?.top && { marginTop: insets.top }),
          ...(view.props.edges?.bottom && {
            marginBottom: insets.bottom + (host && !host.props.tabBarHidden ? BAR_HEIGHT : 0),
          }),
        };
      },
    },
  },
};
