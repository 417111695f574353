import type { ScrollState } from '../../../shared/screen.ts';
import type { Modules } from '../modules.ts';
import type { Fiber, Props } from '../react/fiber.ts';
import { isScroller, type HostNode, type HostTree } from './host-tree.ts';
import { fromOwners } from './kinds.ts';
import { dispatchCommand } from './renderers.ts';
import { commandFor, NO_INSETS } from './scroll-insets.ts';

type CellMetrics = (index: number, props: unknown) => { offset: number; length: number };

/** React Native's VirtualizedList, which FlatList and SectionList render. */
interface VirtualList {
  props: { data: unknown; getItem(data: unknown, index: number): unknown; getItemCount(data: unknown): number };
  state: { renderMask?: { enumerateRegions(): { first: number; last: number; isSpacer: boolean }[] } };
  _listMetrics?: { getCellMetricsApprox: CellMetrics };
  __getFrameMetricsApprox?: CellMetrics;
}

/** The rows of a list that mounts only some of them. */
interface Rows {
  count: number;
  unmounted?: number;
  item(index: number): unknown;
  offsetOf(index: number, scroll: ScrollState): number;
}

const MAX_SEARCHED_ROWS = 20_000;
const MAX_ITEM_DEPTH = 3;
const MAX_ITEM_FIELDS = 40;

function virtualRows({ data, getItemCount }: Props, { stateNode }: Fiber): Rows | undefined {
  const list = stateNode as VirtualList | null;
  if (typeof getItemCount !== 'function' || !list?.state?.renderMask) return undefined;
  const spacers = list.state.renderMask.enumerateRegions().filter(({ isSpacer }) => isSpacer);
  return {
    count: list.props.getItemCount(data),
    unmounted: spacers.reduce((sum, { first, last }) => sum + last - first + 1, 0),
    item: (index) => list.props.getItem(data, index),
    offsetOf: (index) =>
      (list._listMetrics?.getCellMetricsApprox(index, list.props) ?? list.__getFrameMetricsApprox?.(index, list.props))
        ?.offset ?? 0,
  };
}

/** Lists such as FlashList keep their metrics to themselves, so rows are taken to be of one size. */
function recycledRows({ data, renderItem }: Props): Rows | undefined {
  if (!Array.isArray(data) || typeof renderItem !== 'function') return undefined;
  return {
    count: data.length,
    item: (index): unknown => data[index],
    offsetOf: (index, { max }) => (max * index) / Math.max(1, data.length - 1),
  };
}

/** A refresh control wraps the scroll view on Android, and recycling lists add a container. */
export const rowsOf = ({ fiber }: { fiber: Fiber }): Rows | undefined =>
  fromOwners(fiber, virtualRows, 1) ?? fromOwners(fiber, recycledRows, 2);

function isFlipped({ style: { transform } }: HostNode): boolean {
  return (
    Array.isArray(transform) &&
    (transform as Record<string, unknown>[]).some((step) => (step.scale ?? step.scaleY ?? step.scaleX) === -1)
  );
}

export function scrollStateOf(node: HostNode): ScrollState {
  const { name, props, frame, children } = node;
  const axis = name.includes('Horizontal') || props.horizontal ? 'x' : 'y';
  const length = axis === 'x' ? 'width' : 'height';
  const content = children.filter((child) => !child.name.includes('Refresh')).pop()?.frame ?? frame;
  const { start, end, own } = node.insets ?? NO_INSETS;
  const max = Math.max(0, Math.round(content[length] - frame[length] + start + end));
  const inverted = isFlipped(node) || (node.parent?.name.includes('Refresh') && isFlipped(node.parent)) || undefined;
  const fromStart = Math.round(frame[axis] - content[axis]);
  const offset = Math.round(start) + (inverted ? Math.round(content[length] - frame[length]) - fromStart : fromStart);
  const runsUnderBars = start + end > own.start + own.end || undefined;
  return { axis, offset, max, inverted, runsUnderBars, unmounted: rowsOf(node)?.unmounted || undefined };
}

/** False when it is there already, or when the user could not scroll it either. */
export function scrollTo(modules: Modules, scroller: HostNode, wanted: number): boolean {
  const { axis, offset, max } = scrollStateOf(scroller);
  const to = commandFor(wanted, offset, max, scroller.insets);
  if (scroller.props.scrollEnabled === false || to === undefined) return false;
  dispatchCommand(modules, scroller.fiber, 'scrollTo', axis === 'x' ? [to, 0, false] : [0, to, false]);
  return true;
}

/** Centres a view in each scroll view around it, in the part above `bottom`. */
export function reveal(modules: Modules, node: HostNode, bottom: number): boolean {
  const centre = { x: node.frame.x + node.frame.width / 2, y: node.frame.y + node.frame.height / 2 };
  let moved = false;
  for (let scroller = node.parent; scroller; scroller = scroller.parent) {
    if (!isScroller(scroller.name)) continue;
    const { axis, offset, max, inverted } = scrollStateOf(scroller);
    const { x, y, width, height } = scroller.frame;
    const middle = axis === 'x' ? x + width / 2 : (y + (y < bottom ? Math.min(y + height, bottom) : y + height)) / 2;
    const sign = inverted ? -1 : 1;
    const to = Math.max(0, Math.min(max, offset + sign * (centre[axis] - middle)));
    if (!scrollTo(modules, scroller, to)) continue;
    centre[axis] -= sign * (to - offset);
    moved = true;
  }
  return moved;
}

/** How much of `wanted` an item's fields account for. A row's text and testID are nearly always made of them. */
function likeness(item: unknown, wanted: string, words: string[], depth: number): number {
  if (typeof item === 'string' || typeof item === 'number') {
    const value = String(item).toLowerCase();
    if (value === wanted) return wanted.length + 1;
    if (value.includes(wanted) && typeof item === 'string') return wanted.length;
    return words.includes(value) || (value.length > 3 && wanted.includes(value)) ? value.length : 0;
  }
  if (typeof item !== 'object' || !item || depth > MAX_ITEM_DEPTH) return 0;
  return Object.keys(item)
    .slice(0, MAX_ITEM_FIELDS)
    .reduce(
      (best, name) =>
        Math.max(best, likeness(Object.getOwnPropertyDescriptor(item, name)?.value, wanted, words, depth + 1)),
      0,
    );
}

type Row = { key: string; offset: number; isExact: boolean } | undefined;

/** Reads the lists' data, because paging through a list would make it load more. */
export function seekIn(lists: { key: string; fiber: Fiber; scroll: ScrollState }[], text: string): Row {
  const wanted = text.toLowerCase();
  const words = wanted.split(/[\s_:/#.,-]+/).filter(Boolean);
  let best: Row;
  let bestScore = 0;
  for (const list of lists) {
    const rows = rowsOf(list);
    if (!rows || rows.unmounted === 0) continue;
    for (let index = 0; index < Math.min(rows.count, MAX_SEARCHED_ROWS); index++) {
      const score = likeness(rows.item(index), wanted, words, 0) || (words.includes(String(index)) ? 0.5 : 0);
      if (score <= bestScore) continue;
      bestScore = score;
      best = { key: list.key, offset: rows.offsetOf(index, list.scroll), isExact: score > wanted.length };
    }
  }
  return best;
}

export function seekRow({ all, windows }: HostTree, text: string): Row {
  const lists = all.filter(
    ({ name, visible, window }) => isScroller(name) && visible && window === windows[windows.length - 1],
  );
  return seekIn(
    lists.map((node) => ({ key: node.key, fiber: node.fiber, scroll: scrollStateOf(node) })),
    text,
  );
}
