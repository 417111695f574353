// Controls that navigators have the system draw. React has no view for them, so their frames are worked out.
import { centreOf, contains, type Rect } from '../../../shared/geometry.ts';
import type { ScreenElement } from '../../../shared/screen.ts';
import type { HostNode } from './host-tree.ts';
import { text } from './kinds.ts';
import { hostChildren, isSelectedTab, TAB_HOST, tabsOf } from './navigators.ts';
import type { Reach } from './reach.ts';

const BAR_POINTS = 44;
const BACK_POINTS = 56;
const TAB_BAR_POINTS = 80;

type NativeControl = Omit<ScreenElement, 'native'>;

function headerControls({ key, props, frame, parent: screen, children }: HostNode): NativeControl[] {
  if (props.hidden || !screen) return [];
  // Older versions of react-native-screens give the header no size.
  const approximate = frame.height < BAR_POINTS / 2 || undefined;
  const height = Math.min(approximate ? BAR_POINTS : frame.height, BACK_POINTS);
  const y = approximate ? Math.max(screen.frame.y - height, BAR_POINTS) : frame.y + frame.height - height;
  const bar = { x: screen.frame.x, y, width: screen.frame.width, height };
  const controls: NativeControl[] = [];
  const hasOwnLeft = children.some((child) => child.props.type === 'left') && !props.backButtonInCustomView;
  const isFirst = screen.parent?.name !== 'RNSScreenStack' || !hasEarlierScreen(screen);
  if (!isFirst && !props.hideBackButton && !hasOwnLeft)
    controls.push({
      key: `${key}:back`,
      kind: 'button',
      label: 'Back',
      aliases: ['Navigate up', text(props.backTitle) ?? 'Go back'],
      frame: { ...bar, width: BACK_POINTS },
      approximate,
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

function tabControls({ key, props, frame, fiber }: HostNode): NativeControl[] {
  if (props.tabBarHidden) return [];
  const tabs = tabsOf(fiber);
  const width = frame.width / tabs.length;
  return tabs.map((tab, index) => ({
    key: `${key}:tab${index}`,
    kind: 'button',
    role: 'tab',
    label: text(tab.title) ?? text(tab.tabBarItemAccessibilityLabel) ?? text(tab.screenKey) ?? text(tab.tabKey) ?? '',
    testID: text(tab.tabBarItemTestID),
    selected: isSelectedTab(tab, props) || undefined,
    frame: { x: frame.x + width * index, y: frame.y + frame.height - TAB_BAR_POINTS, width, height: BACK_POINTS },
    approximate: true,
  }));
}

export function nativeControls(
  node: HostNode,
  reach: (node: HostNode, visible?: Rect) => Reach,
  screen: Rect,
): ScreenElement[] {
  const isHeader = node.name === 'RNSScreenStackHeaderConfig';
  const controls = isHeader ? headerControls(node) : TAB_HOST.test(node.name) ? tabControls(node) : [];
  // The system draws them over everything else in their screen.
  const owner = (isHeader && node.parent) || node;
  return controls.map((control) => ({
    ...control,
    ...(contains(screen, centreOf(control.frame)) && reach(owner, control.frame)),
    native: true,
  }));
}
