// What react-native-screens and the native tab libraries show, which React's tree does not say.
import { TAG, type Fiber, type Props } from '../react/fiber.ts';

const STACK_SCREEN = /^RNS(Modal)?Screen$/;
const TAB_SCREEN = /^RNS(Bottom)?TabsScreen/;
export const TAB_HOST = /^RNS(BottomTabs|TabsHost(IOS|Android)?)$/;

export function hostChildren(parent: Fiber, found: Fiber[] = []): Fiber[] {
  for (let child = parent.child; child; child = child.sibling) {
    if (child.tag === TAG.hostComponent) found.push(child);
    else hostChildren(child, found);
  }
  return found;
}

export const tabsOf = (host: Fiber): Props[] =>
  hostChildren(host)
    .filter(({ type }) => TAB_SCREEN.test(type as string))
    .map((tab) => tab.memoizedProps ?? {});

export function isSelectedTab(tab: Props, host: Props): boolean {
  const request = (host.navStateRequest ?? host.navState) as { selectedScreenKey?: string } | undefined;
  return request ? request.selectedScreenKey === tab.screenKey : tab.isFocused !== false;
}

const presentationOf = (screen?: Fiber) => String(screen?.memoizedProps?.stackPresentation);

export const isPresented = (screen: Fiber): boolean =>
  STACK_SCREEN.test(screen.type as string) && /modal|sheet/i.test(presentationOf(screen));

/** A native stack keeps every screen mounted, and shows the last one plus what lies under a see-through one. */
export function isHiddenScreen(screen: Fiber, parent: Fiber | undefined): boolean {
  const name = screen.type as string;
  const props = screen.memoizedProps ?? {};
  if (TAB_SCREEN.test(name)) return !isSelectedTab(props, parent?.memoizedProps ?? {});
  if (!STACK_SCREEN.test(name)) return false;
  if (props.activityState === 0) return true;
  if (parent?.type !== 'RNSScreenStack') return false;
  // A preloaded screen is mounted after the one that is shown.
  const screens = hostChildren(parent).filter((other) => other.memoizedProps?.activityState !== 0);
  let first = screens.length - 1;
  while (first > 0 && /transparent|sheet/i.test(presentationOf(screens[first]))) first--;
  return screens.indexOf(screen) < first;
}
