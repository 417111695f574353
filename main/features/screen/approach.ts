// Getting to an element: waiting for it, and clearing the way for a touch.
import { contains } from '../../../shared/geometry.ts';
import { KEYBOARD } from '../../../shared/screen.ts';
import { ELEMENT_PATIENCE_MS, ELEMENT_POLL_MS, MOVING_PATIENCE_MS, QUIET_MS } from '../../../shared/settling.ts';
import type { CallTarget } from '../../../shared/timeline/call.ts';
import type { Action } from '../../apps/action.ts';
import { hasMoved } from '../../apps/screen/changes.ts';
import { identify } from '../../apps/screen/format.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
import type { Reading } from '../../apps/settle.ts';
import { ToolError } from '../../base/errors.ts';
import { need } from '../../devices/device.ts';
import { pickField } from './input-field.ts';
import { isExactMatch, pickControl, type Selector } from './locate.ts';
import { nudge } from './nudge.ts';

interface Goal {
  /** A control is to be touched. A field is to be typed into, and needs no touch once it has the focus. */
  kind: 'control' | 'field';
  selector: Selector;
  /** The key that the selector's ref stands for. */
  refKey?: string;
  /** How many views above a component to look for its control. */
  maxDepth?: number;
}

export interface Approached {
  /** The last read of the screen. */
  before: Reading;
  /** As it was then, touchable or not. */
  element?: Element;
  cleared?: CallTarget['cleared'];
}

const MAX_REVEALS = 4;
const MAX_SEEKS = 40;
/** A search through a list leaves the call this much time for the action itself. */
const RESERVED_MS = 10_000;
const DEFAULT_DEPTH = 15;

const scrollOf = ({ elements }: Screen, key: string) => elements.find((element) => element.key === key)?.scroll;
const isUnderOverlay = ({ blockedBy }: Element, { overlay }: Screen) => Boolean(overlay) && blockedBy === overlay;

/** Puts the keyboard away by whatever means there is; false when there is none. */
export async function lowerKeyboard(action: Action, { source, keyboard }: Screen): Promise<boolean> {
  if (source === 'runtime' && (await action.ask('blurInput'))) return true;
  const { device } = action.app;
  // While the keyboard is up, Back closes it and nothing else.
  if (!keyboard || device?.platform !== 'android') return false;
  await action.needSameRun();
  await need(device, 'keys').press('BACK', action.call);
  return true;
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

/** Each step gives the screen that follows it, or undefined when it has nothing to do. */
class Approach {
  readonly #tried = { keyboard: false, reveals: 0, seek: false };
  #cleared: Approached['cleared'];
  /** The wait for the element starts afresh whenever something was cleared out of the way. */
  #waitBegan = performance.now();
  /** The element at the read before this one. */
  #earlier?: Element;

  constructor(
    private readonly action: Action,
    private readonly goal: Goal,
  ) {}

  async run(): Promise<Approached> {
    for (let before = this.action.start; ;) {
      const element = await this.#pick(before.screen);
      const next = element
        ? ((await this.#lookForExact(element, before)) ?? (await this.#stepTowards(element, before)))
        : await this.#lookFor(before);
      if (!next) return { before, element, cleared: this.#cleared };
      before = next;
    }
  }

  get #waitedMs(): number {
    return performance.now() - this.#waitBegan;
  }

  async #pick(screen: Screen): Promise<Element | undefined> {
    const { kind, selector } = this.goal;
    const keys = await this.#keysOfComponent(screen);
    const pick = kind === 'field' ? pickField : pickControl;
    return pick(screen, keys.length ? { ...selector, keys } : selector, this.action.format);
  }

  /** A component, or a ref that a component tool gave, stands for the controls that the runtime finds for it. */
  async #keysOfComponent({ source, elements }: Screen): Promise<string[]> {
    const { selector, refKey, maxDepth = DEFAULT_DEPTH } = this.goal;
    const [key, component] = refKey?.split('@') ?? [];
    const { app } = this.action;
    if (refKey && component && app.refOf({ key: refKey }) !== selector.ref?.trim()) return [];
    if (key && component && elements.some((element) => element.key === key)) return [key];
    const name = selector.ref ? component && key : selector.component;
    return name && source === 'runtime' ? this.action.ask('findControls', name, maxDepth) : [];
  }

  async #stepTowards(element: Element, reading: Reading): Promise<Reading | undefined> {
    const needsNoTouch = this.goal.kind === 'field' && (element.focused ?? element.concealed);
    if (needsNoTouch && !isUnderOverlay(element, reading.screen)) return undefined;
    const cleared =
      (await this.#checkGeometry(element, reading)) ??
      (await this.#closeKeyboard(element, reading)) ??
      (await this.#reveal(element, reading));
    if (cleared) return cleared;
    if (element.touchAt && !element.disabled) return this.#awaitStillness(element, reading);
    return this.#waitedMs > ELEMENT_PATIENCE_MS ? undefined : this.#wait(reading, ELEMENT_POLL_MS, element);
  }

  async #lookFor(reading: Reading): Promise<Reading | undefined> {
    const { ref, testID, text } = this.goal.selector;
    const { inFront, source } = reading.screen;
    const mayAppear = !(ref ?? inFront) && this.#waitedMs <= ELEMENT_PATIENCE_MS;
    if (mayAppear) return this.#wait(reading, ELEMENT_POLL_MS);
    const wanted = testID ?? text;
    if (!wanted || this.#tried.seek || source !== 'runtime') return undefined;
    this.#tried.seek = true;
    return this.#seek(wanted, reading);
  }

  /** A list may hold the whole label in a row that is not mounted, while the screen has only a part of one. */
  async #lookForExact(element: Element, reading: Reading): Promise<Reading | undefined> {
    const { text } = this.goal.selector;
    const { source, elements } = reading.screen;
    if (
      !text ||
      this.#tried.seek ||
      source !== 'runtime' ||
      this.goal.kind !== 'control' ||
      isExactMatch(element, text)
    )
      return undefined;
    this.#tried.seek = true;
    const row = elements.some(({ scroll }) => scroll?.max) ? await this.action.ask('seekRow', text) : undefined;
    const { scroll, frame } = elements.find(({ key }) => key === row?.key) ?? {};
    if (!row?.isExact || !scroll || !frame) return undefined;
    const ahead = row.offset - scroll.offset;
    const isInView = ahead >= 0 && ahead < frame[scroll.axis === 'x' ? 'width' : 'height'];
    return isInView ? undefined : this.#seek(text, reading, (found) => isExactMatch(found, text));
  }

  #wait(reading: Reading, timeoutMs: number, element?: Element): Promise<Reading> {
    this.#earlier = element;
    return this.action.afterChange(reading, timeoutMs);
  }

  #noteCleared(what: Approached['cleared']): void {
    this.#cleared = { ...this.#cleared, ...what };
    this.#waitBegan = performance.now();
  }

  #noteScroll({ screen }: Reading): void {
    this.#noteCleared({ scrolled: scrollDirection(this.action.start.screen, screen) });
  }

  async #checkGeometry(element: Element, reading: Reading): Promise<Reading | undefined> {
    const later = isUnderOverlay(element, reading.screen)
      ? undefined
      : await this.action.checkGeometry(reading, element);
    if (later) this.#waitBegan = performance.now();
    return later;
  }

  async #closeKeyboard(element: Element, reading: Reading): Promise<Reading | undefined> {
    const { blockedBy, touchAt, losesTapToKeyboard, disabled } = element;
    const isInTheWay = blockedBy === KEYBOARD || (touchAt && losesTapToKeyboard && !disabled);
    if (!isInTheWay || this.#tried.keyboard) return undefined;
    this.#tried.keyboard = true;
    const deadline = performance.now() + ELEMENT_PATIENCE_MS;
    if (!(await lowerKeyboard(this.action, reading.screen))) return undefined;
    let later = await this.action.afterStep(reading);
    while (later.screen.keyboard && performance.now() < deadline)
      later = await this.action.afterChange(later, ELEMENT_POLL_MS);
    this.#noteCleared({ keyboard: true });
    return later;
  }

  /** Scrolls to an element that is off screen, or under a bar or a floating button. */
  async #reveal(element: Element, reading: Reading): Promise<Reading | undefined> {
    const { screen } = reading;
    // A link may be in the part of its text that is out of sight.
    const isWithinReach = element.touchAt && !(element.inText && element.shown !== undefined);
    if (isWithinReach || screen.source !== 'runtime' || isUnderOverlay(element, screen)) return undefined;
    if (this.#tried.reveals++ >= MAX_REVEALS) return undefined;
    if (!(await this.action.ask('reveal', element.key)) && !(await nudge(this.action, element, screen)))
      return undefined;
    const later = await this.action.afterStep(reading, 'scroll');
    this.#noteScroll(later);
    return later;
  }

  async #awaitStillness(element: Element, reading: Reading): Promise<Reading | undefined> {
    const { key, touchAt, approximate } = element;
    const [earlier, waitedMs] = [this.#earlier, this.#waitedMs];
    const mayMove = reading.looping.has(key) || reading.appeared.has(key);
    const isStill = !mayMove || (earlier?.key === key && !hasMoved(earlier, element));
    // An estimated frame does not show a native animation that is under way.
    const mayBeAnimated = approximate && reading.screen.justChanged && waitedMs < ELEMENT_PATIENCE_MS;
    if (isStill && !mayBeAnimated) return undefined;
    // One that never stops, such as a pulsing button, can be touched at a point that it keeps covering.
    if (waitedMs > MOVING_PATIENCE_MS && earlier && touchAt && contains(earlier.frame, touchAt)) return undefined;
    if (waitedMs > 2 * MOVING_PATIENCE_MS)
      throw new ToolError('moving', `${identify(element, this.action.format)} keeps moving. No touch was sent.`, {
        hint: 'Wait until it stops, or tap by x and y.',
      });
    return this.#wait(reading, QUIET_MS, element);
  }

  /** Scrolls a virtualised list to the row whose data resembles `wanted`. If that is not the element, the list is put back. */
  async #seek(wanted: string, start: Reading, isMeant = (_found: Element) => true): Promise<Reading | undefined> {
    const { action } = this;
    let reading = start;
    let movedList: string | undefined;
    for (let step = 0; step < MAX_SEEKS && action.call.remainingMs > RESERVED_MS; step++) {
      const row = await action.ask('seekRow', wanted);
      if (!row) break;
      if (await action.ask('scrollTo', row.key, row.offset)) {
        movedList ??= row.key;
        reading = await action.afterStep(reading, 'scroll');
      } else {
        // A list mounts its rows in batches.
        const list = scrollOf(reading.screen, row.key);
        reading = await action.afterChange(reading, ELEMENT_POLL_MS * 2);
        if (JSON.stringify(list) === JSON.stringify(scrollOf(reading.screen, row.key))) break;
      }
      const found = await this.#pick(reading.screen);
      if (found && isMeant(found)) {
        this.#noteScroll(reading);
        return reading;
      }
    }
    if (movedList && (await action.ask('scrollTo', movedList, scrollOf(start.screen, movedList)?.offset ?? 0)))
      return action.afterStep(reading, 'scroll');
    return reading === start ? undefined : reading;
  }
}

/** Waits briefly for an element to exist, be enabled and stand still, and clears the way to it. */
export const approach = (action: Action, goal: Goal): Promise<Approached> => new Approach(action, goal).run();
