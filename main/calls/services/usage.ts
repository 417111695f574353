import { Usage } from '../usage/usage.ts';
import type { Core } from './core.ts';

export function createUsageServices({ config, timeline }: Core) {
  return { usage: new Usage(config, timeline) };
}
