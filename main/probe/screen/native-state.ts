import type { Point, Rect } from '../../../shared/geometry.ts';

/** What only the native side knows of where things are, as far as events and the engine have told. */
export class NativeState {
  /** For each kind of window, how far it really is from where React Native and the known corrections put it. */
  offsets: Partial<Record<string, Point>> = {};
  /** The page that each pager shows, by its key. One that was there before the probe listened is `unseen`, then `assumed`. */
  readonly pages = new Map<string, number | 'unseen' | 'assumed'>();
  /** The keyboard, with any bar on top of it. */
  keyboard: (screen: Rect) => Rect | undefined = () => undefined;
  /** The `inputAccessoryViewID` of the field that has the focus. */
  focusedBarId: () => unknown = () => undefined;
}
