// Controls that navigators have the system draw. React has no view for them, so their frames are worked out.
import { centreOf, contains, type Rect } from '../../../shared/geometry.ts';
import type { ScreenElement } from '../../../shared/screen.ts';
import type { HostNode, HostTree } from './host-tree.ts';
import { text } from './kinds.ts';
import { hostChildren, isSelectedTab, TAB_HOST, tabsOf } from './navigators.ts';
import type { Reach } from './judge.ts';
import { tabBarOf } from './tab-bar.ts';

const HEADER = 'RNSScreenStackHeaderConfig';
const BAR_POINTS = 44;
const BACK_POINTS = 56;

type NativeControl = Omit<ScreenElement, 'native'>;

function headerControls(
  { key, props, frame, parent: screen, children }: HostNode,
  { system }: HostTree,
): NativeControl[] {
  if (props.hidden || !screen) return [];
  // Older versions of react-native-screens give the header no size.
  const isUnsized = frame.height < BAR_POINTS / 2;
  const isIos = system.iosMajor !== undefined;
  const height = isUnsized ? BAR_POINTS : Math.min(frame.height, isIos ? BAR_POINTS : BACK_POINTS);
  // Android's header has the status bar above its buttons, and iOS's has a large title and a search field below them.
  const rowTop = isIos ? frame.y : frame.y + frame.height - height;
  const y = isUnsized ? Math.max(screen.frame.y - height, BAR_POINTS) : rowTop;
  const bar = { x: screen.frame.x, y, width: screen.frame.width, height };
  const controls: NativeControl[] = [];
  const hasOwnLeft = children.some((child) => child.props.type === 'left') && !props.backButtonInCustomView;
  const isFirst = screen.parent?.name !== 'RNSScreenStack' || !hasEarlierScreen(screen);
  if (!isFirst && !props.hideBackButton && !hasOwnLeft)
    controls.push({
      key: `${key}:back`,
      kind: 'button',
      label: 'Back',
      aliases: ['Navigate up', text(props.backTitle) ?? (isIos ? earlierTitle(screen) : undefined) ?? 'Go back'],
      frame: { ...bar, width: BACK_POINTS },
      approximate: isUnsized || isIos || undefined,
    });
  const title = text(props.title);
  if (title && !children.some((child) => child.props.type === 'center'))
    controls.push({
      key,
      kind: 'text',
      label: title,
      frame: { ...bar, x: bar.x + BACK_POINTS, width: bar.width - 2 * BACK_POINTS },
    });
  return controls;
}

const hasEarlierScreen = (screen: HostNode) =>
  screen.parent !== undefined && hostChildren(screen.parent.fiber)[0] !== screen.fiber;

/** iOS names the back button after the screen that it leads to. */
function earlierTitle({ parent, fiber }: HostNode): string | undefined {
  const screens = parent ? hostChildren(parent.fiber) : [];
  const earlier = screens[screens.indexOf(fiber) - 1];
  return text(earlier && hostChildren(earlier).find(({ type }) => type === HEADER)?.memoizedProps?.title);
}

function tabControls(host: HostNode, tree: HostTree): NativeControl[] {
  const { key, props, fiber } = host;
  if (props.tabBarHidden) return [];
  const tabs = tabsOf(fiber);
  const { row } = tabBarOf(host, tree);
  const width = row.width / tabs.length;
  return tabs.map((tab, index) => ({
    key: `${key}:tab${index}`,
    kind: 'button',
    role: 'tab',
    label: text(tab.title) ?? text(tab.tabBarItemAccessibilityLabel) ?? text(tab.screenKey) ?? text(tab.tabKey) ?? '',
    testID: text(tab.tabBarItemTestID),
    selected: isSelectedTab(tab, props) || undefined,
    frame: { ...row, x: row.x + width * index, width },
    approximate: true,
  }));
}

export function nativeControls(
  node: HostNode,
  reach: (node: HostNode, visible?: Rect) => Reach,
  tree: HostTree,
): ScreenElement[] {
  const isHeader = node.name === HEADER;
  const controls = isHeader ? headerControls(node, tree) : TAB_HOST.test(node.name) ? tabControls(node, tree) : [];
  // The system draws them over everything else in their screen.
  const owner = (isHeader && node.parent) || node;
  return controls.map((control) => ({
    ...control,
    ...(contains(tree.screen, centreOf(control.frame)) && reach(owner, control.frame)),
    native: true,
  }));
}
