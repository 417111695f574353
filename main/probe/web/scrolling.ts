import type { ScrollState } from '../../../shared/screen.ts';
import { rowsOf } from '../screen/scrolling.ts';
import { fiberOf, frameOf } from './dom.ts';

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

export function reveal(element: Element): boolean {
  const before = frameOf(element);
  element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  const after = frameOf(element);
  return after.x !== before.x || after.y !== before.y;
}
