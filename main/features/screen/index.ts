import { defineFeature } from '../feature.ts';
import { createServices } from './services.ts';
import { getImages } from './tools/images.ts';
import { inputText } from './tools/input-text.ts';
import { androidKeyEvent, dismissKeyboard, iosButton, pressKey } from './tools/keys.ts';
import { navigate } from './tools/navigate.ts';
import { pinch } from './tools/pinch.ts';
import { getScreenState } from './tools/screen-state.ts';
import { androidScreenshot, iosScreenshot, screenshot } from './tools/screenshot.ts';
import { swipe } from './tools/swipe.ts';
import { androidLongPress, tap } from './tools/tap.ts';
import { waitFor } from './tools/wait-for.ts';

export const screenFeature = defineFeature({
  tools: [
    getScreenState,
    screenshot,
    androidScreenshot,
    iosScreenshot,
    getImages,
    navigate,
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
  ],
  create: createServices,
});
