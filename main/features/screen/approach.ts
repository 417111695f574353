import { contains } from '../../../shared/geometry.ts';
import { KEYBOARD } from '../../../shared/screen.ts';
import type { CallTarget } from '../../../shared/timeline/call.ts';
import { ToolError } from '../../base/errors.ts';
import { need } from '../../devices/device.ts';
import type { Action } from '../../apps/receipt.ts';
import { hasMoved } from '../../apps/screen/changes.ts';
import { identify } from '../../apps/screen/format.ts';
import { find, type Selector } from './locate.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';

interface Approach {
  /** Narrows the screen to the element that is meant. The default is the selector's one match. */
  pick?(screen: Screen, selector: Selector): Element | undefined;
  /** How many views above a component to look for its control. */
  maxDepth?: number;
  /** The element will not be touched if it has the focus. */
  focusSuffices?: boolean;
}

export interface Approached {
  /** As it last was, touchable or not. */
  element?: Element;
  cleared?: CallTarget['cleared'];
}

const PATIENCE_MS = 1000;
const MOVING_PATIENCE_MS = 1500;
const POLL_MS = 250;
const FRAME_MS = 40;
const MAX_REVEALS = 4;
const MAX_SEEKS = 40;
const DEFAULT_DEPTH = 15;

const scrollOf = ({ elements }: Screen, key: string) => elements.find((element) => element.key === key)?.scroll;

/** Puts the keyboard away by whatever means there is; false when there is none. */
export async function lowerKeyboard(action: Action): Promise<boolean> {
  const { before, call } = action;
  if (before.source === 'runtime' && (await action.ask('blurInput'))) return true;
  const { device } = before.app;
  // While the keyboard is up, Back closes it and nothing else.
  if (!before.keyboard || device?.platform !== 'android') return false;
  await action.needSameRun();
  await need(device, 'keys').press('BACK', call);
  return true;
}

/** A component, or a ref that a component tool gave, stands for the controls that the runtime finds for it. */
async function withKeys(screen: Screen, selector: Selector, maxDepth: number, action: Action): Promise<Selector> {
  const { app, source, elements } = screen;
  const [key, component] = selector.ref ? app.apps.refs.lookup(selector.ref).key.split('@') : [];
  if (key && component && elements.some((element) => element.key === key)) return { ...selector, keys: [key] };
  const name = selector.ref ? component && key : selector.component;
  const keys = name && source === 'runtime' ? await action.ask('findControls', name, maxDepth) : [];
  return keys.length ? { ...selector, keys } : selector;
}

/** Scrolls a virtualised list to the row whose data resembles the selector. If that is not it, the list is put back. */
async function seek(action: Action, wanted: string, isFound: () => Promise<boolean>): Promise<boolean> {
  const { before: start, call } = action;
  let moved: string | undefined;
  for (let step = 0; step < MAX_SEEKS && call.remainingMs > 10_000; step++) {
    const row = await action.ask('seekRow', wanted);
    if (!row) break;
    const list = scrollOf(action.before, row.key);
    if (await action.ask('scrollTo', row.key, row.offset)) {
      moved ??= row.key;
      await action.absorb('scroll');
    } else {
      // A list mounts its rows in batches.
      await action.lookAgain(POLL_MS * 2);
      if (JSON.stringify(list) === JSON.stringify(scrollOf(action.before, row.key))) break;
    }
    if (await isFound()) return true;
  }
  if (moved && (await action.ask('scrollTo', moved, scrollOf(start, moved)?.offset ?? 0)))
    await action.absorb('scroll');
  return false;
}

/** The side from which content came in, in the scroll view that moved most. */
function scrollDirection(before: Screen, after: Screen): NonNullable<Approached['cleared']>['scrolled'] {
  const [most] = after.elements
    .flatMap(({ key, scroll }) => {
      const was = scroll && scrollOf(before, key);
      return was ? { axis: scroll.axis, by: scroll.offset - was.offset, sign: scroll.inverted ? -1 : 1 } : [];
    })
    .sort((a, b) => Math.abs(b.by) - Math.abs(a.by));
  if (!most?.by) return undefined;
  const [back, on] = most.axis === 'x' ? (['left', 'right'] as const) : (['up', 'down'] as const);
  return most.by * most.sign > 0 ? on : back;
}

export const describeCleared = ({ keyboard, scrolled }: Approached['cleared'] = {}): string[] => [
  ...(keyboard ? ['closed the keyboard'] : []),
  ...(scrolled ? ['scrolled to it'] : []),
];

/** Waits briefly for an element to exist, be enabled and stand still, and clears the way to it. */
export async function approach(action: Action, selector: Selector, options: Approach = {}): Promise<Approached> {
  const { format } = action;
  const start = action.before;
  let cleared: Approached['cleared'];
  const noteScroll = () => (cleared = { ...cleared, scrolled: scrollDirection(start, action.before) });
  const pick = async () => {
    const screen = action.before;
    const resolved = await withKeys(screen, selector, options.maxDepth ?? DEFAULT_DEPTH, action);
    return options.pick ? options.pick(screen, resolved) : find(screen.elements, resolved, format);
  };
  let began = performance.now();
  let [reveals, hasLowered, hasSought] = [0, false, false];
  let earlier: Element | undefined;
  for (;;) {
    const { source, overlay, inFront } = action.before;
    const element = await pick();
    const result = () => ({ element, cleared });
    const waitedMs = performance.now() - began;
    if (element?.focused && options.focusSuffices && !(overlay && element.blockedBy === overlay)) return result();
    if (
      element &&
      !hasLowered &&
      (element.blockedBy === KEYBOARD || (element.touchAt && element.losesTapToKeyboard && !element.disabled))
    ) {
      hasLowered = true;
      if (await lowerKeyboard(action)) {
        cleared = { ...cleared, keyboard: true };
        await action.absorb();
        while (action.before.keyboard && performance.now() - began < PATIENCE_MS + waitedMs)
          await action.lookAgain(POLL_MS);
        began = performance.now();
        continue;
      }
    }
    // Under a bar or a floating button, an element may be one scroll away from the open.
    const mayScroll =
      element && !element.touchAt && source === 'runtime' && !(overlay && element.blockedBy === overlay);
    if (mayScroll && reveals++ < MAX_REVEALS && (await action.ask('reveal', element.key))) {
      await action.absorb('scroll');
      noteScroll();
      began = performance.now();
      continue;
    }
    if (element?.touchAt && !element.disabled) {
      const isStill =
        !(action.restless.has(element.key) || action.fresh.has(element.key)) ||
        (earlier?.key === element.key && !hasMoved(earlier, element));
      // One that never stops, such as a pulsing button, can be touched where it stays.
      const staysPut = waitedMs > MOVING_PATIENCE_MS && earlier && contains(earlier.frame, element.touchAt);
      if ((isStill && !(element.approximate && action.before.stirring && waitedMs < PATIENCE_MS)) || staysPut)
        return result();
      if (waitedMs > 2 * MOVING_PATIENCE_MS)
        throw new ToolError('moving', `${identify(element, format)} keeps moving. No touch was sent.`, {
          hint: 'Wait until it stops, or tap by x and y.',
        });
    } else if (waitedMs > PATIENCE_MS || (!element && (selector.ref ?? inFront))) {
      const wanted = selector.testID ?? selector.text;
      if (element || !wanted || hasSought || source !== 'runtime') return result();
      hasSought = true;
      if (!(await seek(action, wanted, async () => Boolean(await pick())))) return result();
      noteScroll();
      began = performance.now();
      continue;
    }
    earlier = element;
    await action.lookAgain(element?.touchAt && !element.disabled ? FRAME_MS : POLL_MS);
  }
}
