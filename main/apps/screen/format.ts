import type { Route } from '../../../shared/screen.ts';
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

export const isControl = ({ kind }: Element): boolean => kind === 'button' || kind === 'input' || kind === 'switch';

const shown = (text: string, { vault, fullText }: ScreenFormat) =>
  quote(fullText ? vault.redact(text) : cut(vault.redact(text), MAX_LABEL_CHARS));
const word = (text: string) => (/^[\w.:/@-]+$/.test(text) ? text : quote(text));

export const nameElement = (element: Element, format: ScreenFormat): string =>
  `${element.ref} ${element.kind}${element.label ? ` ${shown(element.label, format)}` : ''}`;

/** Everything about an element but where it is. */
export function describeElement(element: Element, format: ScreenFormat): string {
  const { testID, component, value, secure, checked, disabled, focused } = element;
  const content = value
    ? secure
      ? `= ${plural(value.length, 'hidden character')}`
      : `= ${shown(value, format)}`
    : 'empty';
  const parts = [
    nameElement(element, format),
    testID ? `#${word(testID)}` : component && `<${word(component)}>`,
    value !== undefined && content,
    checked !== undefined && (checked ? 'on' : 'off'),
    disabled && 'disabled',
    focused && 'focused',
  ];
  return parts.filter(Boolean).join(' ');
}

export function elementLine(element: Element, { space }: Screen, format: ScreenFormat): string {
  const at = element.touchAt && element.kind !== 'text' ? space.toPixels(element.touchAt) : undefined;
  return describeElement(element, format) + (at ? ` (${at.x},${at.y})` : '');
}

export function describeRoute({ path, params, paramNames }: Route, fullParams = false): string {
  const detail = fullParams ? params : paramNames?.length && `{${paramNames.join(', ')}}`;
  return path.map(word).join(' > ') + (detail ? ` ${detail}` : '');
}

/** The reachable elements, then a count of the rest. */
export function screenLines(screen: Screen, format: ScreenFormat): string[] {
  const listed = screen.elements.filter((element) => !format.pressablesOnly || isControl(element));
  const lines = listed.filter(({ touchAt }) => touchAt).map((element) => elementLine(element, screen, format));
  for (const blocker of new Set(listed.flatMap(({ blockedBy }) => blockedBy ?? []))) {
    lines.push(
      `blocked by ${blocker}: ${plural(listed.filter(({ blockedBy }) => blockedBy === blocker).length, 'element')}`,
    );
  }
  const offScreen = listed.filter(({ touchAt, blockedBy }) => !touchAt && !blockedBy).length;
  if (offScreen) lines.push(`off screen: ${plural(offScreen, 'element')}`);
  return lines.length ? lines : ['nothing is rendered'];
}

export const noteLines = (screen: Screen): string[] =>
  [...screen.notes, ...screen.app.notices].map((note) => `note ${note}`);

export function formatScreen(screen: Screen, format: ScreenFormat): string {
  const { route, app, space } = screen;
  const header = [
    route && describeRoute(route, format.fullParams),
    app.deviceName,
    `${space.size.width}x${space.size.height}`,
  ]
    .filter(Boolean)
    .join('  ');
  return [header, ...screenLines(screen, format), ...noteLines(screen)].join('\n');
}
