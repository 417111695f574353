import type { Point } from '../../../shared/geometry.ts';
import type { CallTarget } from '../../../shared/timeline/call.ts';
import { ToolError } from '../../base/errors.ts';
import { nearest, quote } from '../../base/text.ts';
import { describeElement, identify, isControl, type ScreenFormat } from '../../apps/screen/format.ts';
import { staleRef } from '../../apps/screen/refs.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';

export interface Selector {
  ref?: string;
  testID?: string;
  text?: string;
  component?: string;
  index?: number;
  /** What `ref` or `component` came to, when the runtime had to be asked. */
  keys?: string[];
}

const MAX_LISTED = 10;
const MAX_SELECTOR_CHARS = 80;

/** Makes text as an agent types it equal to text as an app sets it: case, spaces, quotes, direction marks. */
export const fold = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/[\u00ad\u200b\u200e\u200f\u2066-\u2069\u202a-\u202e]|\ufe0f/g, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();

/** "Row 5" is no part of "Row 50", nor "OK" of "Book". Scripts without spaces have no such edges. */
function holdsPhrase(text: string, phrase: string): boolean {
  const joins = (a = '', b = '') => /^(\d\d|[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{2})$/u.test(a + b);
  for (let at = phrase ? text.indexOf(phrase) : -1; at >= 0; at = text.indexOf(phrase, at + 1))
    if (!joins(text[at - 1], phrase[0]) && !joins(phrase.at(-1), text[at + phrase.length])) return true;
  return false;
}

/** The first of the tiers that holds anything. */
function best(elements: Element[], ...tiers: ((element: Element) => unknown)[]): Element[] {
  for (const test of tiers) {
    const found = elements.filter(test);
    if (found.length) return found;
  }
  return [];
}

const textsOf = ({ label, texts = [], value, secure, aliases = [], links = [] }: Element) => [
  label,
  ...texts,
  ...aliases,
  ...links,
  ...(value && !secure ? [value] : []),
];

export function matching(
  elements: Element[],
  { ref, testID, text, component, keys }: Selector,
  { vault }: ScreenFormat,
): Element[] {
  const found = elements.filter(
    (element) =>
      (!testID || element.testID === testID) &&
      (keys
        ? keys.includes(element.key)
        : (!ref || element.ref === ref.trim()) && (!component || element.component === component)),
  );
  if (text === undefined) return found;
  const wanted = fold(text);
  // A match inside a secret would let it be guessed piece by piece.
  const has = (test: (own: string) => boolean) => (element: Element) =>
    textsOf(element).some((own) => test(fold(own)) && test(fold(vault.redact(own))));
  return best(
    found,
    has((own) => own === wanted),
    has((own) => holdsPhrase(own, wanted)),
  );
}

export const listElements = (elements: Element[], format: ScreenFormat): string =>
  elements
    .slice(0, MAX_LISTED)
    .map((element) => `\n${describeElement(element, format)}`)
    .join('') + (elements.length > MAX_LISTED ? `\nand ${elements.length - MAX_LISTED} more` : '');

/** A reachable match beats a blocked one, and a control a text. */
const likeliest = (found: Element[]) =>
  best(
    found,
    (element) => element.touchAt && isControl(element),
    (element) => element.touchAt,
    isControl,
    () => true,
  );

/** The one element that a selector names, if any. Several equal matches are listed, never guessed between. */
export function find(among: Element[], selector: Selector, format: ScreenFormat): Element | undefined {
  const found = likeliest(matching(among, selector, format));
  const chosen = selector.index === undefined && found.length > 1 ? undefined : found[selector.index ?? 0];
  if (chosen || !found.length) return chosen;
  const count = `${found.length} ${found.length === 1 ? 'element matches' : 'elements match'}`;
  throw new ToolError(
    'ambiguous',
    `${count}${selector.index === undefined ? '' : `, so there is no index ${selector.index}`}:${listElements(found, format)}`,
    {
      hint: 'Use the ref of the one you mean, or a zero-based index.',
    },
  );
}

export function notFound(screen: Screen, selector: Selector, format: ScreenFormat, among = screen.elements): ToolError {
  if (screen.inFront)
    return new ToolError(
      'blocked',
      `The app is covered by ${screen.inFront}. No touch was sent. It shows:${listElements(screen.elements, format)}`,
      {
        hint: 'Answer or close it first, or bring the app back with manage_device {action: "launch"}.',
      },
    );
  if (selector.ref) return staleRef(`${selector.ref} is no longer on screen.`);
  const wanted = selector.testID ?? selector.text ?? selector.component ?? '';
  const field = (element: Element) =>
    selector.testID ? element.testID : selector.text ? element.label : element.component;
  const near = nearest(
    wanted,
    among.flatMap((element) => field(element) || []),
  ).flatMap((name) => among.find((element) => field(element) === name) ?? []);
  return new ToolError(
    'not_found',
    `Nothing on screen matches ${quote(wanted)}.${near.length ? ` Nearest:${listElements(near, format)}` : ''}`,
    {
      hint: 'Use a ref from get_screen_state.',
    },
  );
}

export function locate(screen: Screen, selector: Selector, format: ScreenFormat, among = screen.elements): Element {
  const element = find(among, selector, format);
  if (!element) throw notFound(screen, selector, format, among);
  return element;
}

/** The listed elements around one, nearest first. */
function ancestorsOf(screen: Screen, element: Element): Element[] {
  const parent = element.parent === undefined ? undefined : screen.elements.find(({ key }) => key === element.parent);
  return parent ? [parent, ...ancestorsOf(screen, parent)] : [];
}

export function descendantsOf({ elements }: Screen, outer: Element): Element[] {
  const parents = new Map(elements.map(({ key, parent }) => [key, parent]));
  const isInside = (key?: string): boolean => key !== undefined && (key === outer.key || isInside(parents.get(key)));
  return elements.filter(({ parent }) => isInside(parent));
}

/** A testID often sits on a wrapper around the control. */
export function pickControl(screen: Screen, selector: Selector, format: ScreenFormat): Element | undefined {
  const element = find(screen.elements, selector, format);
  if (element?.kind !== 'view' || ancestorsOf(screen, element).some(isControl)) return element;
  const inside = descendantsOf(screen, element).filter(isControl);
  if (inside.length <= 1) return inside[0] ?? element;
  throw new ToolError(
    'ambiguous',
    `${identify(element, format)} is no control itself, and holds ${inside.length}:${listElements(inside, format)}`,
    {
      hint: 'Use the ref of the one you mean.',
    },
  );
}

/** The selector that is likeliest to find this element, and no other, in a later run. */
export function steadiestSelector(
  { elements }: Screen,
  element: Element,
  format: ScreenFormat,
): CallTarget['selector'] {
  const texts = [...(element.texts ?? []), element.label, ...(element.aliases ?? [])].filter(
    (text) => text && text.length <= MAX_SELECTOR_CHARS,
  );
  const candidates = [...(element.testID ? [{ testID: element.testID }] : []), ...texts.map((text) => ({ text }))];
  // A flow's index counts what can be reached, from top to bottom.
  const reachable = elements
    .filter((other) => other.touchAt ?? other === element)
    .sort((a, b) => a.frame.y - b.frame.y || a.frame.x - b.frame.x);
  const rivals = candidates.map((selector) => matching(reachable, selector, format));
  const alone = rivals.map(likeliest).findIndex((found) => found.length === 1 && found[0] === element);
  if (alone >= 0) return candidates[alone];
  const shared = rivals.findIndex((found) => found.includes(element));
  return shared < 0 ? undefined : { ...candidates[shared], index: rivals[shared]?.indexOf(element) };
}

/** Where to touch an element, or why a touch would not reach it. */
export function touchPoint(element: Element, format: ScreenFormat): Point {
  const name = identify(element, format);
  if (element.blockedBy)
    throw new ToolError('blocked', `${name} is covered by ${element.blockedBy}. No touch was sent.`, {
      hint:
        element.blockedBy === 'LogBox'
          ? 'Read and close it with logbox {action: "dismiss"}.'
          : 'Dismiss what covers it first.',
    });
  if (!element.touchAt)
    throw new ToolError(
      'off_screen',
      `${name} is off screen, and could not be scrolled into view. No touch was sent.`,
      {
        hint: 'Open what holds it, or swipe to it.',
      },
    );
  if (element.disabled)
    throw new ToolError('disabled', `${name} is disabled. No touch was sent.`, {
      hint: 'Do what the app needs to enable it.',
    });
  return element.touchAt;
}
