import type { Size } from '../../../../shared/geometry.ts';
import { isPlatformColour } from '../../ui/colours.ts';

export type Style = Record<string, unknown>;

/** What a style's responsive values and variants are chosen by. */
export interface Conditions {
  screen: Size;
  /** The breakpoints that the screen has reached, widest first. It is undefined if the app has none. */
  breakpoints?: string[];
  variants: Style;
}

const NOT_STYLES = new Set(['variants', 'compoundVariants', 'uni__dependencies', '_web']);
const LISTS_OF_STYLES = new Set(['transform', 'boxShadow', 'filter']);
const OFFSETS = new Set(['shadowOffset', 'textShadowOffset']);
const MEDIA_QUERY = /:([wh])\[(\d+),\s*(\d+|Infinity)\]/g;

const isStyle = (value: unknown): value is Style => typeof value === 'object' && value !== null;

function fitsQuery(key: string, { width, height }: Size): boolean {
  const ranges = [...key.matchAll(MEDIA_QUERY)];
  return (
    ranges.length > 0 &&
    ranges.every(([, axis, from, to]) => {
      const length = axis === 'w' ? width : height;
      return length >= Number(from) && length <= Number(to);
    })
  );
}

/** One of several values. A media query wins over a breakpoint, and the orientation counts only without breakpoints. */
function choose(options: Style, { screen, breakpoints }: Conditions): unknown {
  const names = breakpoints ?? [screen.width > screen.height ? 'landscape' : 'portrait'];
  const key = Object.keys(options).find((query) => fitsQuery(query, screen)) ?? names.find((name) => name in options);
  return key === undefined ? undefined : options[key];
}

function resolveValue(name: string, value: unknown, conditions: Conditions): unknown {
  if (!isStyle(value) || isPlatformColour(value)) return value;
  if (Array.isArray(value))
    return LISTS_OF_STYLES.has(name)
      ? value.map((item: unknown) => (isStyle(item) ? resolveMembers(item, conditions) : item))
      : value;
  if (OFFSETS.has(name) || name === 'dropShadow') return resolveMembers(value, conditions);
  return resolveValue(name, choose(value, conditions), conditions);
}

const resolveMembers = (style: Style, conditions: Conditions): Style =>
  Object.fromEntries(
    Object.entries(style)
      .filter(([name, value]) => !NOT_STYLES.has(name) && typeof value !== 'function')
      .map(([name, value]) => [name, resolveValue(name, value, conditions)]),
  );

/** A style as React Native takes it: with its variants applied, and one value for each property. */
export function resolveStyle(style: Style, conditions: Conditions): Style {
  const { variants: groups = {}, compoundVariants = [] } = style as {
    variants?: Record<string, Record<string, Style | undefined>>;
    compoundVariants?: (Style & { styles?: Style })[];
  };
  const chosen = (group: string) => String((conditions.variants[group] as string | undefined) ?? 'default');
  const variants = Object.entries(groups).map(([group, options]) => options[chosen(group)]);
  const compounds = compoundVariants
    .filter((compound) =>
      Object.keys(groups).every((group) => !(group in compound) || String(compound[group]) === chosen(group)),
    )
    .map(({ styles }) => styles);
  return Object.assign(
    {},
    ...[style, ...variants, ...compounds].map((part) => resolveMembers(part ?? {}, conditions)),
  ) as Style;
}
