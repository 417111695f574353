import { defineFeature } from '../feature.ts';
import { createServices } from './services.ts';
import { logbox } from './tools/logbox.ts';
import { clearLogs, getLogDetails, getLogs, searchLogs } from './tools/logs.ts';

export const logsFeature = defineFeature({
  tools: [getLogs, searchLogs, getLogDetails, clearLogs, logbox],
  create: createServices,
});
