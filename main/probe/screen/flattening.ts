// Views that React lays out, and that the system's own hit test passes by.
import type { Props } from '../react/fiber.ts';
import type { HostNode, HostTree } from './host-tree.ts';

/** UIKit gives no touch to a view that is fainter than this. */
const MIN_TOUCHABLE_OPACITY = 0.01;
const INVISIBLE_COLOUR = /^(transparent|#[\da-f]{3}0|#[\da-f]{6}00|(rgb|hsl)a\(.*[,/]\s*0(\.0*)?\s*\))$/i;
const SWITCHED_ON =
  /^(nativeID|testID|accessible|focusable|removeClippedSubviews|accessibility(ElementsHidden|ViewIsModal)|native(Back|Fore)groundAndroid|hasTVPreferredFocus|needsOffscreenAlphaCompositing|renderToHardwareTextureAndroid|screenReaderFocusable|elevation|outlineWidth|on(?!Layout$|Accessibility|Magic)[A-Z]\w*)$/;
const LISTED = /^(transform|filter|boxShadow|(experimental_)?(backgroundImage|accessibilityOrder))$/;
/** Each of these needs a native view unless it has one of the values given. */
const IDLE_VALUES = new Map<string, unknown[]>([
  ['collapsable', [true]],
  ['pointerEvents', ['auto', 'box-none']],
  ['importantForAccessibility', ['auto']],
  ['opacity', [1]],
  ['overflow', ['visible']],
  ['cursor', ['auto']],
  ['isolation', ['auto']],
  ['mixBlendMode', ['normal']],
  ['zIndex', []],
]);

/** The rule of React Native's ViewShadowNode.cpp. */
function needsView(name: string, value: unknown): boolean {
  if (value === undefined || value === null) return false;
  if (name === 'backgroundColor' || name === 'shadowColor')
    return !(typeof value === 'string' && INVISIBLE_COLOUR.test(value));
  const idle = IDLE_VALUES.get(name);
  if (idle) return !idle.includes(value);
  if (LISTED.test(name)) return (value as { length?: number }).length !== 0;
  return /^border\w*Width$/.test(name) || (Boolean(value) && SWITCHED_ON.test(name));
}

const anyNeedsView = (props: Props) => Object.keys(props).some((name) => needsView(name, props[name]));

/** What the system makes of a view whose own `pointerEvents` would let it take touches, if it makes anything else of it. */
export function nativePointerEvents(node: HostNode, { system }: HostTree): 'none' | 'box-none' | undefined {
  const { name, props, style, parent } = node;
  // An animated view keeps the opacity of its last render, which says nothing about the present one.
  const isFaint = typeof style.opacity === 'number' && style.opacity < MIN_TOUCHABLE_OPACITY;
  if (system.iosMajor !== undefined && isFaint && props.collapsable !== false) return 'none';
  if (!system.flattensViews || name !== 'RCTView' || parent?.props.collapsableChildren === false) return undefined;
  return anyNeedsView(style) || anyNeedsView(props) ? undefined : 'box-none';
}
