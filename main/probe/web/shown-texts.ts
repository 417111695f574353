// Every text that a page draws, with its place, so that the engine can paint over secrets in a picture.
import { intersect, type Rect } from '../../../shared/geometry.ts';
import type { ShownText, TextReading } from '../../../shared/probe/screen.ts';
import { childNodesOf, frameOf, keyOf, viewport } from './dom.ts';
import { controlKindOf, controlState, holdsText, spokenNames, testIdOf } from './kinds.ts';

const MAX_ELEMENTS = 20_000;
const UNSEEN = /^(head|script|style|template|noscript)$/;

/** Its own text and that of the inline elements in it, since markup may split a secret. */
const lineText = (element: Element) =>
  childNodesOf(element)
    .map((node) =>
      node.nodeType === Node.TEXT_NODE || (node instanceof Element && getComputedStyle(node).display === 'inline')
        ? node.textContent
        : node instanceof Element
          ? ' '
          : '',
    )
    .join('');

/** A long word runs over the edge of its element. */
function inkFrame(element: Element): Rect {
  const range = document.createRange();
  range.selectNodeContents(element.shadowRoot ?? element);
  const { x, y, width, height } = range.getBoundingClientRect();
  return width ? { x, y, width, height } : frameOf(element);
}

export function readPageTexts(): TextReading {
  const screen = viewport();
  const texts: ShownText[] = [];
  let visited = 0;
  let hasFrame = false;

  function visit(element: Element, outerClip: Rect | undefined): void {
    if (UNSEEN.test(element.localName) || ++visited > MAX_ELEMENTS) return;
    const { display, position, overflow, visibility } = getComputedStyle(element);
    if (display === 'none' || (display !== 'contents' && !element.checkVisibility())) return;
    // Such an element may lie outside the ancestors that clip the others.
    const outer = position === 'fixed' || position === 'absolute' ? screen : outerClip;
    const isPage = element === document.documentElement || element === document.body;
    const clips = overflow !== 'visible' && !isPage && display !== 'contents' && display !== 'inline';
    const clip = clips ? outer && intersect(frameOf(element), outer) : outer;
    if (element.localName === 'iframe' && clip && intersect(frameOf(element), clip)) hasFrame = true;
    const isField = controlKindOf(element) === 'input';
    if (isField && visibility === 'visible')
      texts.push({
        ...controlState(element, 'input'),
        key: keyOf(element),
        kind: 'input',
        label: spokenNames(element).find(Boolean) ?? '',
        testID: testIdOf(element),
        frame: frameOf(element),
        clip: outer,
      });
    else if (visibility === 'visible' && holdsText(element))
      texts.push({ key: keyOf(element), kind: 'text', label: lineText(element), frame: inkFrame(element), clip });
    if (!isField) for (const child of childNodesOf(element)) if (child instanceof Element) visit(child, clip);
  }

  if (document.documentElement) visit(document.documentElement, screen);
  return {
    isPartial: hasFrame || visited > MAX_ELEMENTS,
    screen: { size: { width: screen.width, height: screen.height }, texts },
  };
}
