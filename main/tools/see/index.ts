import type { Tool } from '../../calls/tool.ts';
import { getScreenState } from './screen-state.ts';
import { androidScreenshot, screenshot } from './screenshot.ts';

export const seeTools: Tool[] = [getScreenState, screenshot, androidScreenshot];
