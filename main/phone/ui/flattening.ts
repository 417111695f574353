import type { View } from './view.ts';

/** Props that give a view a native one whenever they are set (ViewShadowNode.cpp, and its Android half). */
const FORMS_VIEW =
  /^(nativeID|testID|accessible|focusable|elevation|removeClippedSubviews|accessibility(ElementsHidden|ViewIsModal)|native(Back|Fore)groundAndroid|hasTVPreferredFocus|needsOffscreenAlphaCompositing|renderToHardwareTextureAndroid|screenReaderFocusable|outlineWidth|on(Pointer|Touch|Responder|Click|StartShould|MoveShould|ShouldBlock)\w*)$/;
const LISTS = /^(transform|filter|boxShadow|(experimental_)?backgroundImage)$/;

function formsView(name: string, value: unknown): boolean {
  if (name === 'backgroundColor' || name === 'shadowColor') return typeof value !== 'number' || value >>> 24 > 0;
  if (name === 'pointerEvents') return value === 'none' || value === 'box-only';
  if (name === 'collapsable') return value === false;
  if (name === 'opacity') return value !== 1;
  if (name === 'overflow') return value !== 'visible';
  if (name === 'importantForAccessibility') return value !== 'auto';
  if (LISTS.test(name)) return Array.isArray(value) && value.length > 0;
  return name === 'zIndex' || /^border\w*Width$/.test(name) || (FORMS_VIEW.test(name) && Boolean(value));
}

/** Fabric mounts no native view for one of React's that only lays out its children, so no touch can land on it. */
export const isFlattened = ({ name, family, props, parent }: View): boolean =>
  name === 'RCTView' &&
  family.handle !== undefined &&
  parent?.props.collapsableChildren !== false &&
  !Object.entries(props).some(([key, value]) => formsView(key, value));
