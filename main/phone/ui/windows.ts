// Where Android puts an app's windows, and where React Native starts measuring in each.
import { intersect, type Point, type Rect } from '../../../shared/geometry.ts';
import type { Ui } from './ui.ts';
import { ancestry, type View } from './view.ts';

/** Before this React Native, the status bar is left out of window coordinates even in an app that draws under it. */
const FIRST_TO_MEASURE_EDGE_TO_EDGE = 86;

const isWindow = (view: View) => !view.parent || view.widget.isWindow;

/** A modal keeps clear of the system's bars, unless it or the whole app asks to draw under them. */
export function modalBounds({ props }: View, { handset }: Ui): Rect {
  const { window, screen, insets, config } = handset;
  const top = config.edgeToEdge || props.statusBarTranslucent ? 0 : insets.top;
  const bottom = config.edgeToEdge || props.navigationBarTranslucent ? 0 : insets.bottom;
  return intersect(window, { ...screen, y: top, height: screen.height - top - bottom }) ?? window;
}

/** The point of the screen at which the view's window begins. A touch's `pageX` and `pageY` count from it. */
export const pageOrigin = (view: View): Point => ancestry(view).find(isWindow)?.origin ?? { x: 0, y: 0 };

/** The point of the screen from which `measureInWindow` counts. Within a modal, that is the modal's own corner. */
export function measuringOrigin(view: View, { handset, reactNativeMinor }: Ui): Point {
  const { x, y } = pageOrigin(view);
  const isInModal = ancestry(view).some(({ widget }) => widget.isWindow);
  const countsStatusBar = handset.config.edgeToEdge && reactNativeMinor >= FIRST_TO_MEASURE_EDGE_TO_EDGE;
  return { x, y: isInModal || countsStatusBar ? y : Math.max(y, handset.insets.top) };
}
