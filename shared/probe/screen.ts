import type { Point, Rect, Size } from '../geometry.ts';
import type { Frames, Landing, ScreenElement, ScreenSnapshot } from '../screen.ts';

/** A press handler that ran, or a touch that arrived, and the view it belonged to. */
export interface Reaction {
  event: 'onPress' | 'onLongPress' | 'touch' | 'change' | 'focus' | 'scroll' | 'refresh' | 'key';
  /** The keys of the view and of its ancestors, nearest first. For a press, the view is the handler's own. */
  keys: string[];
}

/** The topic under which a press is reported, as a `Reaction`, just before its handler runs. */
export const PRESS_TOPIC = 'press';

/** The topic under which the probe reports that a field has got the focus. */
export const FOCUS_TOPIC = 'focus';

export const isPress = ({ event }: Reaction): boolean => event === 'onPress' || event === 'onLongPress';

/** What a native text field held after one key, before the app could change it. */
export interface Edit {
  key: string;
  text: string;
}

export interface SettleOptions {
  quietMs: number;
  timeoutMs: number;
  /** Do not count the app as quiet before this has happened. */
  after?: Reaction['event'];
  /** Keys of elements that were changing before the action, and are not waited for. */
  ignore?: string[];
}

export interface Settlement {
  screen: ScreenSnapshot;
  reactions: Reaction[];
  /** Absent unless exactly one touch began, on a view that the action had read. */
  landing?: Landing;
  /** What was still going on at the deadline; absent when the app settled. */
  busyWith?: string;
}

/** A text or a field, wherever it is drawn: in LogBox too, and under other views. */
export interface ShownText extends Pick<
  ScreenElement,
  'key' | 'kind' | 'label' | 'frame' | 'value' | 'testID' | 'secure' | 'revealed' | 'approximate'
> {
  /** The part of the screen in which it can show. */
  clip?: Rect;
}

export interface TextReading {
  /** Changes whenever a text may have. A page has none. */
  version?: number;
  /** Absent when the asker has this version. */
  screen?: { size: Size; texts: ShownText[]; frames?: Frames };
  /** Something else draws text too, such as a web view or a dialog of the system's. */
  isPartial: boolean;
  /** The system is moving one screen in and another out. */
  isSliding?: boolean;
}

/** Who gets a drag that starts at a point: the element, perhaps something inside it, surely so, or something else. */
export type Grip = 'free' | 'contested' | 'taken' | 'outside';

/** Fabric and the web measure at once; the Paper renderer answers later. */
export type Awaitable<Value> = Value | Promise<Value>;

export type ScreenApi = {
  readScreen(): Awaitable<ScreenSnapshot>;
  /** For hiding secrets in pictures. It is cheaper than `readScreen`, and free while nothing changes. */
  readTexts(knownVersion: number): Awaitable<TextReading>;
  /** Starts recording reactions and work, and returns the screen as it is before the action. */
  beginAction(): Awaitable<ScreenSnapshot>;
  settle(options: SettleOptions): Promise<Settlement>;
  /** Resolves soon after the next sign that the screen may have changed, or at the deadline. */
  awaitChange(timeoutMs: number): Promise<void>;
  /** Resolves with whether the input has the focus, as soon as it does or at the deadline. */
  awaitFocus(key: string, timeoutMs: number): Promise<boolean>;
  /** Gives an input the focus, as the app's own code would; false when it is gone. */
  focusInput(key: string): Awaitable<boolean>;
  /**
   * The edits since the action began, once there are `count` or none has come for `quietMs`. Undefined where the app
   * has had each key by the time that the device answers.
   */
  awaitEdits(count: number, quietMs: number): Awaitable<Edit[] | undefined>;
  /** Sets an input's text as if the keyboard had; false when the input is gone. */
  writeText(key: string, text: string): Awaitable<boolean>;
  /** Takes the focus from the focused input; false when there is none. */
  blurInput(): boolean;
  /** Scrolls an element to the middle of its scroll views; false when none of them can move. */
  reveal(key: string): Awaitable<boolean>;
  scrollTo(key: string, offset: number): Awaitable<boolean>;
  /** Where a virtualised list holds an unmounted row whose data resembles `wanted`. */
  seekRow(wanted: string): Awaitable<{ key: string; offset: number; isExact: boolean } | undefined>;
  /** What would come of a drag along `axis` from each point. */
  gripsOf(key: string, points: Point[], axis: 'x' | 'y'): Awaitable<Grip[]>;
  /** Points to try for a link, or for an element with links in it, likeliest first. There are none if a trial could do harm. */
  trialSpots(key: string): Awaitable<Point[]>;
  /** Starts recording reactions, and keeps press handlers from running until the next `settle` has ended. */
  holdBackPresses(): void;
  /** For each instance of a component, or for the view with this key: the controls inside it, or else the nearest one at most `maxDepth` views above. */
  findControls(component: string, maxDepth: number): Awaitable<string[]>;
  /** Moves every frame of each kind of window by its offset from now on, and reads the screen. */
  correctFrames(offsets: Record<string, Point>): Awaitable<ScreenSnapshot>;
  /** Tells pagers' pages by the labels and testIDs that the device shows, and reads the screen. Unless it `isFinal`, a pager that they do not tell is asked about again. */
  choosePages(shownNames: string[], isFinal: boolean): Awaitable<ScreenSnapshot>;
  /** The system's own tree showed the app in front, so the sign behind `obscured` is spent. */
  confirmInFront(): void;
};
