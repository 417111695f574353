import type { Tool } from '../../calls/tool.ts';

export const deviceTools: Tool[] = [];
