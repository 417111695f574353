import type { Tool } from '../../calls/tool.ts';
import { executeInApp } from './execute.ts';

export const stateTools: Tool[] = [executeInApp];
