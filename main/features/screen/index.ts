import type { Tool } from '../../calls/tool.ts';
import { inputText } from './tools/input-text.ts';
import { androidKeyEvent, dismissKeyboard, iosButton, pressKey } from './tools/keys.ts';
import { pinch } from './tools/pinch.ts';
import { swipe } from './tools/swipe.ts';
import { androidLongPress, tap } from './tools/tap.ts';
import { waitFor } from './tools/wait-for.ts';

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
