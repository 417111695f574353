import type { Point } from '../../../shared/geometry.ts';
import type { Grip } from '../../../shared/probe/screen.ts';
import type { ScrollState } from '../../../shared/screen.ts';
import { rowsOf } from '../screen/scrolling.ts';
import { elementAt, fiberOf, frameOf, lineOf } from './dom.ts';

const scrolls = (overflow: string) => overflow === 'auto' || overflow === 'scroll';

/** Undefined for an element that the user cannot scroll. A list that fits still counts. */
export function scrollStateOf(element: Element, style = getComputedStyle(element)): ScrollState | undefined {
  const isPage = element === document.scrollingElement;
  const [alongX, alongY] = [style.overflowX, style.overflowY].map(
    (overflow) => scrolls(overflow) || (isPage && overflow === 'visible'),
  );
  if (!alongX && !alongY) return undefined;
  const [maxX, maxY] = [element.scrollWidth - element.clientWidth, element.scrollHeight - element.clientHeight];
  const axis = !alongY || (alongX && maxX > 1 && maxY <= 1) ? 'x' : 'y';
  const max = axis === 'x' ? maxX : maxY;
  if (max <= 1 && (isPage || alongX === alongY)) return undefined;
  const fiber = fiberOf(element);
  return {
    axis,
    offset: Math.abs(Math.round(axis === 'x' ? element.scrollLeft : element.scrollTop)),
    max,
    inverted: /^matrix\((-1, 0, 0, 1|1, 0, 0, -1)/.test(style.transform) || undefined,
    unmounted: (fiber && rowsOf({ fiber })?.unmounted) || undefined,
  };
}

export function scrollTo(element: Element, offset: number): boolean {
  const before = scrollStateOf(element);
  // React Native for Web replaces `scrollTo` on its nodes with one that takes other arguments.
  element.scroll({ [before?.axis === 'x' ? 'left' : 'top']: offset, behavior: 'instant' });
  return scrollStateOf(element)?.offset !== before?.offset;
}

/** Whether a drag from a point would scroll the element, or go to something inside it or over it. */
export function gripAt(element: Element, { x, y }: Point, axis: 'x' | 'y'): Grip {
  const line = lineOf(elementAt(x, y));
  if (!line.includes(element)) return 'outside';
  const inside = line.slice(0, line.indexOf(element));
  const takesIt = (inner: Element) => {
    const style = getComputedStyle(inner);
    const scroll = scrollStateOf(inner, style);
    const mayPan = new RegExp(`auto|manipulation|pan-${axis}`).test(style.touchAction);
    return !mayPan || (scroll?.axis === axis && scroll.max > 1);
  };
  if (inside.some(takesIt)) return 'taken';
  return inside.some((inner) => inner.matches('iframe, canvas, input[type="range"]')) ? 'contested' : 'free';
}

export function reveal(element: Element): boolean {
  const before = frameOf(element);
  element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  const after = frameOf(element);
  return after.x !== before.x || after.y !== before.y;
}
