import type { Point } from '../../../shared/geometry.ts';
import { ToolError } from '../../base/errors.ts';
import { nearest, quote } from '../../base/text.ts';
import { describeElement, isControl, nameElement, type ScreenFormat } from './format.ts';
import { staleRef } from './refs.ts';
import type { Element, Screen } from './screen.ts';

export interface Selector {
  ref?: string;
  testID?: string;
  text?: string;
  component?: string;
  index?: number;
}

const MAX_LISTED = 10;

const fold = (text: string) => text.normalize('NFC').replace(/\s+/g, ' ').trim().toLowerCase();

/** The first of the tiers that holds anything. */
const best = (elements: Element[], ...tiers: ((element: Element) => unknown)[]) =>
  tiers.map((test) => elements.filter(test)).find((found) => found.length) ?? [];

function matching(elements: Element[], { ref, testID, text, component }: Selector): Element[] {
  const found = elements.filter(
    (element) =>
      (!ref || element.ref === ref.trim()) &&
      (!testID || element.testID === testID) &&
      (!component || element.component === component),
  );
  if (text === undefined) return found;
  const wanted = fold(text);
  const textsOf = ({ label, value, secure }: Element) =>
    [label, ...label.split(' · '), ...(value && !secure ? [value] : [])].map(fold);
  return best(
    found,
    (element) => textsOf(element).includes(wanted),
    (element) => textsOf(element).some((own) => own.includes(wanted)),
  );
}

/** The one element that a selector names. Several equal matches are listed, never guessed between. */
export function locate(screen: Screen, selector: Selector, format: ScreenFormat, among = screen.elements): Element {
  const found = best(
    matching(among, selector),
    (element) => element.touchAt && isControl(element),
    (element) => element.touchAt,
    () => true,
  );
  const list = (elements: Element[]) =>
    elements
      .slice(0, MAX_LISTED)
      .map((element) => `\n${describeElement(element, format)}`)
      .join('');
  const chosen = selector.index === undefined && found.length > 1 ? undefined : found[selector.index ?? 0];
  if (chosen) return chosen;
  if (found.length)
    throw new ToolError(
      'ambiguous',
      `${found.length} ${found.length === 1 ? 'element matches' : 'elements match'}:${list(found)}`,
      { hint: 'Use the ref of the one you mean, or a zero-based index.' },
    );
  if (selector.ref) throw staleRef(`${selector.ref} is no longer on screen.`);
  const wanted = selector.testID ?? selector.text ?? selector.component ?? '';
  const field = (element: Element) =>
    selector.testID ? element.testID : selector.component ? element.component : element.label;
  const near = nearest(
    wanted,
    among.flatMap((element) => field(element) || []),
  ).flatMap((name) => among.find((element) => field(element) === name) ?? []);
  throw new ToolError(
    'not_found',
    `Nothing on screen matches ${quote(wanted)}.${near.length ? ` Nearest:${list(near)}` : ''}`,
    { hint: 'Use a ref from get_screen_state.' },
  );
}

/** Where to touch an element, or why a touch would not reach it. */
export function touchPoint(element: Element, format: ScreenFormat): Point {
  const name = nameElement(element, format);
  if (element.blockedBy)
    throw new ToolError('blocked', `${name} is covered by ${element.blockedBy}. No touch was sent.`, {
      hint: 'Dismiss what covers it first.',
    });
  if (!element.touchAt)
    throw new ToolError('off_screen', `${name} is off screen. No touch was sent.`, {
      hint: 'Scroll it into view first.',
    });
  if (element.disabled)
    throw new ToolError('disabled', `${name} is disabled. No touch was sent.`, {
      hint: 'Do what the app needs to enable it.',
    });
  return element.touchAt;
}
