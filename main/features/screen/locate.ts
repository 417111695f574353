import { centreOf, contains, type Point } from '../../../shared/geometry.ts';
import { POINTER_EVENTS, TRANSPARENT } from '../../../shared/screen.ts';
import type { CallTarget } from '../../../shared/timeline/call.ts';
import { ToolError } from '../../base/errors.ts';
import { nearest, quote } from '../../base/text.ts';
import { describeElement, identify, isControl, isMerelyDisabled, type ScreenFormat } from '../../apps/screen/format.ts';
import { staleRef } from '../../apps/screen/refs.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
import { isInFront, isSeen, whyUnseen } from '../../apps/screen/sight.ts';
import { fold, holdsPhrase, textsOf } from '../../apps/screen/words.ts';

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
const BLOCKED_HINTS: Partial<Record<string, string>> = {
  LogBox: 'Read and close it with logbox {action: "dismiss"}.',
  [POINTER_EVENTS]: 'Wait until the app lets it take touches again.',
  [TRANSPARENT]: 'Do what makes the app show it.',
};

/** The first of the tiers that holds anything. */
function best(elements: Element[], ...tiers: ((element: Element) => unknown)[]): Element[] {
  for (const test of tiers) {
    const found = elements.filter(test);
    if (found.length) return found;
  }
  return [];
}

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
  // An icon's glyph folds to nothing.
  if (!wanted) return found.filter((element) => textsOf(element).includes(text));
  // A match inside a secret would let it be guessed piece by piece.
  const has = (test: (own: string) => boolean) => (element: Element) =>
    textsOf({ ...element, revealed: false }).some((own) => test(fold(own)) && test(fold(vault.redact(own))));
  const [isExact, isPartial] = [has((own) => own === wanted), has((own) => holdsPhrase(own, wanted))];
  // What is faded out, and takes no touch, is as good as unmounted.
  const isThere = ({ hiddenBy, touchAt }: Element) => hiddenBy !== TRANSPARENT || touchAt;
  const matches = best(
    found,
    (element) => isThere(element) && isExact(element),
    (element) => isThere(element) && isPartial(element),
    isExact,
    isPartial,
  );
  // The words of a link are also those of the text or the button around it.
  return matches.filter(({ key }) => !matches.some(({ role, parent }) => role === 'link' && parent === key));
}

export const isExactMatch = (element: Element, text: string): boolean =>
  textsOf(element).some((own) => fold(own) === fold(text));

export const listElements = (elements: Element[], format: ScreenFormat): string =>
  elements
    .slice(0, MAX_LISTED)
    .map((element) => `\n${describeElement(element, format)}`)
    .join('') + (elements.length > MAX_LISTED ? `\nand ${elements.length - MAX_LISTED} more` : '');

/** A reachable match beats a blocked one, one that is seen one that is not, and a control a text. */
const likeliest = (found: Element[]) =>
  best(
    found,
    (element) => element.touchAt && isSeen(element) && isControl(element),
    (element) => element.touchAt && isSeen(element),
    (element) => element.touchAt,
    (element) => isSeen(element) && isControl(element),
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

function successorOf({ app, elements }: Screen, ref: string, format: ScreenFormat): string {
  const successor = elements.find(({ key, identity }) => identity && key === app.apps.refs.lookup(ref).key);
  return successor ? ` In its place is ${identify(successor, format)}.` : '';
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
  if (selector.ref)
    return staleRef(`${selector.ref} is no longer on screen.${successorOf(screen, selector.ref, format)}`);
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

/** The button that a picker's field stands for, or else the element itself. */
export const takerOf = ({ elements }: Screen, element: Element): Element =>
  (element.tapsGoTo && elements.find(({ ref }) => ref === element.tapsGoTo)) || element;

/** A floating label lets touches through to its field. */
const fieldUnder = ({ elements }: Screen, label: Element) =>
  elements.find(({ kind, touchAt, frame }) => kind === 'input' && touchAt && contains(frame, centreOf(label.frame)));

/** A testID often sits on a wrapper around the control. */
export function pickControl(screen: Screen, selector: Selector, format: ScreenFormat): Element | undefined {
  const element = find(screen.elements, selector, format);
  if (element && isControl(element)) return takerOf(screen, element);
  if (element?.kind === 'text' && isInFront(element) && element.blockedBy)
    return fieldUnder(screen, element) ?? element;
  if (element?.kind !== 'view' || ancestorsOf(screen, element).some(isControl)) return element;
  const inside = descendantsOf(screen, element).filter(isControl);
  const usable = inside.filter((control) => !control.tapsGoTo);
  if (usable.length <= 1) return usable[0] ?? element;
  throw new ToolError(
    'ambiguous',
    `${identify(element, format)} is no control itself, and holds ${usable.length}:${listElements(usable, format)}`,
    {
      hint: 'Use the ref of the one you mean.',
    },
  );
}

/** What a flow may tap. It taps plain text to close a keyboard, and a disabled button to test it. */
export const mayBeTapped = (element: Element, screen: Screen): boolean =>
  takerOf(screen, element).touchAt !== undefined ||
  (isSeen(element) && (!isControl(element) || element.disabled === true));

/** The selector that is likeliest to find this element, and no other, in a later run. */
export function steadiestSelector(screen: Screen, element: Element, format: ScreenFormat): CallTarget['selector'] {
  const texts = [...(element.texts ?? []), element.label, ...(element.aliases ?? [])].filter(
    (text) => text && text.length <= MAX_SELECTOR_CHARS,
  );
  const candidates = [...(element.testID ? [{ testID: element.testID }] : []), ...texts.map((text) => ({ text }))];
  // A flow's index counts what can be reached, from top to bottom.
  const reachable = screen.elements
    .filter((other) => mayBeTapped(other, screen) || other === element)
    .sort((a, b) => a.frame.y - b.frame.y || a.frame.x - b.frame.x);
  const rivals = candidates.map((selector) => matching(reachable, selector, format));
  const alone = rivals.map(likeliest).findIndex((found) => found.length === 1 && found[0] === element);
  if (alone >= 0) return candidates[alone];
  const shared = rivals.findIndex((found) => found.includes(element));
  return shared < 0 ? undefined : { ...candidates[shared], index: rivals[shared]?.indexOf(element) };
}

export const whyUntouchable = (element: Element): string =>
  element.blockedBy ? `covered by ${element.blockedBy}` : whyUnseen(element);

/** Where to touch an element, or why a touch would not reach it. */
export function touchPoint(element: Element, format: ScreenFormat): Point {
  const name = identify(element, format);
  const cause = element.touchAt ? undefined : (element.blockedBy ?? element.hiddenBy);
  if (cause && !isMerelyDisabled(element))
    throw new ToolError('blocked', `${name} is ${whyUntouchable(element)}. No touch was sent.`, {
      hint: BLOCKED_HINTS[cause] ?? 'Dismiss what covers it first.',
    });
  if (!element.touchAt && !cause)
    throw new ToolError(
      'off_screen',
      `${name} is off screen, and could not be scrolled into view. No touch was sent.`,
      {
        hint: 'Open what holds it, or swipe to it.',
      },
    );
  if (element.disabled || !element.touchAt)
    throw new ToolError('disabled', `${name} is disabled. No touch was sent.`, {
      hint: 'Do what the app needs to enable it.',
    });
  return element.touchAt;
}
