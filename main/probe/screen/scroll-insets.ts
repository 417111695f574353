// iOS lets content scroll clear of the bars that lie over a scroll view, which lengthens the scroll range.
import type { Insets } from '../../../shared/geometry.ts';
import type { HostNode } from './host-tree.ts';
import { TAB_HOST } from './navigators.ts';
import { TAB_BAR } from './tab-bar.ts';

interface Ends {
  start: number;
  end: number;
}

export interface ScrollInsets extends Ends {
  /** The part that the app set itself. React Native's `scrollTo` goes no further, and only a finger reaches the rest. */
  own: Ends;
}

export const NO_INSETS: ScrollInsets = { start: 0, end: 0, own: { start: 0, end: 0 } };

/** react-native-screens turns the adjustment on for the scroll view that is a tab's first descendant. */
function isAdjusted(scroller: HostNode): boolean {
  if ((scroller.props.contentInsetAdjustmentBehavior ?? 'never') !== 'never') return true;
  for (let node = scroller; node.parent; node = node.parent) {
    if (TAB_HOST.test(node.parent.name)) return node.props.overrideScrollViewContentInsetAdjustmentBehavior !== false;
    if (node.parent.children[0] !== node || node.parent.name.endsWith('ScrollView')) return false;
  }
  return false;
}

/** How far the native header and tab bar around a view reach over it. */
function barsOver({ frame, parent }: HostNode): Ends {
  const over = { start: 0, end: 0 };
  for (let level = parent; level; level = level.parent)
    for (const { name, props, frame: bar } of level.children) {
      if (name === TAB_BAR) over.end = Math.max(over.end, frame.y + frame.height - bar.y);
      if (name === 'RNSScreenStackHeaderConfig' && !props.hidden)
        over.start = Math.max(over.start, bar.y + bar.height - frame.y);
    }
  return over;
}

export function scrollInsetsOf(scroller: HostNode): ScrollInsets {
  const { horizontal, contentInset } = scroller.props;
  const { top = 0, right = 0, bottom = 0, left = 0 } = (contentInset ?? {}) as Partial<Insets>;
  const own = horizontal ? { start: left, end: right } : { start: top, end: bottom };
  const bars = !horizontal && isAdjusted(scroller) ? barsOver(scroller) : { start: 0, end: 0 };
  return { start: own.start + bars.start, end: own.end + bars.end, own };
}

/** The argument of the `scrollTo` command that gets nearest to `wanted`; undefined when none gets nearer than `offset`. */
export function commandFor(wanted: number, offset: number, max: number, insets = NO_INSETS): number | undefined {
  const { start, end, own } = insets;
  const goal = Math.max(0, Math.min(max, wanted));
  const reached = Math.max(start - own.start, Math.min(max - (end - own.end), goal));
  const isProgress = Math.abs(reached - offset) >= 1 && Math.sign(reached - offset) === Math.sign(goal - offset);
  return isProgress && reached <= max ? reached - start : undefined;
}
