import type { Tool } from '../../calls/tool.ts';
import { checkAccessibility, profileRenders, sweepFaults } from './tools/investigate.ts';
import { runFlow } from './tools/run-flow.ts';
import { saveFlow } from './tools/save-flow.ts';

export const flowTools: Tool[] = [runFlow, saveFlow, sweepFaults, profileRenders, checkAccessibility];
