import type { Core } from './core.ts';

export function createUsageServices(_core: Core) {
  return {};
}
