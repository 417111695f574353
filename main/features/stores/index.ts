import type { Tool } from '../../calls/tool.ts';
import { executeInApp } from './tools/execute.ts';

export const stateTools: Tool[] = [executeInApp];
