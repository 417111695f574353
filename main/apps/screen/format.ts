import {
  isControlKind,
  KEYBOARD,
  POINTER_EVENTS,
  TRANSPARENT,
  type Route,
  type ScrollState,
} from '../../../shared/screen.ts';
import { cut, offMargin, plural, quote, word } from '../../base/text.ts';
import type { Vault } from '../../vault/vault.ts';
import type { Element, Screen } from './screen.ts';
import { isInFront } from './sight.ts';

export interface ScreenFormat {
  vault: Vault;
  pressablesOnly?: boolean;
  fullText?: boolean;
  fullParams?: boolean;
}

const MAX_LABEL_CHARS = 80;
const MAX_LISTED = 200;
const MIN_FOLDED_VIEWS = 6;
const MAX_NAMED_BLOCKED = 3;
const MAX_NAMED_IN_SIGHT = 20;

export const isControl = ({ kind }: Element): boolean => isControlKind(kind);

/** A scroll view whose content fits says nothing. */
export const isWorthListing = ({ kind, scroll, testID }: Element): boolean =>
  kind !== 'scroll' || scroll?.max !== 0 || Boolean(testID);

export const shownText = (text: string, { vault, fullText }: ScreenFormat): string =>
  fullText ? vault.redact(text) : cut(vault.redact(text), MAX_LABEL_CHARS);
const shown = (text: string, format: ScreenFormat) => quote(shownText(text, format));

export const nameElement = (element: Element, format: ScreenFormat): string =>
  `${element.ref} ${element.role ?? element.kind}${element.label ? ` ${shown(element.label, format)}` : ''}`;

/** Its name, or its testID where it has no label. */
export const identify = (element: Element, format: ScreenFormat): string =>
  nameElement(element, format) + (element.testID && !element.label ? ` #${word(element.testID)}` : '');

/** How far a scroll view is from its top or left edge, whichever way its offset runs. */
export const scrolled = ({ offset, max, inverted }: ScrollState): number => (inverted ? max - offset : offset);

export function describeScroll(scroll: ScrollState): string {
  const { axis, max, unmounted } = scroll;
  const [start, end, way] = axis === 'x' ? ['left', 'right', 'across'] : ['top', 'bottom', 'down'];
  const at = scrolled(scroll);
  const place =
    max === 0
      ? 'fits'
      : at <= 1
        ? `at ${start}`
        : at >= max - 1
          ? `at ${end}`
          : `${Math.round((100 * at) / max)}% ${way}`;
  return unmounted && max > 0 ? `${place}, more rows unmounted` : place;
}

/** Everything about an element but where it is. */
export function describeElement(element: Element, format: ScreenFormat): string {
  const { testID, component, value, secure, checked, handlers, source, scroll, links } = element;
  const content = value
    ? secure
      ? `= ${plural(value.length, 'hidden character')}`
      : `= ${shown(value, format)}`
    : 'empty';
  const parts = [
    nameElement(element, format),
    testID ? `#${word(testID)}` : component && !(element.label && component === 'Button') && `<${word(component)}>`,
    element.action && `onPress=${word(element.action)}`,
    source && word(cut(format.vault.redact(source), MAX_LABEL_CHARS)),
    value !== undefined && content,
    checked !== undefined && (checked ? 'on' : 'off'),
    scroll && describeScroll(scroll),
    links && `links ${links.map((link) => shown(link, format)).join(' ')}`,
    handlers?.includes('onLongPress') && (handlers.includes('onPress') ? 'long-press too' : 'long-press only'),
    element.selected && 'selected',
    element.disabled && 'disabled',
    element.focused && 'focused',
  ];
  return parts.filter(Boolean).join(' ');
}

/** Android lets touches pass through a disabled field. That it is disabled says more. */
export const isMerelyDisabled = ({ disabled, blockedBy }: Element): boolean =>
  disabled === true && blockedBy === POINTER_EVENTS;

/** Says so when a control takes no touch. The keyboard does not count, because a tap puts it away. */
export function blockNote(element: Element): string {
  const { blockedBy, tapsGoTo } = element;
  if (tapsGoTo) return ` taps go to ${tapsGoTo}`;
  return isControl(element) && blockedBy && blockedBy !== KEYBOARD && !isMerelyDisabled(element)
    ? ` blocked by ${blockedBy}`
    : '';
}

export function elementLine(element: Element, { space }: Screen, format: ScreenFormat): string {
  const { touchAt, kind, inText, overLinks } = element;
  // On a text with links, only a trial tells whose a point is.
  const at = touchAt && kind !== 'text' && !inText && !overLinks ? space.toPixels(touchAt) : undefined;
  return (
    describeElement(element, format) +
    (at ? ` (${at.x},${at.y})` : blockNote(element)) +
    (element.approximate ? ' position estimated' : '')
  );
}

export function describeRoute({ path, params, paramNames }: Route, fullParams = false): string {
  const detail = fullParams ? params : paramNames?.length && `{${paramNames.map(word).join(', ')}}`;
  return path.map(word).join(' > ') + (detail ? ` ${detail}` : '');
}

const worthALine = ({ elements }: Screen, { pressablesOnly }: ScreenFormat) =>
  elements.filter(pressablesOnly ? isControl : isWorthListing);

const getsLine = (element: Element) =>
  isInFront(element) &&
  ((element.touchAt ?? element.tapsGoTo) !== undefined || !isControl(element) || isMerelyDisabled(element));

/** A view that has a testID and nothing else to say. */
const isBare = ({ kind, testID, label, role, checked, selected, disabled }: Element) =>
  kind === 'view' && testID && !label && !role && checked === undefined && !selected && !disabled;

/** Libraries give the same testID to the wrappers of every row. Of many such views, the first of each testID is enough. */
function repeatedViews(elements: Element[], { fullText }: ScreenFormat): Element[] {
  const named = new Set<string | undefined>();
  const repeats = elements.filter((each) => isBare(each) && named.size === named.add(each.testID).size);
  return fullText || repeats.length < MIN_FOLDED_VIEWS ? [] : repeats;
}

/** The elements that `screenLines` gives a line of their own. */
export function listedElements(screen: Screen, format: ScreenFormat, maxListed = MAX_LISTED): Element[] {
  const all = worthALine(screen, format).filter(getsLine);
  const repeats = new Set(repeatedViews(all, format));
  return all.filter((each) => !repeats.has(each)).slice(0, format.fullText ? undefined : maxListed);
}

/** The heading under which an element with no line of its own is counted. What nobody can see or touch there has none. */
function headingOf(element: Element): string | undefined {
  const { hiddenBy, blockedBy, touchAt } = element;
  if (hiddenBy === TRANSPARENT) return touchAt && 'transparent, but takes touches';
  if (hiddenBy && touchAt) return `hidden by ${hiddenBy}, but takes touches`;
  const cause = blockedBy ?? hiddenBy;
  return cause ? `blocked by ${cause}` : 'off screen';
}

/** Names the controls that are in plain sight, and a few of the others. */
function summarize(elements: Element[], { overlay }: Screen, format: ScreenFormat): string {
  const controls = elements.filter((element) => isControl(element) && (element.blockedBy ?? element.touchAt));
  const inSight = controls.filter(isInFront).slice(0, MAX_NAMED_IN_SIGHT);
  const named = inSight.length || overlay ? inSight : controls.slice(0, MAX_NAMED_BLOCKED);
  const names = named.map((element) => identify(element, format)).join(', ');
  const rest = elements.length - named.length;
  return names ? names + (rest ? ` and ${rest} more` : '') : plural(rest, 'element');
}

/** What is in sight and can be used, then a count of the rest. */
export function screenLines(screen: Screen, format: ScreenFormat, maxListed = MAX_LISTED): string[] {
  const listed = worthALine(screen, format);
  const lines = listedElements(screen, format, maxListed).map((element) => elementLine(element, screen, format));
  const repeats = repeatedViews(listed.filter(getsLine), format);
  const leftOut = listed.filter(getsLine).length - lines.length - repeats.length;
  const repeatedIds = [...new Set(repeats.map(({ testID = '' }) => `#${word(testID)}`))];
  if (repeats.length) lines.push(`${repeats.length} more empty views: ${repeatedIds.join(' ')}`);
  if (leftOut) lines.push(`${plural(leftOut, 'more element')}: get_screen_state {fullText: true}`);
  const others = new Map<string, Element[]>();
  for (const element of listed) {
    const heading = getsLine(element) ? undefined : headingOf(element);
    if (heading && !others.get(heading)?.push(element)) others.set(heading, [element]);
  }
  const byPlace = [...others].sort(([a], [b]) => Number(a === 'off screen') - Number(b === 'off screen'));
  for (const [heading, elements] of byPlace) lines.push(`${heading}: ${summarize(elements, screen, format)}`);
  if (lines.length || screen.source === 'pixels') return lines;
  return [
    screen.elements.length
      ? 'nothing to press'
      : screen.source === 'runtime'
        ? 'nothing is rendered'
        : 'the accessibility tree is empty; try screenshot {ocr: true}',
  ];
}

/** The screen's notes and the app's notices, less those that are `known`. */
export const noteLines = (screen: Screen, known: string[] = []): string[] =>
  [...screen.notes, ...screen.app.notices].filter((note) => !known.includes(note)).map((note) => `note ${note}`);

export function formatScreen(screen: Screen, format: ScreenFormat): string {
  const { route, app, space, overlay, keyboard, source, hiddenScreens, elements } = screen;
  const header = [
    route && describeRoute(route, format.fullParams),
    app.deviceName,
    `${space.size.width}x${space.size.height}`,
    source === 'accessibility' && 'accessibility tree',
    overlay && `${overlay} is open`,
    keyboard && `keyboard from y=${space.toPixels(keyboard).y}`,
  ];
  const isDeadEnd = overlay && !elements.some((element) => element.touchAt && isControl(element));
  return [
    header.filter(Boolean).join('  '),
    ...screenLines(screen, format),
    ...(hiddenScreens ? [`not shown: ${plural(hiddenScreens, 'inactive screen')}`] : []),
    ...(isDeadEnd ? [`note No control was found in ${overlay}. If it should have one, take a screenshot.`] : []),
    ...noteLines(screen),
  ]
    .map(offMargin)
    .join('\n');
}
