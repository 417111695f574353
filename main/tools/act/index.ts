import type { Tool } from '../../calls/tool.ts';
import { inputText } from './input-text.ts';
import { androidKeyEvent, dismissKeyboard, iosButton, pressKey } from './keys.ts';
import { pinch } from './pinch.ts';
import { swipe } from './swipe.ts';
import { androidLongPress, tap } from './tap.ts';
import { waitFor } from './wait-for.ts';

export const actTools: Tool[] = [
  tap,
  swipe,
  inputText,
  pressKey,
  waitFor,
  pinch,
  dismissKeyboard,
  androidLongPress,
  androidKeyEvent,
  iosButton,
];
