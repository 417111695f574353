// Where a window begins on the screen. React Native measures each from a corner of its own.
import type { Point, Rect } from '../../../shared/geometry.ts';
import type { Props } from '../react/fiber.ts';

/** Android's status bar, and whether React Native has been told to draw under it. */
export interface StatusBar {
  height: number;
  isEdgeToEdge: boolean;
  /** Paper measures every window from below the bar. Fabric measures a modal from its own corner. */
  isPaper: boolean;
}

export const MODAL = /^(RCT)?ModalHostView$/;
export const KEYBOARD_BAR = 'RCTInputAccessoryView';
/** Layout rounds to pixels. */
export const SLACK = 1;

const SHEET = /^(modal|formSheet|pageSheet)$/;

/**
 * What to add to the frames of an Android window, given the frame of its outermost view. React Native counts from below
 * the status bar, so a root that is drawn under the bar, or beside a cutout, begins below zero. That holds in an
 * edge-to-edge app too until 0.86, which counts from the screen's corner there.
 */
export function androidOrigin(frame: Rect | undefined, screen: Rect, bar: StatusBar, modal?: Props): Point {
  const x = Math.max(0, -(frame?.x ?? 0));
  if (frame && frame.y < 0) return { x, y: -frame.y };
  const fillsScreen = frame !== undefined && frame.height >= screen.height - SLACK;
  const isUnderBar = !bar.isPaper && (bar.isEdgeToEdge || Boolean(modal?.statusBarTranslucent));
  return { x, y: fillsScreen || isUnderBar ? 0 : bar.height };
}

/** Where UIKit puts what it presents: a sheet against the bottom of the screen. Where a narrow one is centred is not known. */
export function presentedOrigin(
  presentation: unknown,
  frame: Rect | undefined,
  screen: Rect,
): Point & { uncertain: boolean } {
  const isSheet = SHEET.test(String(presentation)) && frame !== undefined && frame.height > 0;
  const uncertain = isSheet && frame.width < screen.width - SLACK;
  const inset = isSheet && !uncertain ? screen.height - frame.height : 0;
  return { x: 0, y: inset > SLACK ? inset : 0, uncertain };
}
