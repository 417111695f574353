import { LogFile } from './log-file.ts';
import { Usage } from './usage.ts';
import type { Core } from '../core.ts';

export function createUsageServices({ config, timeline, vault }: Core) {
  return { usage: new Usage(config, timeline), logFile: new LogFile(config, timeline, vault) };
}
