import type { Ui } from '../ui/ui.ts';
import { nativeNodes, type Props, type ShadowNode, type View } from '../ui/view.ts';

export const BAR_HEIGHT = 80;

export interface Tab {
  key: string;
  /** Those of its screen. */
  props: Props;
  selected: boolean;
  showsTitle: boolean;
  icon: unknown;
  iconColour?: unknown;
  titleColour?: unknown;
  choose(): void;
}

export interface BarColours {
  background?: unknown;
  indicator?: unknown;
}

const CENTRED = { alignItems: 'center', justifyContent: 'center' };
const BADGE = {
  position: 'absolute',
  top: 0,
  left: 36,
  paddingHorizontal: 4,
  borderRadius: 8,
  fontSize: 11,
  color: 0xffffffff,
  backgroundColor: 0xffb3261e,
};

/** Material's navigation bar, made of views that React does not know. */
export function tabBar(ui: Ui, host: View, tabs: Tab[], { background, indicator }: BarColours): ShadowNode {
  const { node, box, text } = nativeNodes(host.family.rootTag, (host.state.kept ??= new Map()));
  const { bottom } = ui.handset.insets;
  const colour = (given: unknown, role: string) =>
    ui.resolveColours({ color: (given ?? { resource_paths: [`?attr/color${role}`] }) as number }).color;
  const item = (tab: Tab) => {
    const { key, props, selected } = tab;
    const icon = node('RCTImageView', {
      key: `${key}/icon`,
      width: 24,
      height: 24,
      source: tab.icon,
      resizeMode: 'contain',
      tintColor: colour(tab.iconColour, selected ? 'OnSecondaryContainer' : 'OnSurfaceVariant'),
    });
    const title = text(props.title, {
      fontSize: 12,
      fontWeight: '500',
      numberOfLines: 1,
      color: colour(tab.titleColour, selected ? 'OnSurface' : 'OnSurfaceVariant'),
    });
    const backgroundColor = selected ? colour(indicator, 'SecondaryContainer') : 0;
    return node(
      'NativeButton',
      {
        key,
        flex: 1,
        gap: 4,
        ...CENTRED,
        onClick: () => tab.choose(),
        testID: props.tabBarItemTestID as string | undefined,
        accessibilityLabel: (props.tabBarItemAccessibilityLabel as string | undefined) ?? props.title,
        accessibilityState: { selected },
      },
      box(
        { width: 64, height: 32, borderRadius: 16, ...CENTRED, backgroundColor },
        icon,
        ...(typeof props.badgeValue === 'string' ? [text(props.badgeValue, BADGE)] : []),
      ),
      ...(tab.showsTitle ? [title] : []),
    );
  };
  return box(
    {
      key: '/bar',
      position: 'absolute',
      left: 0,
      right: 0,
      bottom: 0,
      height: BAR_HEIGHT + bottom,
      paddingBottom: bottom,
      flexDirection: 'row',
      backgroundColor: colour(background, 'SurfaceContainer'),
    },
    ...tabs.map(item),
  );
}
