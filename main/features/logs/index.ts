import type { Tool } from '../../calls/tool.ts';
import { clearLogs, getLogDetails, getLogs, searchLogs } from './tools/logs.ts';

export const logTools: Tool[] = [getLogs, searchLogs, getLogDetails, clearLogs];
