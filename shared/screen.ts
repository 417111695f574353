import type { Point, Rect, Size } from './geometry.ts';

export type ElementKind = 'button' | 'text' | 'input' | 'switch' | 'image' | 'scroll' | 'view';

export const isControlKind = (kind?: ElementKind): boolean =>
  kind === 'button' || kind === 'input' || kind === 'switch';

/** What `hiddenBy` and `blockedBy` say of an element under the soft keyboard. */
export const KEYBOARD = 'the keyboard';
/** What `hiddenBy` says of an element whose opacity, or that of a view around it, is 0. */
export const TRANSPARENT = 'its opacity';
/** What `blockedBy` says of an element that lets touches pass. */
export const POINTER_EVENTS = 'pointerEvents, which turns its touches off';

export type PressHandler = 'onPress' | 'onLongPress' | 'onPressIn' | 'onPressOut';

export interface ScrollState {
  axis: 'x' | 'y';
  offset: number;
  /** The largest offset; 0 when the content fits. */
  max: number;
  /** The offset grows towards the top or the left, as in a chat. */
  inverted?: boolean;
  /** Part of the range lies under the system's bars, and only a finger scrolls through it. */
  runsUnderBars?: boolean;
  /** Rows of a virtualised list that are not mounted. */
  unmounted?: number;
}

/** One thing on screen. Geometry is in logical points from the screen's top left corner. */
export interface ScreenElement {
  /** Identifies the view for as long as it stays mounted. */
  key: string;
  /** What else identifies it, where a key can pass to another view, as in the system's tree, or a view to another item of a list. A ref holds to both. */
  identity?: string;
  kind: ElementKind;
  label: string;
  /** The separate texts that the label joins, when there are several. */
  texts?: string[];
  /** The label and the texts in the case in which they are drawn, where `textTransform` changes it. */
  drawn?: { label: string; texts?: string[] };
  frame: Rect;
  /** Some of it is drawn on the screen. That says nothing about touches. */
  seen?: boolean;
  /** Why it is not seen, unless it is off screen. */
  hiddenBy?: string;
  /** It is seen only through a backdrop, which also takes its touches. */
  dimmed?: boolean;
  /** Where a touch would reach it, seen or not. */
  touchAt?: Point;
  /** The key of the view that gets that touch, for a text or an image that lets touches pass. */
  touchedThrough?: string;
  /** What keeps touches from it. */
  blockedBy?: string;
  testID?: string;
  component?: string;
  value?: string;
  checked?: boolean;
  disabled?: boolean;
  focused?: boolean;
  /** A field for a secret, such as a password or a card's number. */
  /** A field that is hidden on purpose, as the one behind the cells of a code. It gets the focus with no touch. */
  concealed?: boolean;
  secure?: boolean;
  /** A `secure` field that shows its text. */
  revealed?: boolean;
  selected?: boolean;
  /** The share of the frame that is on screen, when it is less than all. */
  shown?: number;
  /** The key of the nearest listed element around it. */
  parent?: string;
  /** A more exact word than the kind, such as tab, checkbox or spinner. */
  role?: string;
  /** Other texts that name it, such as an accessibility label that differs from what is shown. */
  aliases?: string[];
  /** The words of the links inside a text, each of which is an element too. */
  links?: string[];
  /** For a link, the key of its text. The frame and the point are that text's, because a link has none of its own. */
  inText?: string;
  /** A text with links lies under `touchAt`, so one of them might take the touch. */
  overLinks?: boolean;
  /** An image's address or asset name. */
  source?: string;
  /** The press handlers that it has. Absent when the runtime cannot watch them run. */
  handlers?: PressHandler[];
  /** The name of its `onPress` function, where nothing else tells what a button does. */
  action?: string;
  /** Drawn by the system, so the app's code never sees its touch. */
  native?: boolean;
  /** The frame is an estimate, or may have been moved natively. */
  approximate?: boolean;
  /** Its scroll view would spend a tap on closing the keyboard. */
  losesTapToKeyboard?: boolean;
  maxLength?: number;
  keyboardType?: string;
  multiline?: boolean;
  /** Its value is chosen whole, and not typed, as that of a page's `select` or date field. */
  picked?: boolean;
  scroll?: ScrollState;
}

export interface Route {
  /** Route names from the root navigator down. */
  path: string[];
  params?: string;
  paramNames?: string[];
}

/** What the frames of the window in front rest on, where they are worked out and may be wrong. */
export interface Frames {
  /** The kind of window, such as the root or a modal, with the screen's size. */
  window: string;
  /** The correction from the device that the frames include. */
  offset: Point;
  /** Even the window's own place is a guess, as for a sheet in the middle of an iPad. */
  isEstimated?: boolean;
  /** A pager in it may have turned before the probe listened. */
  hasUnseenPage?: boolean;
}

/** Where a touch landed, if the frames that it was aimed by are right. */
export interface Landing {
  /** The view that got it. */
  frame: Rect;
  /** Worked out from its place in that view, and from its place in the window. */
  byView: Point;
  byWindow: Point;
}

export interface ScreenSnapshot {
  frames?: Frames;
  size: Size;
  route?: Route;
  elements: ScreenElement[];
  /** What the reader must know about this snapshot, such as a cut. */
  notes: string[];
  keyboard?: Rect;
  /** What is open on top of the screen, such as a modal. */
  overlay?: string;
  /** Screens that navigators keep mounted and do not show. */
  hiddenScreens?: number;
  /** A sign that a window which the runtime cannot see is in front. */
  obscured?: string;
  /** Something moved a moment ago, so a second read may differ. */
  justChanged?: boolean;
}
