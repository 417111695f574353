import type { Tool } from '../../calls/tool.ts';
import { checkAccessibility, profileRenders, sweepFaults } from './investigate.ts';
import { runFlow } from './run-flow.ts';
import { saveFlow } from './save-flow.ts';

export const flowTools: Tool[] = [runFlow, saveFlow, sweepFaults, profileRenders, checkAccessibility];
