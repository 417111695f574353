import { KEYBOARD } from '../../../shared/screen.ts';
import { plural } from '../../base/text.ts';
import {
  blockNote,
  describeElement,
  describeRoute,
  elementLine,
  identify,
  isWorthListing,
  listedElements,
  screenLines,
  type ScreenFormat,
} from './format.ts';
import type { Element, Screen } from './screen.ts';
import { isInFront } from './sight.ts';

/** A line of a receipt, with what it is about. */
export interface Line {
  text: string;
  change?: 'route' | 'keyboard' | 'added' | 'altered';
  /** The elements that it describes as being on screen. */
  lists?: Element[];
}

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
    was &&
    (hasMoved(was, element) ||
      contentOf(was) !== contentOf(element) ||
      was.focused !== element.focused ||
      was.seen !== element.seen);
  return {
    came: [...now.keys()].filter((key) => !old.has(key)),
    went: [...old.keys()].filter((key) => !now.has(key)),
    altered: after.elements.filter((element) => differs(element, old.get(element.key))).map(({ key }) => key),
  };
}

export function hasChanged(before: Screen, after: Screen, looping: ReadonlySet<string>): boolean {
  const { came, went, altered } = compare(before, after);
  return (
    came.length + went.length > 0 ||
    altered.some((key) => !looping.has(key)) ||
    JSON.stringify(before.route) !== JSON.stringify(after.route) ||
    Boolean(before.keyboard) !== Boolean(after.keyboard)
  );
}

/** The changes of route, overlay and keyboard. */
function surroundingLines(before: Screen, after: Screen): Line[] {
  const [from, to] = [routeOf(before), routeOf(after)];
  const lines: Line[] = [];
  if (to && from !== to) lines.push({ text: `route ${from ?? 'none'} -> ${to}`, change: 'route' });
  if (after.overlay !== before.overlay)
    lines.push({ text: after.overlay ? `${after.overlay} opened` : `${before.overlay} closed` });
  if (Boolean(before.keyboard) !== Boolean(after.keyboard))
    lines.push({ text: `keyboard ${after.keyboard ? 'up' : 'down'}`, change: 'keyboard' });
  return lines;
}

function goneLines(gone: Element[], format: ScreenFormat): Line[] {
  return gone.length > MAX_NAMED_GONE
    ? [{ text: `- ${gone.map(({ ref }) => ref).join(' ')}` }]
    : gone.map((element) => ({ text: `- ${identify(element, format)}` }));
}

/** What an agent that knew `before` must read to know `after`. Only the element that gains the focus is mentioned. */
export function changeLines(before: Screen, after: Screen, looping: ReadonlySet<string>, format: ScreenFormat): Line[] {
  if (after.source === 'pixels') return [];
  // What the keyboard covers still counts as there: the keyboard has a line of its own, and a tap puts it away.
  const known = ({ elements }: Screen) =>
    byKey(
      elements.filter((element) => (isInFront(element) || element.hiddenBy === KEYBOARD) && isWorthListing(element)),
    );
  const [old, now] = [known(before), known(after)];
  const gone = [...old.values()].filter(({ key }) => !now.has(key));
  // When most of the screen went, the new screen is shorter than the difference.
  if ((gone.length > old.size - gone.length && gone.length > 3) || before.source !== after.source) {
    const text = ['screen now:', ...screenLines(after, format, MAX_CHANGE_LINES)].join('\n');
    return [...surroundingLines(before, after), { text, lists: listedElements(after, format, MAX_CHANGE_LINES) }];
  }
  const changes = [...now.values()].flatMap((element): Line[] => {
    const was = old.get(element.key);
    const plain = was && describeElement({ ...was, focused: was.focused && element.focused }, format);
    const isSame = was && plain === describeElement(element, format) && blockNote(was) === blockNote(element);
    if (isSame || (was && looping.has(element.key))) return [];
    const text = `${was ? '~' : '+'} ${elementLine(element, after, format)}`;
    return [{ text, change: was ? 'altered' : 'added', lists: [element] }];
  });
  const loops = [...now.values()].flatMap((element): Line[] => {
    const was = old.get(element.key);
    if (!was || !looping.has(element.key) || contentOf(was) === contentOf(element)) return [];
    const text = `~ ${describeElement(element, format)} (was changing already)`;
    return [{ text, change: 'altered', lists: [element] }];
  });
  const lines = [...surroundingLines(before, after), ...goneLines(gone, format), ...changes.slice(0, MAX_CHANGE_LINES)];
  if (changes.length > MAX_CHANGE_LINES)
    lines.push({ text: `${plural(changes.length - MAX_CHANGE_LINES, 'more change')}: get_screen_state` });
  if (!lines.length)
    lines.push({
      text: hasChanged(before, after, looping) ? 'only positions or the focus changed' : 'no change on screen',
    });
  return [...lines, ...loops.slice(0, MAX_NAMED_GONE)];
}
