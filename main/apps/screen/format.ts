import { isControlKind, type Route, type ScrollState } from '../../../shared/screen.ts';
import { cut, plural, quote } from '../../base/text.ts';
import type { Vault } from '../../vault/vault.ts';
import type { Element, Screen } from './screen.ts';

export interface ScreenFormat {
  vault: Vault;
  pressablesOnly?: boolean;
  fullText?: boolean;
  fullParams?: boolean;
}

const MAX_LABEL_CHARS = 80;
const MAX_LISTED = 200;
const MAX_NAMED_BLOCKED = 3;

export const isControl = ({ kind }: Element): boolean => isControlKind(kind);

/** A scroll view whose content fits says nothing. */
export const isWorthListing = ({ kind, scroll, testID }: Element): boolean =>
  kind !== 'scroll' || scroll?.max !== 0 || Boolean(testID);

export const shownText = (text: string, { vault, fullText }: ScreenFormat): string =>
  fullText ? vault.redact(text) : cut(vault.redact(text), MAX_LABEL_CHARS);
const shown = (text: string, format: ScreenFormat) => quote(shownText(text, format));
const word = (text: string) => (/^[\w.:/@()[\]-]+$/.test(text) ? text : quote(text));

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

export function elementLine(element: Element, { space }: Screen, format: ScreenFormat): string {
  const at = element.touchAt && element.kind !== 'text' ? space.toPixels(element.touchAt) : undefined;
  return (
    describeElement(element, format) +
    (at ? ` (${at.x},${at.y})` : '') +
    (element.approximate ? ' position estimated' : '')
  );
}

export function describeRoute({ path, params, paramNames }: Route, fullParams = false): string {
  const detail = fullParams ? params : paramNames?.length && `{${paramNames.map(word).join(', ')}}`;
  return path.map(word).join(' > ') + (detail ? ` ${detail}` : '');
}

const worthALine = ({ elements }: Screen, { pressablesOnly }: ScreenFormat) =>
  elements.filter(pressablesOnly ? isControl : isWorthListing);

/** The elements that `screenLines` gives a line of their own. */
export const listedElements = (screen: Screen, format: ScreenFormat, maxListed = MAX_LISTED): Element[] =>
  worthALine(screen, format)
    .filter(({ touchAt }) => touchAt)
    .slice(0, format.fullText ? undefined : maxListed);

/** The reachable elements, then a count of the rest. */
export function screenLines(screen: Screen, format: ScreenFormat, maxListed = MAX_LISTED): string[] {
  const listed = worthALine(screen, format);
  const reachable = listed.filter(({ touchAt }) => touchAt);
  const lines = listedElements(screen, format, maxListed).map((element) => elementLine(element, screen, format));
  if (reachable.length > lines.length)
    lines.push(`${plural(reachable.length - lines.length, 'more element')}: get_screen_state {fullText: true}`);
  const blocked = new Map<string, Element[]>();
  for (const element of listed) {
    const { blockedBy } = element;
    if (blockedBy && !blocked.get(blockedBy)?.push(element)) blocked.set(blockedBy, [element]);
  }
  for (const [blocker, elements] of blocked) {
    const named = screen.overlay ? [] : elements.filter(isControl).slice(0, MAX_NAMED_BLOCKED);
    const names = named.map((element) => identify(element, format)).join(', ');
    const rest = elements.length - named.length;
    lines.push(`blocked by ${blocker}: ${names ? names + (rest ? ` and ${rest} more` : '') : plural(rest, 'element')}`);
  }
  const offScreen = listed.filter(({ touchAt, blockedBy }) => !touchAt && !blockedBy).length;
  if (offScreen) lines.push(`off screen: ${plural(offScreen, 'element')}`);
  if (lines.length || screen.source === 'pixels') return lines;
  return [
    screen.elements.length
      ? 'nothing to press'
      : screen.source === 'runtime'
        ? 'nothing is rendered'
        : 'the accessibility tree is empty; try screenshot {ocr: true}',
  ];
}

/** Leaves out the screen's notes that are `known`. An app's notices are repeated for as long as they hold. */
export const noteLines = (screen: Screen, known: string[] = []): string[] =>
  [...screen.notes.filter((note) => !known.includes(note)), ...screen.app.notices].map((note) => `note ${note}`);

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
  ].join('\n');
}
