import type { Tool } from '../../calls/tool.ts';

export const helpTools: Tool[] = [];
