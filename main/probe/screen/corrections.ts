import type { Point, Size } from '../../../shared/geometry.ts';
import { TAG, type Fiber, type Props } from '../react/fiber.ts';
import { flatStyle } from '../react/style.ts';
import type { HostPlatform } from './host-tree.ts';
import { NativeState } from './native-state.ts';
import { hostChildren, isPresented } from './navigators.ts';
import { PAGER, shownPage } from './pagers.ts';
import { androidOrigin, KEYBOARD_BAR, MODAL, presentedOrigin, SLACK, type StatusBar } from './windows.ts';

/** How far a view and all inside it really are from where React Native measures them. */
interface Shift extends Point {
  uncertain: boolean;
}

interface Place extends Shift {
  /** The kind of window that the view is in. Windows of one kind are taken to lie alike. */
  window: string;
  /** The part of the shift that was learnt from the device. */
  offset: Point;
  /** Where the view's children are, if they are measured from another corner than itself. */
  inner?: Place;
}

/** What a renderer's own measurements leave out. */
interface Misses {
  /** Where iOS presents sheets, modal screens and keyboard bars. */
  sheets: boolean;
  /** Natively driven translations. */
  animations: boolean;
  statusBar?: StatusBar;
}

interface AnimatedNode {
  __getValue?(): unknown;
  __isNative?: boolean;
}

const ZERO: Point = { x: 0, y: 0 };
const NO_SHIFT: Shift = { ...ZERO, uncertain: false };
const ASSUMED_PAGE = 'A pager was on screen before Appglass attached, and is taken to be at its initial page.';

const stepsOf = (style: unknown) => {
  const { transform } = flatStyle(style);
  return (Array.isArray(transform) ? transform : []) as Partial<Record<string, number | AnimatedNode>>[];
};

function translation(style: unknown, axis: string): { value: number; isNative: boolean } {
  const total = { value: 0, isNative: false };
  for (const step of stepsOf(style)) {
    const part = step?.[axis];
    total.value += Number(typeof part === 'object' ? part?.__getValue?.() : part) || 0;
    total.isNative ||= typeof part === 'object' && part?.__isNative === true;
  }
  return total;
}

/** The native driver moves a view without telling the shadow tree, which keeps the value of the last render. */
function animatedShift(host: Fiber, props: Props): Shift | undefined {
  if (props.collapsable !== false) return undefined;
  for (let owner = host.return; owner && owner.tag !== TAG.hostComponent; owner = owner.return) {
    const { style, passthroughAnimatedPropExplicitValues: explicit } = owner.memoizedProps ?? {};
    const [x, y] = [translation(style, 'translateX'), translation(style, 'translateY')];
    if (!x.isNative && !y.isNative) continue;
    // A sticky header hands its position to the shadow tree itself, and its animated value is stale.
    if (explicit) return undefined;
    const shift = {
      x: x.value - translation(props.style, 'translateX').value,
      y: y.value - translation(props.style, 'translateY').value,
    };
    return { ...shift, uncertain: Math.abs(shift.x) + Math.abs(shift.y) > SLACK };
  }
  return undefined;
}

function hostParent(fiber: Fiber): Fiber | undefined {
  let parent = fiber.return;
  while (parent && parent.tag !== TAG.hostComponent) parent = parent.return;
  return parent ?? undefined;
}

const sizeName = ({ width, height }: Size) => `${Math.round(width)}x${Math.round(height)}`;

const moved = (place: Place, by: Point & Partial<Shift>): Place => ({
  ...place,
  x: place.x + by.x,
  y: place.y + by.y,
  uncertain: place.uncertain || by.uncertain === true,
});

/** Adds what the renderer's own measurements miss, and what the device has shown them to miss. */
export function corrected(raw: HostPlatform, misses: Misses, native = new NativeState()): HostPlatform {
  const { screen } = raw;
  const places = new Map<string, Place>();
  const notes: string[] = [];

  /** The windows of an Android app lie in one task, so one that is unchecked starts with the offset of the one below. */
  function openWindow(kind: string, origin: Shift, below?: Place): Place {
    const window = `${kind} in ${sizeName(raw.windowSize ?? screen)} of ${sizeName(screen)}`;
    const learnt = native.offsets[window];
    const offset = learnt ?? (misses.statusBar && below?.offset) ?? ZERO;
    return moved({ ...origin, uncertain: origin.uncertain && !learnt, window, offset }, offset);
  }

  /** Fabric measures what iOS presents where it stands in the outer tree, which says nothing of where it is shown. */
  function presentedPlace(fiber: Fiber, presentation: unknown): Place {
    const frame = raw.measure(fiber);
    const origin = presentedOrigin(presentation, frame, screen);
    const fromCorner = openWindow(`${String(presentation)} ${sizeName(frame ?? screen)}`, origin);
    const own = moved(fromCorner, { x: -(frame?.x ?? 0), y: -(frame?.y ?? 0) });
    // Older versions of react-native-screens measure a modal screen's children in the outer tree too.
    const first = MODAL.test(fiber.type as string) ? undefined : hostChildren(fiber)[0];
    const isInOuterTree = first !== undefined && (raw.measure(first)?.y ?? 0) >= (frame?.y ?? 0) - SLACK;
    const inner = isInOuterTree ? own : fromCorner;
    if (origin.y && inner.y !== inner.offset.y)
      notes.push(`Positions in the sheet are corrected by ${Math.round(origin.y)} pt, its distance from the top.`);
    return { ...own, inner };
  }

  /** iOS counts the bar as the top of the keyboard. */
  function keyboardBarPlace(bar: Fiber): Place {
    const y = native.keyboard(screen)?.y ?? screen.height - (raw.measure(bar)?.height ?? 0);
    return openWindow('keyboard bar', { x: 0, y, uncertain: true });
  }

  function windowPlace(fiber: Fiber, above: Place): Place | undefined {
    const name = fiber.type as string;
    const { presentationStyle, stackPresentation, statusBarTranslucent } = fiber.memoizedProps ?? {};
    if (name === KEYBOARD_BAR) return misses.sheets ? keyboardBarPlace(fiber) : undefined;
    if (name === 'RNSFullWindowOverlay') return openWindow('overlay', NO_SHIFT);
    if (MODAL.test(name))
      return misses.sheets
        ? presentedPlace(fiber, presentationStyle)
        : openWindow(statusBarTranslucent ? 'translucent modal' : 'modal', NO_SHIFT, above);
    if (!isPresented(fiber)) return undefined;
    if (misses.sheets && !String(stackPresentation).startsWith('contained'))
      return presentedPlace(fiber, stackPresentation);
    // Any other modal screen is drawn in the window of its stack. Only a sheet is moved there by native code.
    if (!/sheet/i.test(String(stackPresentation))) return undefined;
    return openWindow('sheet', moved(above, { x: -above.offset.x, y: -above.offset.y }), above);
  }

  function rootPlace(fiber: Fiber): Place {
    const frame = raw.measure(fiber);
    const origin = misses.statusBar ? androidOrigin(frame, screen, misses.statusBar) : ZERO;
    const { x, y } = frame ?? ZERO;
    return openWindow(`root at ${Math.round(x + origin.x)},${Math.round(y + origin.y)}`, {
      ...origin,
      uncertain: false,
    });
  }

  function findPlace(fiber: Fiber): Place {
    const parent = hostParent(fiber);
    if (!parent) return rootPlace(fiber);
    const outer = placeOf(parent);
    const above = outer.inner ?? outer;
    if (misses.statusBar && MODAL.test(parent.type as string))
      return moved(above, androidOrigin(raw.measure(fiber), screen, misses.statusBar, parent.memoizedProps ?? {}));
    const window = fiber.type === 'RCTView' ? undefined : windowPlace(fiber, above);
    const shift = !window && misses.animations && animatedShift(fiber, fiber.memoizedProps ?? {});
    return window ?? (shift ? moved(above, shift) : above);
  }

  function placeOf(fiber: Fiber): Place {
    const key = raw.keyOf(fiber);
    const place = places.get(key) ?? findPlace(fiber);
    places.set(key, place);
    return place;
  }

  function isTurnedAway(page: Fiber, pager: Fiber): boolean {
    const { page: shown, isAssumed } = shownPage(pager, raw.keyOf(pager), native);
    if (isAssumed && !notes.includes(ASSUMED_PAGE)) notes.push(ASSUMED_PAGE);
    return shown !== page;
  }

  return {
    ...raw,
    notes,
    isUncertain: (fiber) => placeOf(fiber).uncertain,
    framesOf(fiber) {
      const { window, offset, uncertain } = placeOf(fiber);
      return { window, offset, isEstimated: uncertain || undefined };
    },
    hides(fiber, parent) {
      if (parent?.type === PAGER) return isTurnedAway(fiber, parent);
      // A bar with no id is always there. One with an id comes with the keyboard of the fields that name it.
      const id = fiber.type === KEYBOARD_BAR && fiber.memoizedProps?.nativeID;
      return Boolean(id) && !(native.keyboard(screen) && native.focusedBarId() === id);
    },
    measure(fiber) {
      const frame = raw.measure(fiber);
      const { x, y } = placeOf(fiber);
      return frame && (x || y) ? { ...frame, x: frame.x + x, y: frame.y + y } : frame;
    },
  };
}
