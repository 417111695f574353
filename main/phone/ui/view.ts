import type { Insets, Point, Rect, Size } from '../../../shared/geometry.ts';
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
  accessibilityState?: { disabled?: boolean; selected?: boolean };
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
  transform?: Partial<Record<string, number | string>>[];
  onClick?: () => void;
}

/** What lives on the native side and outlasts React's clones. */
export interface NativeState {
  nativeProps?: Props;
  offset?: number;
  text?: string;
  eventCount?: number;
  on?: boolean;
  reportedLayout?: string;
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
  border: Insets;
  /** Border plus padding. */
  inset: Insets;
  text?: TextBlock;
}

/** What a native component does beyond a plain view. */
export interface Widget {
  className?: string;
  isWindow?: boolean;
  scrollAxis?: 'x' | 'y';
  size?: Size;
  style?(view: View, ui: Ui): Props;
  runs?(view: View): TextRun[];
  maxLines?(view: View): number | undefined;
  shown?(view: View): View[];
  mounted?(ui: Ui, view: View): void;
  updated?(view: View, before: View): void;
  tapped?(ui: Ui, view: View, point: Point): void;
  commands?: Record<string, (ui: Ui, view: View, ...args: never[]) => void>;
}

export const ancestry = (view?: View): View[] => (view ? [view, ...ancestry(view.parent)] : []);
export const descendants = (view: View): View[] => [view, ...view.children.flatMap(descendants)];
