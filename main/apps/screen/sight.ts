// Whether an element counts as being on screen. Tools, waits, receipts and flows all ask here.
import { KEYBOARD, TRANSPARENT, type ScreenElement } from '../../../shared/screen.ts';

export const isSeen = ({ seen }: ScreenElement): boolean => seen === true;

/** Seen, and not merely through the backdrop of a sheet or a dialog. */
export const isInFront = ({ seen, dimmed }: ScreenElement): boolean => seen === true && !dimmed;

/** What the keyboard or LogBox hides is still on the app's screen. It is not seen, but must not pass for gone. */
export const isPresent = (element: ScreenElement): boolean =>
  isSeen(element) || element.hiddenBy === KEYBOARD || element.hiddenBy === 'LogBox';

export const whyUnseen = ({ hiddenBy }: ScreenElement): string =>
  hiddenBy === TRANSPARENT ? 'transparent' : hiddenBy ? `covered by ${hiddenBy}` : 'off screen';
