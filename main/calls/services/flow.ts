import type { Core } from './core.ts';

export function createFlowServices(_core: Core) {
  return {};
}
