// react-native-pager-view lays every page over the whole pager. Only its events say which one shows.
import type { ProbeContext } from '../context.ts';
import { TAG, type Fiber } from '../react/fiber.ts';
import type { HostNode, HostTree, HostWindow } from './host-tree.ts';
import type { NativeState } from './native-state.ts';
import { hostChildren } from './navigators.ts';
import type { RawEvents } from './raw-events.ts';
import { tagOf } from './renderers.ts';

export const PAGER = 'RNCViewPager';
const MAX_REMEMBERED_PAGERS = 200;
const MAX_OWNERS = 12;

/** A tab view keeps its pager at the index of its navigation state. */
function indexOfTabView(pager: Fiber): number | undefined {
  let owner = pager.return;
  for (let level = 0; owner && owner.tag !== TAG.hostComponent && level < MAX_OWNERS; level++, owner = owner.return) {
    const index = (owner.memoizedProps?.navigationState as { index?: unknown } | undefined)?.index;
    if (typeof index === 'number') return index;
  }
  return undefined;
}

/** The page that shows. It is assumed where neither an event nor a tab view says which. */
export function shownPage(pager: Fiber, key: string, { pages }: NativeState): { page?: Fiber; isAssumed: boolean } {
  const heard = pages.get(key);
  const index = typeof heard === 'number' ? heard : heard && indexOfTabView(pager);
  const all = hostChildren(pager);
  const page = all[Math.min(index ?? (Number(pager.memoizedProps?.initialPage) || 0), all.length - 1)];
  return { page, isAssumed: heard !== undefined && index === undefined };
}

export const hasAssumedPage = ({ all }: HostTree, native: NativeState): boolean =>
  all.some(({ name, fiber, key }) => name === PAGER && shownPage(fiber, key, native).isAssumed);

/** The pagers in view whose page the device has yet to be asked for. */
export const unseenPagers = ({ all }: HostTree, window: HostWindow | undefined, native: NativeState): HostNode[] =>
  all.filter(
    (node) =>
      node.name === PAGER &&
      node.window === window &&
      node.visible &&
      native.pages.get(node.key) === 'unseen' &&
      shownPage(node.fiber, node.key, native).isAssumed,
  );

export function watchPagers(context: ProbeContext, events: RawEvents): void {
  const { pages } = context.native;
  events.add(({ eventName, nativeEvent: { target, position } }) => {
    if (eventName !== 'topPageSelected' || position === undefined) return;
    pages.delete(String(target));
    pages.set(String(target), position);
    if (pages.size > MAX_REMEMBERED_PAGERS) pages.delete(pages.keys().next().value as string);
  });
  const markUnseen = (fiber: Fiber) => {
    if (fiber.type === PAGER) pages.set(tagOf(fiber.stateNode) ?? '', 'unseen');
    return false;
  };
  context.whenBooted(() =>
    context.hooks.add(() => void context.react.roots().forEach((root) => context.react.find(root, markUnseen))),
  );
}

function namesIn(parent: Fiber, found: string[] = []): string[] {
  for (let child = parent.child; child; child = child.sibling) {
    const { tag, memoizedProps: props } = child;
    if (tag === TAG.hostText) found.push((props as unknown as string).trim());
    if (tag === TAG.hostComponent && typeof props?.testID === 'string') found.push(props.testID);
    namesIn(child, found);
  }
  return found;
}

/** Takes each pager to be at the page that has most of the names that the device shows. */
export function choosePages(pagers: HostNode[], shownNames: string[], isFinal: boolean, { pages }: NativeState): void {
  const shown = shownNames.map((name) => ` ${name.replace(/,/g, '')} `).join('\n');
  const isShown = (name: string) => name !== '' && shown.includes(` ${name.replace(/,/g, '')} `);
  for (const { key, fiber } of pagers) {
    const scores = hostChildren(fiber).map((page) => namesIn(page).filter(isShown).length);
    const best = Math.max(...scores);
    if (best > 0 && scores.indexOf(best) === scores.lastIndexOf(best)) pages.set(key, scores.indexOf(best));
    else if (isFinal) pages.set(key, 'assumed');
  }
}
