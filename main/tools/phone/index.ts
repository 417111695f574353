import type { Tool } from '../../calls/tool.ts';

export const phoneTools: Tool[] = [];
