import type { Tool } from '../../calls/tool.ts';
import { inputText } from './input-text.ts';
import { tap } from './tap.ts';

export const actTools: Tool[] = [tap, inputText];
