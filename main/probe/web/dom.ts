import type { Rect } from '../../../shared/geometry.ts';
import type { Fiber } from '../react/fiber.ts';
import type { ReactTree } from '../react/react-tree.ts';
import { reactField } from './react-roots.ts';

/** A cache, kept beside the elements so that the page cannot see it. */
const KEYS = new WeakMap<Element, string>();
const { random } = Math;

/** The same for as long as the element lives. */
export function keyOf(element: Element): string {
  const key = KEYS.get(element) ?? `w${random().toString(36).slice(2)}`;
  KEYS.set(element, key);
  return key;
}

export const fiberOf = (element: Element): Fiber | undefined => reactField(element, '__reactFiber$');

export const viewport = (): Rect => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });

export function frameOf(element: Element): Rect {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

/** The parent as it is drawn, through slots and shadow roots. */
const parentOf = (element: Element): Element | undefined =>
  element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;

export function childNodesOf(element: Element): Node[] {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return slotted.length ? slotted : Array.from((element.shadowRoot ?? element).childNodes);
}

/** The element and those around it, nearest first. */
export function lineOf(element: Element | undefined): Element[] {
  const line: Element[] = [];
  for (let at = element; at; at = parentOf(at)) line.push(at);
  return line;
}

export function elementAt(x: number, y: number): Element | undefined {
  let found = document.elementFromPoint(x, y) ?? undefined;
  while (found?.shadowRoot) {
    const inner = found.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === found) break;
    found = inner;
  }
  return found;
}

export function focusedElement(): HTMLElement | undefined {
  let found = document.activeElement;
  while (found?.shadowRoot?.activeElement) found = found.shadowRoot.activeElement;
  return found && found !== document.body ? (found as HTMLElement) : undefined;
}

/** Returns the function that stops watching. */
export function watchDocument(onChange: () => void): () => void {
  const observer = new MutationObserver(onChange);
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  return () => observer.disconnect();
}

/** Expo can render a page on the server, and it then shows before React makes it work. */
export function pageHasContent(react: ReactTree): boolean {
  if ('__r' in window && !react.roots().some((root) => root.child)) return false;
  const { body } = document as { body: HTMLElement | null };
  return Boolean(body?.innerText.trim() || body?.querySelector('img, svg, canvas, input, video, iframe'));
}
