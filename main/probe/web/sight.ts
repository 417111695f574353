// What is painted over an element of a page.
import type { Point } from '../../../shared/geometry.ts';
import { alphaOf } from '../screen/colours.ts';
import type { Shade } from '../screen/judge.ts';
import { lineOf } from './dom.ts';
import { holdsText } from './kinds.ts';

export const MODAL = 'dialog[open], [aria-modal="true"]';
const FILLS_ITS_BOX = /^(img|video|iframe)$/;
/** An important rule in a layer beats any outside one. */
const ALL_TOUCHABLE = '@layer appglass { * { pointer-events: auto !important } }';

/** How much an element's own paint hides, before its opacity. */
export function paintOf(element: Element, style: CSSStyleDeclaration): number {
  const isPicture = FILLS_ITS_BOX.test(element.localName)
    ? style.objectFit !== 'contain' || element.localName !== 'img'
    : style.backgroundImage.startsWith('url') && style.backgroundSize !== 'contain';
  return isPicture ? 1 : alphaOf(style.backgroundColor);
}

const opacityOf = (element: Element) =>
  lineOf(element).reduce((opacity, level) => opacity * Number(getComputedStyle(level).opacity), 1);

/** What an element holds is part of it, unless it is laid over the element's own words. */
export const isPartOf = (inner: Element, element: Element): boolean =>
  element.contains(inner) && !(holdsText(element) && /absolute|fixed/.test(getComputedStyle(inner).position));

export function shadeAt(element: Element, { x, y }: Point): Shade<Element> {
  const shade: Shade<Element> = { light: 1 };
  const own = lineOf(element);
  for (const other of document.elementsFromPoint(x, y)) {
    if (own.includes(other)) break;
    if (isPartOf(other, element)) continue;
    const isModal = !element.closest(MODAL) && (other.closest(MODAL) ?? other.querySelector(MODAL));
    const paint = isModal ? 1 : paintOf(other, getComputedStyle(other));
    const alpha = paint && paint * opacityOf(other);
    shade.light *= 1 - alpha;
    if (alpha) shade.cover = other;
  }
  return shade;
}

/** The browser tells what lies on what only of elements that take touches. The page cannot notice that for a moment all do. */
export function withAllTouchable<Result>(use: () => Result): Result {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(ALL_TOUCHABLE);
  const sheets = Array.from(document.adoptedStyleSheets);
  document.adoptedStyleSheets = [...sheets, sheet];
  try {
    return use();
  } finally {
    document.adoptedStyleSheets = sheets;
  }
}
