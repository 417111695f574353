// Fabric mounts no native view for a View that only lays out, and hands the children of most others to their parent.
// The rules are those of React Native's ViewShadowNode.cpp. `props` holds a view's props and its style together.

type ViewProps = Partial<Record<string, unknown>>;

const TOUCH_EVENT = /^on(Touch|Pointer|Click|Responder|ShouldBlock|(Start|Move)ShouldSetResponder)/;
const BORDER = /^border\w*Width$/;
const STACKING_FLAGS = [
  'nativeID',
  'accessible',
  'shadowColor',
  'elevation',
  'accessibilityElementsHidden',
  'accessibilityViewIsModal',
  'removeClippedSubviews',
  'filter',
];
const VIEW_FLAGS = [
  'testID',
  'boxShadow',
  'experimental_backgroundImage',
  'outlineWidth',
  'focusable',
  'hasTVPreferredFocus',
  'screenReaderFocusable',
  'nativeBackgroundAndroid',
  'nativeForegroundAndroid',
  'needsOffscreenAlphaCompositing',
  'renderToHardwareTextureAndroid',
];

const differs = (value: unknown, initial: unknown) => value !== undefined && value !== null && value !== initial;

/** Whether a View keeps its children. Those of any other are ordered by `zIndex` among its own siblings. */
export const keepsChildren = (props: ViewProps): boolean =>
  props.collapsable === false ||
  props.pointerEvents === 'none' ||
  props.pointerEvents === 'box-only' ||
  differs(props.opacity, 1) ||
  differs(props.overflow, 'visible') ||
  differs(props.importantForAccessibility, 'auto') ||
  differs(props.mixBlendMode, 'normal') ||
  differs(props.cursor, 'auto') ||
  differs(props.isolation, 'auto') ||
  (typeof props.zIndex === 'number' && props.position !== 'static') ||
  Boolean((props.transform as { length?: number } | undefined)?.length) ||
  STACKING_FLAGS.some((name) => props[name]) ||
  Object.keys(props).some((name) => props[name] && TOUCH_EVENT.test(name));

/** Whether a View that gives its children away is still mounted itself, and so takes touches. */
export const staysMounted = (props: ViewProps, hasBackground: boolean): boolean =>
  hasBackground ||
  VIEW_FLAGS.some((name) => props[name]) ||
  Object.keys(props).some((name) => props[name] !== undefined && BORDER.test(name));

export const zIndexOf = ({ zIndex, position }: ViewProps): number => (position === 'static' ? 0 : Number(zIndex) || 0);
