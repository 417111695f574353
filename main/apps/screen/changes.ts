import { KEYBOARD } from '../../../shared/screen.ts';
import { plural } from '../../base/text.ts';
import {
  describeElement,
  describeRoute,
  elementLine,
  identify,
  isWorthListing,
  screenLines,
  type ScreenFormat,
} from './format.ts';
import type { Element, Screen } from './screen.ts';

const MAX_CHANGE_LINES = 40;
const MAX_NAMED_GONE = 6;
const STILL_POINTS = 1;

const byKey = (elements: Element[]) => new Map(elements.map((element) => [element.key, element]));
const routeOf = ({ route }: Screen) => route && describeRoute(route);
const contentOf = ({ label, value, checked, disabled, selected, source, scroll }: Element) =>
  JSON.stringify([label, value, checked, disabled, selected, source, scroll?.offset]);

export const hasMoved = (a: Element, b: Element): boolean =>
  (['x', 'y', 'width', 'height'] as const).some((side) => Math.abs(a.frame[side] - b.frame[side]) > STILL_POINTS);

/** The keys of the elements that came, that went, and that moved or changed. */
export function compare(before: Screen, after: Screen): Record<'came' | 'went' | 'altered', string[]> {
  const [old, now] = [byKey(before.elements), byKey(after.elements)];
  const differs = (element: Element, was?: Element) =>
    was && (hasMoved(was, element) || contentOf(was) !== contentOf(element) || was.focused !== element.focused);
  return {
    came: [...now.keys()].filter((key) => !old.has(key)),
    went: [...old.keys()].filter((key) => !now.has(key)),
    altered: after.elements.filter((element) => differs(element, old.get(element.key))).map(({ key }) => key),
  };
}

export function hasChanged(before: Screen, after: Screen, restless: ReadonlySet<string>): boolean {
  const { came, went, altered } = compare(before, after);
  return (
    came.length + went.length > 0 ||
    altered.some((key) => !restless.has(key)) ||
    JSON.stringify(before.route) !== JSON.stringify(after.route) ||
    Boolean(before.keyboard) !== Boolean(after.keyboard)
  );
}

/** What an agent that knew `before` must read to know `after`. Only the element that gains the focus is mentioned. */
export function changeLines(
  before: Screen,
  after: Screen,
  restless: ReadonlySet<string>,
  format: ScreenFormat,
): string[] {
  if (after.source === 'pixels') return [];
  // The keyboard has a line of its own, and a tap puts it away.
  const known = ({ elements }: Screen) =>
    byKey(elements.filter((element) => (element.touchAt ?? element.blockedBy === KEYBOARD) && isWorthListing(element)));
  const [old, now] = [known(before), known(after)];
  const [from, to] = [routeOf(before), routeOf(after)];
  const facts = [
    ...(from === to || !to ? [] : [`route ${from ?? 'none'} -> ${to}`]),
    ...(after.overlay === before.overlay
      ? []
      : [after.overlay ? `${after.overlay} opened` : `${before.overlay} closed`]),
    ...(Boolean(before.keyboard) === Boolean(after.keyboard) ? [] : [`keyboard ${after.keyboard ? 'up' : 'down'}`]),
  ];
  const gone = [...old.values()].filter(({ key }) => !now.has(key));
  // When most of the screen went, the new screen is shorter than the difference.
  if ((gone.length > old.size - gone.length && gone.length > 3) || before.source !== after.source)
    return [...facts, 'screen now:', ...screenLines(after, format, MAX_CHANGE_LINES)];
  const changes = [...now.values()].flatMap((element) => {
    const was = old.get(element.key);
    const plain = was && describeElement({ ...was, focused: was.focused && element.focused }, format);
    if (plain === describeElement(element, format) || (was && restless.has(element.key))) return [];
    return `${was ? '~' : '+'} ${elementLine(element, after, format)}`;
  });
  const lines = [
    ...facts,
    ...(gone.length > MAX_NAMED_GONE
      ? [`- ${gone.map(({ ref }) => ref).join(' ')}`]
      : gone.map((element) => `- ${identify(element, format)}`)),
    ...changes.slice(0, MAX_CHANGE_LINES),
    ...(changes.length > MAX_CHANGE_LINES
      ? [`${plural(changes.length - MAX_CHANGE_LINES, 'more change')}: get_screen_state`]
      : []),
  ];
  const looping = [...now.values()]
    .filter(({ key }) => restless.has(key))
    .flatMap((element) => {
      const was = old.get(element.key);
      return was && contentOf(was) !== contentOf(element)
        ? `~ ${describeElement(element, format)} (was changing already)`
        : [];
    });
  if (!lines.length)
    lines.push(hasChanged(before, after, restless) ? 'only positions or the focus changed' : 'no change on screen');
  return [...lines, ...looping.slice(0, MAX_NAMED_GONE)];
}
