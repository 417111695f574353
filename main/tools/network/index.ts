import type { Tool } from '../../calls/tool.ts';

export const networkTools: Tool[] = [];
