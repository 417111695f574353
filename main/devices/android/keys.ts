import { lookUp } from '../refusal.ts';

/** From android.view.KeyEvent, with the names that other platforms use for the same keys. */
export const KEY_CODES = {
  BACK: 4,
  HOME: 3,
  APP_SWITCH: 187,
  MENU: 82,
  ENTER: 66,
  RETURN: 66,
  TAB: 61,
  SPACE: 62,
  ESCAPE: 111,
  DEL: 67,
  BACKSPACE: 67,
  FORWARD_DEL: 112,
  MOVE_HOME: 122,
  MOVE_END: 123,
  PAGE_UP: 92,
  PAGE_DOWN: 93,
  UP: 19,
  DOWN: 20,
  LEFT: 21,
  RIGHT: 22,
  CENTER: 23,
  SEARCH: 84,
  CUT: 277,
  COPY: 278,
  PASTE: 279,
  VOLUME_UP: 24,
  VOLUME_DOWN: 25,
  VOLUME_MUTE: 164,
  POWER: 26,
  LOCK: 223,
  SLEEP: 223,
  WAKEUP: 224,
  CAMERA: 27,
  CALL: 5,
  ENDCALL: 6,
  NOTIFICATION: 83,
  MEDIA_PLAY_PAUSE: 85,
  MEDIA_STOP: 86,
  MEDIA_NEXT: 87,
  MEDIA_PREVIOUS: 88,
  MEDIA_REWIND: 89,
  MEDIA_FAST_FORWARD: 90,
};
const CODE_OF_0 = 7;
const CODE_OF_A = 29;
const MAX_CODE = 340;

/** What `keyCodeOf` takes for a key code. A bare number would be a digit. */
export const keyOfCode = (code: number): string =>
  Object.entries(KEY_CODES).find(([, known]) => known === code)?.[0] ?? `code:${code}`;

/** `input keyevent` ignores a name that it does not know and succeeds, so only numbers are sent. */
export function keyCodeOf(key: string): number {
  const name = key.trim().toUpperCase();
  const code = Number(/^CODE:(\d+)$/.exec(name)?.[1]);
  if (code > 0 && code <= MAX_CODE) return code;
  if (/^(KEYCODE_)?\d$/.test(name)) return CODE_OF_0 + Number(name.at(-1));
  const bare = name.replace(/^(KEYCODE_)?(DPAD_|ARROW_?)?/, '');
  return /^[A-Z]$/.test(bare) ? CODE_OF_A + bare.charCodeAt(0) - 'A'.charCodeAt(0) : lookUp(KEY_CODES, bare, 'key');
}
