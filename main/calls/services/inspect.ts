import type { Core } from './core.ts';

export function createInspectServices(_core: Core) {
  return {};
}
