import type { Point, Rect } from '../../../shared/geometry.ts';
import { TAG, type Fiber, type Props } from '../react/fiber.ts';
import { flatStyle } from '../react/style.ts';
import type { HostPlatform } from './host-tree.ts';

/** How far a view and all inside it really are from where React Native measures them. */
interface Shift extends Point {
  uncertain: boolean;
}

interface AnimatedNode {
  __getValue?(): unknown;
  __isNative?: boolean;
}

const NO_SHIFT: Shift = { x: 0, y: 0, uncertain: false };
const SHEET = /^(modal|formSheet|pageSheet)$/;
/** Layout rounds to pixels. */
const SLACK = 1;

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

/** UIKit sets a sheet against the bottom of the screen, and React Native lays it out from 0. A centred one is left alone. */
function sheetInset(frame: Rect | undefined, screen: Rect): number {
  if (!frame?.height || Math.abs(frame.y) > SLACK || frame.width < screen.width - SLACK) return 0;
  return screen.height - frame.height > SLACK ? screen.height - frame.height : 0;
}

/** Adds what the renderer's own measurements miss: iOS sheets and, on Fabric, natively driven translations. */
export function corrected(raw: HostPlatform, misses: { sheets: boolean; animations: boolean }): HostPlatform {
  const shifts = new Map<string, Shift>();
  const notes: string[] = [];

  function ownShift(fiber: Fiber): Shift | undefined {
    const props = fiber.memoizedProps ?? {};
    if (!misses.sheets || !SHEET.test(String(props.stackPresentation ?? props.presentationStyle)))
      return misses.animations ? animatedShift(fiber, props) : undefined;
    const frame = raw.measure(fiber);
    const y = sheetInset(frame, raw.screen);
    if (y) notes.push(`Positions in the sheet are corrected by ${Math.round(y)} pt, its distance from the top.`);
    return { x: 0, y, uncertain: frame !== undefined && frame.width < raw.screen.width - SLACK };
  }

  function shiftOf(fiber: Fiber): Shift {
    const key = raw.keyOf(fiber);
    const known = shifts.get(key);
    if (known) return known;
    let parent = fiber.return;
    while (parent && parent.tag !== TAG.hostComponent) parent = parent.return;
    // Whatever is presented starts its own coordinates.
    const { stackPresentation = 'push' } = fiber.memoizedProps ?? {};
    const isPresented =
      (fiber.type as string).endsWith('ModalHostView') || (misses.sheets && stackPresentation !== 'push');
    const above = parent && !isPresented ? shiftOf(parent) : NO_SHIFT;
    const own = ownShift(fiber);
    const shift = own ? { x: above.x + own.x, y: above.y + own.y, uncertain: above.uncertain || own.uncertain } : above;
    shifts.set(key, shift);
    return shift;
  }

  return {
    ...raw,
    notes,
    isUncertain: (fiber) => shiftOf(fiber).uncertain,
    measure(fiber) {
      const frame = raw.measure(fiber);
      const shift = shiftOf(fiber);
      return frame && shift !== NO_SHIFT ? { ...frame, x: frame.x + shift.x, y: frame.y + shift.y } : frame;
    },
  };
}
