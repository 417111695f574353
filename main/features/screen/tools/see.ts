import type { Tool } from '../../../calls/tool.ts';
import { getImages } from './images.ts';
import { getScreenState } from './screen-state.ts';
import { androidScreenshot, iosScreenshot, screenshot } from './screenshot.ts';

export const seeTools: Tool[] = [getScreenState, screenshot, androidScreenshot, iosScreenshot, getImages];
