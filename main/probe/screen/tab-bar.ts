// The bar that the system draws for native tabs. React has no view for it, so its place is an estimate.
import { intersect, type Rect } from '../../../shared/geometry.ts';
import type { HostNode, HostTree } from './host-tree.ts';
import { tabsOf } from './navigators.ts';

export const TAB_BAR = 'NativeTabBar';

const ANDROID = { height: 80, gestureBar: 24, rowHeight: 56 };
const IOS = { height: 49, homeIndicator: 34, shortestWithIndicator: 812, narrowestTablet: 600 };
/** From iOS 26 the tabs lie in a floating pill. These are its measures on a screen of 402x874. */
const PILL = { firstVersion: 26, slot: 86, padding: 8, height: 62, margin: 21 };

/** `bar` takes the touches, where its place is known well enough. The tabs share `row`. */
export function tabBarOf({ frame, fiber }: HostNode, { system, screen }: HostTree): { bar?: Rect; row: Rect } {
  const bottom = frame.y + frame.height;
  const strip = (fromBottom: number, height = fromBottom) => ({ ...frame, y: bottom - fromBottom, height });
  const isAtEdge = bottom >= screen.height - 1;
  if (system.iosMajor === undefined)
    return {
      bar: strip(ANDROID.height + (isAtEdge ? ANDROID.gestureBar : 0)),
      row: strip(ANDROID.height, ANDROID.rowHeight),
    };
  // An iPad may show its tabs at the top.
  if (Math.min(screen.width, screen.height) >= IOS.narrowestTablet) return { row: strip(IOS.height) };
  if (system.iosMajor < PILL.firstVersion) {
    const height = IOS.height + (isAtEdge && screen.height >= IOS.shortestWithIndicator ? IOS.homeIndicator : 0);
    return { bar: strip(height), row: strip(height, IOS.height) };
  }
  const width = Math.min(tabsOf(fiber).length * PILL.slot + 2 * PILL.padding, frame.width - 2 * PILL.margin);
  const bar = { ...strip(PILL.height + PILL.margin, PILL.height), x: frame.x + (frame.width - width) / 2, width };
  return { bar, row: { ...bar, x: bar.x + PILL.padding, width: width - 2 * PILL.padding } };
}

/** The bar as the topmost child of its host, so that it hides what runs under it and takes its touches. */
export function tabBarNodes(host: HostNode, tree: HostTree): HostNode[] {
  const { bar: frame } = tabBarOf(host, tree);
  if (!frame || host.props.tabBarHidden) return [];
  const visible = host.clip && intersect(frame, host.clip);
  const style = { backgroundColor: 'white' };
  return [
    { ...host, key: `${host.key}:bar`, name: TAB_BAR, props: {}, style, frame, visible, parent: host, children: [] },
  ];
}
