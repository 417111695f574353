import type { SKRSContext2D as Pen } from '@napi-rs/canvas';
import type { Insets, Point, Rect, Size } from '../../../shared/geometry.ts';
import type { TouchPhase } from '../run/protocol.ts';
import type { TextBlock, TextRun, TextStyle } from './text.ts';
import type { Ui } from './ui.ts';

/** Props as Fabric sends them: styles flattened in, colours as ARGB integers. */
export interface Props extends Partial<TextStyle> {
  [name: string]: unknown;
  text?: string;
  title?: string;
  titleColor?: number;
  testID?: string;
  placeholder?: string;
  placeholderTextColor?: number;
  accessibilityLabel?: string;
  accessibilityState?: { disabled?: boolean; selected?: boolean; checked?: boolean | 'mixed' };
  backgroundColor?: number;
  borderColor?: number;
  borderRadius?: number;
  opacity?: number;
  zIndex?: number;
  padding?: number;
  paddingTop?: number;
  paddingBottom?: number;
  textAlign?: string;
  numberOfLines?: number;
  maxLength?: number;
  mostRecentEventCount?: number;
  hitSlop?: number | Partial<Insets>;
  edges?: Partial<Record<keyof Insets, string>>;
  transform?: Partial<Record<string, number | string | number[]>>[];
  transformOrigin?: (number | string)[];
  nativeID?: string;
  /** These three are on native nodes only. */
  onClick?: () => void;
  onBack?: () => void;
  onDismiss?: () => void;
}

/** What lives on the native side and outlasts React's clones. */
export interface NativeState {
  /** Set by `setNativeProps`, until React sets the same prop. */
  nativeProps?: Props;
  /** Set by an animation driver; these stay on top of React's. */
  animatedProps?: Props;
  selection?: { start: number; end: number };
  imageUri?: string;
  offset?: number;
  /** Ends the fling of a scroll view that is gliding. */
  stopFling?: () => void;
  text?: string;
  eventCount?: number;
  on?: boolean;
  reportedLayout?: string;
  /** The last event of the widget's own that it must not send twice. */
  reported?: string;
  contentHeight?: number;
  /** The widget's native children. */
  kept?: Map<string, Family>;
  firstScreen?: Family;
  topScreen?: Family;
  goesBack?: boolean;
  page?: number;
  /** Where the user has put a slider, a picker or a sheet. */
  value?: number;
  tabs?: { selected: unknown; provenance: number; request?: object };
}

/** What the clones of one node share. */
export interface Family {
  tag?: number;
  name: string;
  rootTag: number;
  /** React's fiber; views that native code made have none. */
  handle?: object;
  state: NativeState;
  view?: View;
}

/** React's immutable description of a view. */
export interface ShadowNode {
  family: Family;
  props: Props;
  children: ShadowNode[];
}

/** A mounted node. */
export interface View {
  family: Family;
  name: string;
  widget: Widget;
  state: NativeState;
  props: Props;
  /** The props with what the widget adds. */
  style: Props;
  parent?: View;
  children: View[];
  /** False inside a text, whose children have no box of their own. */
  laidOut: boolean;
  frame: Rect;
  /** It is laid out from right to left. */
  isRtl: boolean;
  /** Where on the screen a surface's root or a modal begins. */
  origin?: Point;
  border: Insets;
  /** Border plus padding. */
  inset: Insets;
  text?: TextBlock;
}

export interface Touch {
  phase: TouchPhase;
  target: View;
  at: Point;
  /** How far it is from where the gesture began. */
  delta: Point;
}

/** What a native component does beyond a plain view. */
export interface Widget {
  className?: string;
  isWindow?: boolean;
  isPlaceholder?: boolean;
  /** Its children are not views: they have no boxes, and the widget draws them. */
  isLeaf?: boolean;
  /** Views that native code adds after React's. */
  nativeChildren?(ui: Ui, view: View, children: ShadowNode[]): ShadowNode[];
  draw?(pen: Pen, view: View, ui: Ui): void;
  /** A child that is not shown, and whose opacity becomes that of the others. */
  mask?(view: View): View | undefined;
  /** Drawn after the children. */
  drawOver?(pen: Pen, view: View, ui: Ui): void;
  /** After every layout of its surface. */
  laidOut?(ui: Ui, view: View): void;
  unmounted?(ui: Ui, view: View): void;
  scrollAxis?: 'x' | 'y';
  /** How far past its content the scroll view directly within this one can go. */
  extraScroll?(view: View): number;
  size?: Size;
  style?(view: View, ui: Ui): Props;
  runs?(view: View): TextRun[];
  maxLines?(view: View): number | undefined;
  shown?(view: View): View[];
  mounted?(ui: Ui, view: View): void;
  updated?(view: View, before: View, ui: Ui): void;
  /** Every phase of a touch on it or within it. */
  touched?(ui: Ui, view: View, touch: Touch): void;
  tapped?(ui: Ui, view: View, point: Point): void;
  commands?: Record<string, (ui: Ui, view: View, ...args: never[]) => void>;
}

export function ancestry(view?: View): View[] {
  const levels: View[] = [];
  for (let level = view; level; level = level.parent) levels.push(level);
  return levels;
}

export function descendants(root: View): View[] {
  const found: View[] = [];
  const visit = (view: View) => {
    found.push(view);
    view.children.forEach(visit);
  };
  visit(root);
  return found;
}

export type { Pen };

/** Makes nodes that no React tree knows. Those with the same `key` in one `kept` are the same view from commit to commit. */
export function nativeNodes(rootTag: number, kept = new Map<string, Family>()) {
  const node = (name: string, props: Props & { key?: string }, ...children: ShadowNode[]): ShadowNode => {
    const family = (props.key && kept.get(props.key)) || { name, rootTag, state: {} };
    if (props.key) kept.set(props.key, family);
    return { family, props, children };
  };
  return {
    node,
    box: (props: Props, ...children: ShadowNode[]) => node('RCTView', props, ...children),
    text: (text: string | undefined, style: Props) => node('RCTText', style, node('RCTRawText', { text: text ?? '' })),
  };
}
